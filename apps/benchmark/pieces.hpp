// Cuts a mesh into the pieces that MPI ranks would have.
#pragma once

#include <cstdint>
#include <vector>

#include "planish/mesh.hpp"

namespace planish::benchmark {

/// A rank for each cell, by cutting the cells' box in two across its longer side, again and again.
std::vector<int> bisect(const Mesh& mesh, int ranks);

/// Nodes and cells keep the order of the whole, and their indices there are their ids.
struct MeshPiece {
  Mesh mesh;
  std::vector<std::int64_t> node_ids, cell_ids;
  std::vector<std::uint8_t> ghost_cells;
};

/// With `ghosts`, it also has the cells that touch its own.
MeshPiece cut_out(const Mesh& whole, const std::vector<int>& ranks, int rank, bool ghosts = false);

}  // namespace planish::benchmark
