// Seeded test meshes of any size: a jittered grid with random diagonals, its nodes in shuffled order.
#pragma once

#include <cstdint>
#include <vector>

#include "planish/mesh.hpp"

namespace planish::benchmark {

struct GridRecipe {
  int columns = 10;  ///< of nodes
  int rows = 10;
  double quads = 0;      ///< the share of squares that are not split into two triangles
  double jitter = 0.24;  ///< the most that a node moves along each axis, in cell widths; under 0.25, none inverts
  double thrown = 0;     ///< the share of nodes that are then thrown up to two cell widths, which tangles the mesh
  bool shuffled = true;
  bool metric = false;  ///< add a metric that varies in size, stretch and direction, and fits the cell count
  std::uint64_t seed = 1;
};

/// Cells are 1 wide. Unless shuffled, node (column, row) has the index row * columns + column.
Mesh make_grid(const GridRecipe& recipe);

}  // namespace planish::benchmark
