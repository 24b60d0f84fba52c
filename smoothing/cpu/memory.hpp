// Uninitialised host arrays.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>

namespace planish::detail {

template <class T>
class HostBuffer {
 public:
  HostBuffer() = default;
  /// A `thrifty` one hands its pages back to the system when it is freed. The heap would keep them, which spares later
  /// arrays their page faults, but adds a fifth to the peak.
  explicit HostBuffer(std::size_t size, bool thrifty = false) : size_(size) {
    if (size == 0) return;
    // Large arrays ask for huge pages: touching fresh memory 4 KB at a time costs as much as the set-up itself.
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const std::size_t unit = size * sizeof(T) >= huge_page / 2 ? huge_page : 64;
    const std::size_t bytes = (size * sizeof(T) + unit - 1) / unit * unit;
    data_.reset(static_cast<T*>(std::aligned_alloc(unit, bytes)));
    if (!data_) throw std::bad_alloc();
    if (thrifty && unit == huge_page) data_.get_deleter().released = bytes;
#ifdef MADV_HUGEPAGE
    // A last one that is partly used would count whole, which on many ranks of one machine adds up.
    if (unit == huge_page) madvise(data_.get(), size * sizeof(T) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  void shrink(std::size_t size) { size_ = size; }

 private:
  struct Free {
    std::size_t released;  ///< in bytes
    void operator()(T* data) const {
      if (released > 0) madvise(data, released, MADV_DONTNEED);
      std::free(data);
    }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace planish::detail
