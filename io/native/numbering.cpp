#include "io/native/numbering.hpp"

#include <algorithm>
#include <numeric>

namespace planish::io {

void Numbering::add_out_of_step(std::int64_t id) {
  if (ids_.empty()) {
    std::vector<std::int64_t> so_far(count_);
    for (std::size_t i = 0; i < count_; ++i) so_far[i] = (*this)[i];
    ids_ = std::move(so_far);
  }
  ids_.push_back(id);
  ++count_;
}

std::optional<std::int64_t> Numbering::index() {
  if (ids_.empty()) return std::nullopt;
  const auto [least, most] = std::minmax_element(ids_.begin(), ids_.end());
  first_ = *least;
  if (distance(*most) < 8 * count_) {
    table_.assign(distance(*most) + 1, absent);
    for (std::size_t i = 0; i < count_; ++i) {
      std::int32_t& entry = table_[distance(ids_[i])];
      if (entry != absent) return ids_[i];
      entry = static_cast<std::int32_t>(i);
    }
    return std::nullopt;
  }
  sorted_.resize(count_);
  std::iota(sorted_.begin(), sorted_.end(), 0);
  std::sort(sorted_.begin(), sorted_.end(), [&](std::int32_t a, std::int32_t b) { return ids_[a] < ids_[b]; });
  const auto twin = std::adjacent_find(sorted_.begin(), sorted_.end(),
                                       [&](std::int32_t a, std::int32_t b) { return ids_[a] == ids_[b]; });
  return twin == sorted_.end() ? std::nullopt : std::optional(ids_[*twin]);
}

std::int32_t Numbering::search(std::int64_t id) const {
  if (!table_.empty()) return distance(id) < table_.size() ? table_[distance(id)] : absent;
  const auto found = std::partition_point(sorted_.begin(), sorted_.end(), [&](std::int32_t i) { return ids_[i] < id; });
  return found != sorted_.end() && ids_[*found] == id ? *found : absent;
}

}  // namespace planish::io
