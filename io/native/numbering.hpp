// The numbers that a file gives its nodes or cells: from any start, with gaps, in any order.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace planish::io {

class Numbering {
 public:
  static constexpr std::int32_t absent = -1;

  void add(std::int64_t id) {
    if (count_ == 0) first_ = id;
    if (ids_.empty() && distance(id) == count_) {
      ++count_;
    } else {
      add_out_of_step(id);
    }
  }

  /// Prepares for `find`. Returns a number that is used twice, if there is one.
  std::optional<std::int64_t> index();

  [[nodiscard]] std::int32_t find(std::int64_t id) const {
    if (ids_.empty()) return distance(id) < count_ ? static_cast<std::int32_t>(distance(id)) : absent;
    return search(id);
  }

  [[nodiscard]] std::int64_t operator[](std::size_t i) const {
    return ids_.empty() ? static_cast<std::int64_t>(static_cast<std::uint64_t>(first_) + i) : ids_[i];
  }

 private:
  [[nodiscard]] std::uint64_t distance(std::int64_t id) const {
    return static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(first_);
  }
  void add_out_of_step(std::int64_t id);
  [[nodiscard]] std::int32_t search(std::int64_t id) const;

  std::size_t count_ = 0;
  std::int64_t first_ = 0;            ///< the least number, once indexed
  std::vector<std::int64_t> ids_;     ///< empty while the numbers are consecutive
  std::vector<std::int32_t> table_;   ///< by distance from the least number, if the gaps are small
  std::vector<std::int32_t> sorted_;  ///< otherwise, in order of number
};

}  // namespace planish::io
