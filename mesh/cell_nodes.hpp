// The nodes of the cells of a Mesh.
#pragma once

#include <cstdint>
#include <span>

#include "planish/mesh.hpp"

namespace planish::detail {

using NodeSpan = std::span<const std::int32_t>;

/// The nodes of one of a mesh's cells, in its own connectivity or in an earlier one with the same layout.
inline NodeSpan nodes_of_cell(const Mesh& mesh, std::size_t cell, NodeSpan connectivity) {
  if (mesh.offsets.empty()) return connectivity.subspan(3 * cell, 3);
  return connectivity.subspan(mesh.offsets[cell], mesh.offsets[cell + 1] - mesh.offsets[cell]);
}
inline NodeSpan nodes_of_cell(const Mesh& mesh, std::size_t cell) {
  return nodes_of_cell(mesh, cell, mesh.connectivity);
}

}  // namespace planish::detail
