// One job's stream, its device memory, and its transfers to and from the host.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "mesh/threads.hpp"
#include "smoothing/cuda/channel.hpp"
#include "smoothing/cuda/check.hpp"

namespace planish::detail {

/// Uninitialised device memory, freed in the order of whichever stream its queue then uses.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(void* data, std::size_t size, const cudaStream_t* stream)
      : data_(static_cast<T*>(data), Free{stream}), size_(size) {}

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  void shrink(std::size_t size) { size_ = size; }

 private:
  struct Free {
    const cudaStream_t* stream;
    // A destructor cannot report; an error that ruins the context also fails the next checked call.
    void operator()(const T* data) const {
      if (cudaFreeAsync(const_cast<void*>(static_cast<const void*>(data)), *stream) != cudaSuccess) cudaGetLastError();
    }
  };
  std::unique_ptr<T, Free> data_{nullptr, Free{nullptr}};
  std::size_t size_ = 0;
};

/// Rows of bytes in host memory, with gaps between them if `stride` is more than `width`.
struct HostRows {
  char* data = nullptr;
  std::size_t rows = 0;
  std::size_t width = 0;
  std::size_t stride = 0;
};

class Queue {
 public:
  /// Works on the caller's stream if `external`, else on one of its own. It must outlive its buffers.
  Queue(int device, bool external, void* stream, int threads);

  /// Lives for one of the caller's calls, and leaves no work queued, so that the caller may then destroy its stream.
  class Call {
   public:
    /// Throws DeviceError if the device has been reset since the queue was made.
    explicit Call(const Queue& queue);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    const Queue& queue_;
  };

  /// From here on, buffers are freed on a stream that is sure to exist. Returns false if the device has been reset.
  bool leave_callers_stream();

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] const Channel& channel() const { return *channel_; }
  double take_transfer_seconds() { return std::exchange(transfer_seconds_, 0); }

  /// `what` names the work that is waited for.
  void finish(const char* what = "waiting for its work") const { check(cudaStreamSynchronize(stream_), what); }

  template <class T>
  DeviceBuffer<T> allocate(std::size_t count) {
    void* data = nullptr;
    if (count > 0)
      check(cudaMallocFromPoolAsync(&data, count * sizeof(T), channel_->pool, stream_), "allocating an array");
    return {data, count, &stream_};
  }

  /// Large transfers go through pinned memory in pieces: threads copy one while the bus carries another.
  /// The device's rows have no gaps.
  void upload(const HostRows& from, void* to);
  void download(const void* from, const HostRows& to);

 private:
  Channel::Stage& stage(std::size_t piece);
  void copy_rows(const HostRows& host, std::size_t first, std::size_t count, void* packed, bool to_host);

  Channel::Lease channel_;
  cudaStream_t stream_;
  Threads threads_;
  double transfer_seconds_ = 0;
};

}  // namespace planish::detail
