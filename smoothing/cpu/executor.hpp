// The CPU's executor, on oneTBB. Its public members are the interface that set-up and statistics are written to.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "mesh/caller.hpp"
#include "mesh/threads.hpp"
#include "smoothing/cpu/memory.hpp"
#include "smoothing/cpu/sweep.hpp"
#include "smoothing/tuning.hpp"

namespace planish::detail {

class CpuExecutor {
 public:
  static constexpr bool on_host = true;

  template <class T>
  using Buffer = HostBuffer<T>;

  /// A caller's array, where loops can reach it.
  template <class T>
  struct Loan {
    Rows<T> rows;
  };

  CpuExecutor(const MeshView& mesh, const Options& options, const Tuning& tuning);

  const Seams* const seams;  ///< null for a whole mesh

  [[nodiscard]] int threads() const { return threads_.count(); }
  /// The time spent copying to and from the caller since this was last asked.
  static double take_transfer_seconds() { return 0; }
  /// Waits for queued work, and throws if any failed. `what` names that work in errors.
  static void finish(const char* /*what*/ = nullptr) {}

  /// Lives for one of the caller's calls. No work is left queued when it ends, even by an exception.
  struct Call {
    explicit Call(CpuExecutor& /*exec*/) {}
  };
  /// Comes after the last call and before the buffers are freed, when the caller's stream may be gone.
  static void retire() {}

  template <class T>
  static Buffer<T> allocate(std::size_t count) {
    return Buffer<T>(count);
  }
  template <class T>
  Buffer<T> zeros(std::size_t count) {
    Buffer<T> buffer(count);
    fill_bytes(buffer.data(), count * sizeof(T), 0);
    return buffer;
  }
  void fill_bytes(void* to, std::size_t bytes, int value);
  template <class T>
  void copy(const T* from, std::size_t count, T* to) {
    threads_.split(count, 1U << 16U,
                   [=](std::size_t begin, std::size_t end) { std::copy(from + begin, from + end, to + begin); });
  }
  template <class T>
  static T read(const T* at) {
    return *at;
  }
  template <class T>
  static std::vector<T> read(const T* at, std::size_t count) {
    return {at, at + count};
  }

  /// `stride` 0 means `width`.
  template <class T>
  static Loan<T> borrow(T* data, std::size_t /*rows*/, std::size_t width, std::size_t stride = 0) {
    return {{data, stride != 0 ? stride : width}};
  }
  /// Makes what loops wrote to a loan visible to the caller.
  template <class T>
  static void give_back(const Loan<T>& /*loan*/) {}
  /// Copies one of our arrays to one of the caller's.
  template <class T>
  void deliver(const T* from, std::size_t count, T* to) {
    copy(from, count, to);
  }

  /// Calls body(i) for each i below `count`, in any order. `name` labels the loop in errors.
  template <class Body>
  void for_each(const char* /*name*/, std::size_t count, const Body& shared_body) {
    threads_.split(count, grain, [&](std::size_t begin, std::size_t end) {
      const Body body = shared_body;
      for (auto i = static_cast<Index>(begin); i < static_cast<Index>(end); ++i) body(i);
    });
  }

  /// The same for each i whose flag is set, at little cost for the others.
  template <class Body>
  void for_each_flagged(const char* /*name*/, const std::uint8_t* flags, std::size_t count, const Body& shared_body) {
    threads_.split(count, grain, [&](std::size_t begin, std::size_t end) {
      const Body body = shared_body;
      for (std::size_t i = begin; i < end;) {
        std::uint64_t eight = 1;
        if (i + sizeof eight <= end) std::memcpy(&eight, flags + i, sizeof eight);
        if (flags[i] != 0) body(static_cast<Index>(i));
        i += eight == 0 ? sizeof eight : 1;
      }
    });
  }

  /// Calls body(i, partial) and merges the partial results, which start as `identity`, in any order.
  template <class T, class Body>
  T reduce(const char* /*name*/, std::size_t count, const T& identity, const Body& shared_body) {
    T total = identity;
    std::mutex mutex;
    threads_.split(count, grain, [&](std::size_t begin, std::size_t end) {
      const Body body = shared_body;
      T partial = identity;
      for (auto i = static_cast<Index>(begin); i < static_cast<Index>(end); ++i) body(i, partial);
      const std::lock_guard lock(mutex);
      total.merge(partial);
    });
    return total;
  }

  /// How often body(i) gives each value below `bins`.
  template <class Body>
  std::vector<std::uint32_t> histogram(const char* /*name*/, std::size_t count, int bins, const Body& body) {
    std::vector<std::uint32_t> total(bins);
    std::mutex mutex;
    threads_.split(count, 8 * grain, [&](std::size_t begin, std::size_t end) {
      std::vector<std::uint32_t> partial(bins);
      for (auto i = static_cast<Index>(begin); i < static_cast<Index>(end); ++i) ++partial[body(i)];
      const std::lock_guard lock(mutex);
      std::transform(total.begin(), total.end(), partial.begin(), total.begin(), std::plus{});
    });
    return total;
  }

  /// The values of body(i) other than `none`, in any order.
  template <class Body>
  Buffer<Index> filter(const char* /*name*/, std::size_t count, const Body& shared_body) {
    Buffer<Index> kept(count);
    std::atomic<std::size_t> size = 0;
    threads_.split(count, grain, [&](std::size_t begin, std::size_t end) {
      const Body body = shared_body;
      Index batch[grain];
      for (std::size_t i = begin; i < end;) {
        std::size_t filled = 0;
        for (; i < end && filled < grain; ++i) {
          batch[filled] = body(static_cast<Index>(i));
          filled += batch[filled] != none ? 1 : 0;
        }
        std::copy_n(batch, filled, kept.data() + size.fetch_add(filled));
      }
    });
    kept.shrink(size);
    return kept;
  }

  /// Replaces each value by the sum of those before it, and returns the last of these sums.
  std::size_t scan(const Buffer<Slot>& values);
  /// A stable sort by the keys' lowest bits. The buffers may be replaced.
  void sort(Buffer<std::uint32_t>& keys, Buffer<Index>& values, int bits);

  /// Runs the node move on a range, after all earlier work.
  void move_nodes(const Scene& scene, const Pass& pass, const NodeRange& range);
  /// Has the effect of `times` calls of `moves`, which calls move_nodes and does nothing else.
  static void repeat_moves(int times, const std::function<void()>& moves) {
    for (int i = 0; i < times; ++i) moves();
  }

 private:
  static constexpr std::size_t grain = 4096;
  Threads threads_;
  RangeMover* move_range_;
};

}  // namespace planish::detail
