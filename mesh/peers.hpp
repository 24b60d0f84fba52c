// The ranks that share a mesh, as the core sees them. smoothing/mpi/ puts MPI behind this.
//
// No rank may be left waiting for one that has thrown. So each step that they take together starts with `agree`, and a
// rank that throws answers the others' next `agree` with its failure. Nothing may throw between that and the step.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "mesh/portable.hpp"

namespace planish::detail {

/// A row of an array that some rank has.
struct Address {
  std::int32_t rank;
  Index index;

  friend auto operator<=>(const Address&, const Address&) = default;  // NOLINT(modernize-use-nullptr)
};

/// Rows on their way to a rank, or from one.
struct Message {
  int rank;
  void* rows;
  std::size_t count;
};

template <class T>
using ByRank = std::vector<std::vector<T>>;

template <class T>
std::vector<T> joined(ByRank<T> lists) {
  std::size_t size = 0;
  for (const std::vector<T>& list : lists) size += list.size();
  std::vector<T> all;
  all.reserve(size);
  for (std::vector<T>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
    std::vector<T>().swap(list);
  }
  return all;
}

class Peers {
 public:
  virtual ~Peers() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Throws if another rank has.
  virtual void agree() = 0;
  /// Concerns only the ranks that it names, so it alone does not agree first. Rows are `width` bytes.
  virtual void transfer(std::span<const Message> out, std::span<const Message> in, std::size_t width) noexcept = 0;

  /// Merges each value with its like on all other ranks, in any order.
  template <class T>
  void merge(std::span<T> values) {
    merge(values.data(), values.size(), sizeof(T), [](const void* from, void* into) {
      alignas(T) std::byte ours[sizeof(T)], theirs[sizeof(T)];
      std::memcpy(ours, into, sizeof(T));
      std::memcpy(theirs, from, sizeof(T));
      reinterpret_cast<T*>(ours)->merge(*reinterpret_cast<T*>(theirs));
      std::memcpy(into, ours, sizeof(T));
    });
  }

  /// The values of all ranks, rank by rank.
  template <class T>
  std::vector<T> gather(const std::vector<T>& values) {
    const std::vector<std::byte> bytes = gather(std::as_bytes(std::span(values)));
    std::vector<T> all(bytes.size() / sizeof(T));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(all.data()));
    return all;
  }

  /// Gives each rank its list, and returns those that they had for this one.
  template <class T>
  ByRank<T> deal(ByRank<T> lists) {
    std::vector<std::int64_t> counts;
    for (const std::vector<T>& list : lists) counts.push_back(std::ssize(list));
    deal(counts);
    ByRank<T> dealt(size());
    std::vector<Message> out, in;
    for (int other = 0; other < size(); ++other) {
      dealt[other].resize(counts[other]);
      if (!lists[other].empty()) out.push_back({other, lists[other].data(), lists[other].size()});
      if (!dealt[other].empty()) in.push_back({other, dealt[other].data(), dealt[other].size()});
    }
    agree();
    transfer(out, in, sizeof(T));
    return dealt;
  }

  using Merge = void (*)(const void* from, void* into);

 private:
  virtual void merge(void* values, std::size_t count, std::size_t width, Merge merge_one) = 0;
  virtual std::vector<std::byte> gather(std::span<const std::byte> bytes) = 0;
  virtual void deal(std::vector<std::int64_t>& one_for_each) = 0;
};

}  // namespace planish::detail
