#include "io/side_counts.hpp"

namespace planish::io {

using Side = std::pair<std::int32_t, std::int32_t>;

SideCounts::SideCounts(std::size_t faces, const std::function<NodeSpan(std::size_t)>& nodes_of) {
  for (std::size_t face = 0; face < faces; ++face) {
    const NodeSpan nodes = nodes_of(face);
    for (std::size_t k = 0; k < nodes.size(); ++k)
      sides_.emplace_back(std::minmax(nodes[k], nodes[(k + 1) % nodes.size()]));
  }
  std::ranges::sort(sides_);
}

std::size_t SideCounts::operator()(std::int32_t a, std::int32_t b) const {
  const auto [first, end] = std::equal_range(sides_.begin(), sides_.end(), Side(std::minmax(a, b)));
  return end - first;
}

std::vector<Side> SideCounts::boundary() const {
  std::vector<Side> lone;
  for (std::size_t i = 0; i < sides_.size(); ++i) {
    if ((i == 0 || sides_[i - 1] != sides_[i]) && (i + 1 == sides_.size() || sides_[i + 1] != sides_[i]))
      lone.push_back(sides_[i]);
  }
  return lone;
}

}  // namespace planish::io
