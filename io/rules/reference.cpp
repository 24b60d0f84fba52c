#include "io/rules/reference.hpp"

#include <algorithm>

#include "io/elements.hpp"
#include "io/text.hpp"
#include "planish/error.hpp"

namespace planish::io {
namespace {

bool same_outline(const Outline& a, const Outline& b) {
  const std::size_t size = a.size();
  for (std::size_t start = 0; start < size && size == b.size(); ++start) {
    for (const std::size_t step : {std::size_t{1}, size - 1}) {
      std::size_t k = 0;
      while (k < size && a[k] == b[start + k * step]) ++k;
      if (k == size) return true;
    }
  }
  return false;
}

std::string listed(const Mesh& mesh, NodeSpan nodes) {
  std::string list;
  for (const std::int32_t node : nodes) list += cat(' ', mesh.node_ids.empty() ? node : mesh.node_ids[node]);
  return list;
}

}  // namespace

void check_reference(const Mesh& mesh, const Mesh& reference) {
  if (reference.node_count() != mesh.node_count()) {
    throw MeshError(cat("the reference has ", reference.node_count(), " nodes, and the mesh ", mesh.node_count()));
  }
  if (reference.cell_count() != mesh.cell_count()) {
    throw MeshError(cat("the reference has ", reference.cell_count(), " cells, and the mesh ", mesh.cell_count()));
  }
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const NodeSpan own = nodes_of_cell(mesh, cell);
    const NodeSpan other = nodes_of_cell(reference, cell);
    if (own.size() == other.size() && same_outline({own, mesh.order}, {other, reference.order})) continue;
    throw MeshError(cat("cell ", mesh.cell_ids.empty() ? static_cast<std::int64_t>(cell) : mesh.cell_ids[cell],
                        " has the nodes", listed(mesh, own), ", but in the reference", listed(mesh, other),
                        "; both must list the same nodes and cells in the same order"));
  }
}

}  // namespace planish::io
