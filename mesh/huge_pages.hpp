// Filling a large vector can spend more time on page faults than on its values, so those ask for huge pages.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace planish::detail {

inline void ask_for_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge = std::size_t{1} << 21U;
  const std::size_t skip = huge - reinterpret_cast<std::uintptr_t>(start) % huge;
  if (bytes > 2 * huge) madvise(static_cast<char*>(start) + skip, bytes - skip, MADV_HUGEPAGE);
#endif
}

/// Makes room in a vector or a string for `more` values. It grows by doubling, so many small calls stay linear.
template <class Container>
void make_room(Container& values, std::size_t more) {
  if (values.size() + more <= values.capacity()) return;
  Container larger;
  larger.reserve(std::max(values.size() + more, 2 * values.size()));
  ask_for_huge_pages(larger.data(), larger.capacity() * sizeof(values[0]));
  larger.assign(values.begin(), values.end());
  values.swap(larger);
}

template <class T>
std::vector<T> large_vector(std::size_t size) {
  std::vector<T> values;
  make_room(values, size);
  values.resize(size);
  return values;
}

/// Fills an empty container with these values, converted.
template <class Container, class Values>
void copy_into(Container& to, const Values& from) {
  make_room(to, from.size());
  to.assign(from.begin(), from.end());
}

}  // namespace planish::detail
