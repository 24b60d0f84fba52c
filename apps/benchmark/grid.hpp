// Seeded test meshes of any size: a jittered grid with random diagonals, its nodes in shuffled order.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "planish/mesh.hpp"

namespace planish::benchmark {

enum class Layout {
  uniform,
  graded,   ///< bent into half a ring, whose outer cells are 23 times as wide as its inner ones
  layered,  ///< half of the rows are unjittered quads, in layers that thin out to 1:1000
  far,      ///< uniform, with a metric that asks for sizes of 1 to 4 in one wave across the mesh
  wavy,  ///< a curved surface: uniform, and raised into one hill and one hollow each way, with slopes up to 45 degrees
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

/// What each kind of generated mesh changes in the recipe.
using GridKinds = std::map<std::string, void (*)(GridRecipe&)>;
const GridKinds& grid_kinds();

enum class Bowing {
  boundary,  ///< only the edges on the boundary are curved
  all,
};

/// Cells are 1 wide, unless graded. Unless shuffled, node (column, row) has the index row * columns + column.
Mesh make_grid(const GridRecipe& recipe);

/// Gives each edge of a planar mesh a node in its middle, and with `centres` each quad one too. Edges that `bowing`
/// names bulge by `bulge` times their length: on the boundary into the mesh, and elsewhere either way.
void raise_order(Mesh& mesh, Bowing bowing, double bulge, bool centres = false);

}  // namespace planish::benchmark
