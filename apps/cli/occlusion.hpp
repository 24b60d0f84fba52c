// Which cells of a surface lie behind others.
#pragma once

#include <vector>

#include "apps/cli/scene.hpp"

namespace planish::app {

struct StackedCell {
  static constexpr int hidden = -1;

  std::size_t cell = 0;
  int layer = 0;  ///< 0 if nothing covers it, and otherwise more than those that do: it is to be painted before them

  [[nodiscard]] bool is_hidden() const { return layer == hidden; }
};

/// Of cells that are in view. In a plane, none covers another.
std::vector<StackedCell> stack_cells(const Scene& scene, const std::vector<std::size_t>& cells, const Viewport& view);

}  // namespace planish::app
