// The GPU's executor. smoothing/cpu/executor.hpp says what each member does.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "mesh/caller.hpp"
#include "smoothing/cuda/loops.cuh"
#include "smoothing/cuda/primitives.hpp"
#include "smoothing/cuda/sweep.hpp"
#include "smoothing/tuning.hpp"

namespace planish::detail {

class CudaExecutor : public Queue {
 public:
  static constexpr bool on_host = false;

  template <class T>
  using Buffer = DeviceBuffer<T>;

  template <class T>
  struct Loan {
    Rows<T> rows;
    Buffer<T> copy;  ///< empty if the caller's array is on the device
    HostRows source;
  };

  CudaExecutor(const MeshView& mesh, const Options& options, const Tuning& tuning)
      : Queue(options.device, mesh.memory == Memory::device, mesh.stream, options.threads),
        seams(tuning.seams),
        resident_(mesh.memory == Memory::device),
        launcher_(*this, tuning.block_size) {}

  const Seams* const seams;

  void retire() {
    if (!leave_callers_stream()) launcher_.abandon_graph();
  }

  template <class T>
  Buffer<T> zeros(std::size_t count) {
    auto buffer = allocate<T>(count);
    fill_bytes(buffer.data(), count * sizeof(T), 0);
    return buffer;
  }
  void fill_bytes(void* to, std::size_t bytes, int value) {
    if (bytes > 0) check(cudaMemsetAsync(to, value, bytes, stream()), "filling an array");
  }
  template <class T>
  void copy(const T* from, std::size_t count, T* to) {
    if (count > 0)
      check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDeviceToDevice, stream()), "copying an array");
  }
  template <class T>
  std::vector<T> read(const T* at, std::size_t count, const char* what = "reading a result") {
    std::vector<T> values(count);
    if (count == 0) return values;
    const bool fits = count * sizeof(T) <= Channel::mailbox_bytes;
    check(cudaMemcpyAsync(fits ? channel().mailbox : values.data(), at, count * sizeof(T), cudaMemcpyDeviceToHost,
                          stream()),
          what);
    finish(what);
    if (fits) std::memcpy(values.data(), channel().mailbox, count * sizeof(T));
    return values;
  }
  template <class T>
  T read(const T* at) {
    return read(at, 1)[0];
  }

  template <class T>
  Loan<T> borrow(T* data, std::size_t rows, std::size_t width, std::size_t stride = 0) {
    if (stride == 0) stride = width;
    if (resident_) return {{data, stride}, {}, {}};
    auto* bytes = reinterpret_cast<char*>(const_cast<std::remove_const_t<T>*>(data));
    Loan<T> loan{{}, allocate<T>(rows * width), {bytes, rows, width * sizeof(T), stride * sizeof(T)}};
    loan.rows = {loan.copy.data(), width};
    upload(loan.source, const_cast<std::remove_const_t<T>*>(loan.copy.data()));
    return loan;
  }
  template <class T>
  void give_back(const Loan<T>& loan) {
    download(loan.copy.data(), loan.source);
  }
  template <class T>
  void deliver(const T* from, std::size_t count, T* to) {
    if (resident_) return copy(from, count, to);
    download(from, {reinterpret_cast<char*>(to), count, sizeof(T), sizeof(T)});
  }

  template <class Body>
  void for_each(const char* name, std::size_t count, const Body& body) {
    if (count == 0) return;
    for_each_kernel<<<blocks_for(count, loop_block), loop_block, 0, stream()>>>(count, body);
    check_launch(name);
  }

  template <class Body>
  void for_each_flagged(const char* name, const std::uint8_t* flags, std::size_t count, const Body& body) {
    for_each(name, count, WhereFlagged<Body>{flags, body});
  }

  template <class T, class Body>
  T reduce(const char* name, std::size_t count, const T& identity, const Body& body) {
    const auto blocks = std::min<unsigned>(striding_blocks(count), Channel::mailbox_bytes / sizeof(T));
    auto* partials = static_cast<T*>(channel().mailbox);
    reduce_kernel<<<blocks, loop_block, 0, stream()>>>(count, identity, body, partials);
    check_launch(name);
    finish(name);
    T total = identity;
    for (unsigned block = 0; block < blocks; ++block) total.merge(partials[block]);
    return total;
  }

  template <class Body>
  std::vector<std::uint32_t> histogram(const char* name, std::size_t count, int bins, const Body& body) {
    const auto counts = zeros<std::uint32_t>(bins);
    histogram_kernel<<<striding_blocks(count), loop_block, 0, stream()>>>(count, body, counts.data());
    check_launch(name);
    return read(counts.data(), bins, name);
  }

  template <class Body>
  Buffer<Index> filter(const char* name, std::size_t count, const Body& body) {
    auto kept = allocate<Index>(count);
    if (count == 0) return kept;
    const auto size = zeros<unsigned>(1);
    filter_kernel<<<blocks_for(count, loop_block), loop_block, 0, stream()>>>(count, body, kept.data(), size.data());
    check_launch(name);
    kept.shrink(read(size.data(), 1, name)[0]);
    return kept;
  }

  std::size_t scan(const Buffer<Slot>& values) {
    scan_on_device(*this, values);
    return read(values.data() + values.size() - 1);
  }
  void sort(Buffer<std::uint32_t>& keys, Buffer<Index>& values, int bits) { sort_on_device(*this, keys, values, bits); }

  void move_nodes(const Scene& scene, const Pass& pass, const NodeRange& range) {
    launcher_.launch(scene, pass, range);
  }
  void repeat_moves(int times, const std::function<void()>& moves) { launcher_.repeat(times, moves); }

 private:
  /// For kernels whose threads each take many items: enough to fill the device.
  [[nodiscard]] unsigned striding_blocks(std::size_t count) const {
    return std::clamp<unsigned>(blocks_for(count, loop_block), 1, 8 * channel().multiprocessors);
  }

  bool resident_;
  MoveLauncher launcher_;
};

}  // namespace planish::detail
