// What a job needs on a device and is slow to create: a stream, a memory pool and pinned memory.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <memory>

namespace planish::detail {

/// Channels are reused by later jobs, and last until the process ends or the device is reset.
struct Channel {
  static constexpr std::size_t mailbox_bytes = std::size_t{128} << 10U;
  static constexpr std::size_t stage_bytes = std::size_t{8} << 20U;

  struct Stage {
    void* memory = nullptr;      ///< pinned; made by the first large transfer
    cudaEvent_t done = nullptr;  ///< the last copy from or to it
  };

  int device = 0;
  unsigned long long context = 0;  ///< tells the context that it was made in from any later one
  int multiprocessors = 0;
  cudaStream_t stream = nullptr;
  cudaMemPool_t pool = nullptr;  ///< shared by the device's channels
  void* mailbox = nullptr;       ///< pinned memory that kernels write small results to
  std::array<Stage, 3> stages{};

  struct Release {
    void operator()(Channel* channel) const;
  };
  using Lease = std::unique_ptr<Channel, Release>;

  /// For these two, the device must be the current one.
  [[nodiscard]] bool alive() const;
  static Lease acquire(int device);
  static bool ever_acquired(int device);
};

}  // namespace planish::detail
