// Seeded test meshes of any size: a jittered grid with random diagonals, its nodes in shuffled order.
#pragma once

#include <cstdint>
#include <vector>

#include "planish/mesh.hpp"

namespace planish::benchmark {

enum class Layout {
  uniform,
  graded,   ///< bent into half a ring, whose outer cells are 23 times as wide as its inner ones
  layered,  ///< half of the rows are unjittered quads, in layers that thin out to 1:1000
  far,      ///< uniform, with a metric that asks for sizes of 1 to 4 in one wave across the mesh
};

struct GridRecipe {
  int columns = 10;  ///< of nodes
  int rows = 10;
  double quads = 0;      ///< the share of squares that are not split into two triangles
  double jitter = 0.24;  ///< the most that a node moves along each axis, in cell widths; under 0.25, none inverts
  double thrown = 0;     ///< the share of nodes that are then thrown up to two cell widths, which tangles the mesh
  bool shuffled = true;
  bool metric = false;  ///< add a metric that varies in size, stretch and direction, and fits the cell count
  std::uint64_t seed = 1;
  Layout layout = Layout::uniform;
};

/// Cells are 1 wide, unless graded. Unless shuffled, node (column, row) has the index row * columns + column.
Mesh make_grid(const GridRecipe& recipe);

}  // namespace planish::benchmark
