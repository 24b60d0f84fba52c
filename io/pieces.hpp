// Making a file's bytes on all cores. Work is cut by its size alone, so the bytes do not depend on the threads.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mesh/threads.hpp"

namespace planish::io {

using detail::Threads;

/// Some hundred kilobytes of text: long enough to repay a thread, and short enough for its cache.
inline constexpr std::size_t values_per_piece = 1U << 14U;

/// Calls work(i) for each i below `count`.
template <class Work>
void for_each_index(Threads& threads, std::size_t count, const Work& work) {
  threads.split(count, 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(i);
  });
}

using MakePiece = std::function<void(std::size_t begin, std::size_t end, std::string& bytes)>;

/// Cuts 0 to `size` into pieces of `length`. `make` appends the bytes of each to an empty string, and `take` gets
/// them in order, on the calling thread.
inline void make_in_pieces(Threads& threads, std::size_t size, std::size_t length, const MakePiece& make,
                           const std::function<void(std::string_view)>& take) {
  constexpr std::size_t pieces_per_thread = 8;  // so that few threads wait for the last
  const std::size_t pieces = (size + length - 1) / length;
  std::vector<std::string> made(std::min(pieces, pieces_per_thread * threads.count()));
  for (std::size_t first = 0; first < pieces; first += made.size()) {
    made.resize(std::min(made.size(), pieces - first));
    for_each_index(threads, made.size(), [&](std::size_t i) {
      std::string bytes = std::move(made[i]);  // its neighbours there share a cache line
      bytes.clear();
      make((first + i) * length, std::min(size, (first + i + 1) * length), bytes);
      made[i] = std::move(bytes);
    });
    for (const std::string& bytes : made) take(bytes);
  }
}

}  // namespace planish::io
