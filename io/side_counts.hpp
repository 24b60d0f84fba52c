// Tells the boundary of some faces from their inner edges.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "io/elements.hpp"

namespace planish::io {

/// How many faces have each side.
class SideCounts {
 public:
  SideCounts(std::size_t faces, const std::function<NodeSpan(std::size_t)>& nodes_of);
  [[nodiscard]] std::size_t operator()(std::int32_t a, std::int32_t b) const;
  /// Those of one face alone.
  [[nodiscard]] std::vector<std::pair<std::int32_t, std::int32_t>> boundary() const;

 private:
  std::vector<std::pair<std::int32_t, std::int32_t>> sides_;
};

}  // namespace planish::io
