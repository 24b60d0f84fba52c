// Cells as SVG, in a number of bytes that depends on the picture's size and not on the mesh's.
#pragma once

#include <string>
#include <vector>

#include "apps/cli/scene.hpp"

namespace planish::app {

/// The colour of a bin of the histogram, or of `inverted_bin`.
std::string bin_color(int bin);

/// Draws the cells, all of which are in view. If they are many, those too small to see merge into tiles, coloured by
/// their worst cell.
std::string draw_cells(const Scene& scene, const std::vector<std::size_t>& cells, const Viewport& view);

}  // namespace planish::app
