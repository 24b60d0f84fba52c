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
  explicit HostBuffer(std::size_t size) : size_(size) {
    if (size == 0) return;
    // Large arrays ask for huge pages: touching fresh memory 4 KB at a time costs as much as the set-up itself.
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const std::size_t unit = size * sizeof(T) >= huge_page / 2 ? huge_page : 64;
    const std::size_t bytes = (size * sizeof(T) + unit - 1) / unit * unit;
    data_.reset(static_cast<T*>(std::aligned_alloc(unit, bytes)));
    if (!data_) throw std::bad_alloc();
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
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace planish::detail
