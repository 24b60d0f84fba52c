// Cells as SVG, in a number of bytes that depends on the picture's size and not on the mesh's.
#pragma once

#include <string>
#include <vector>

#include "apps/cli/occlusion.hpp"

namespace planish::app {

/// The colour of a bin of the histogram, or of another that `bin_of` gives.
std::string bin_color(int bin, double brightness = 1);

/// Draws the cells that are not hidden. If they are many, those too small to see merge into tiles, coloured by
/// their worst cell.
std::string draw_cells(const Scene& scene, const std::vector<StackedCell>& cells, const Viewport& view);

}  // namespace planish::app
