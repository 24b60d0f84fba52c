// Sorts the free nodes into the kinds that decide their kernels.
#pragma once

#include "smoothing/fan_walk.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

struct KindSet {
  unsigned bits = 0;
  PLANISH_INLINE void merge(const KindSet& other) { bits |= other.bits; }
};

PLANISH_INLINE NodeKind kind_among_plain_cells(const WorkingView& mesh, const TargetData& target, bool has_flat_cell,
                                               Index node) {
  if (mesh.held != nullptr && mesh.held[node] != 0) return NodeKind::held;
  if (has_flat_cell || (target.kept_cells != nullptr && target.kept_at(mesh, node) > 0)) return NodeKind::precise;
  if (mesh.slides(node) || (mesh.pulls != nullptr && !same(mesh.pulls[node], Point{0, 0}))) return NodeKind::general;
  const int quads = quads_at(mesh, node);
  if (quads == 0) return NodeKind::triangles;
  return quads == 4 && mesh.fans.size(node) == 4 ? NodeKind::quads : NodeKind::general;
}

PLANISH_INLINE NodeKind kind_of(const WorkingView& mesh, const TargetData& target, bool has_flat_cell, Index node) {
  const NodeKind plain = kind_among_plain_cells(mesh, target, has_flat_cell, node);
  if (target.edges.watched != nullptr && target.edges.watches(mesh, node)) return NodeKind::direct;
  if (mesh.has_plain_cells(node)) return plain;
  if (plain == NodeKind::held) return NodeKind::held_direct;
  return plain == NodeKind::triangles && mesh.heights != nullptr ? NodeKind::on_surface : NodeKind::direct;
}

/// `flat` flags the nodes of cells that are too flat for single precision, or is null. Returns a bit for each kind
/// found.
template <class Exec>
unsigned find_kinds(Workspace<Exec>& workspace, const std::uint8_t* flat) {
  WorkingMesh<Exec>& mesh = workspace.mesh;
  const Index nodes = mesh.topology->free_nodes();
  if (mesh.kinds.size() == 0) mesh.kinds = workspace.exec.template allocate<NodeKind>(nodes);
  NodeKind* kinds = mesh.kinds.data();
  const WorkingView view = mesh.view();
  const TargetData target = workspace.target;
  return workspace.exec
      .reduce("node kinds", nodes, KindSet{},
              [=] PLANISH_HD(Index node, KindSet & found) {
                kinds[node] = kind_of(view, target, flat != nullptr && flat[node] != 0, node);
                found.bits |= 1U << static_cast<int>(kinds[node]);
              })
      .bits;
}

}  // namespace planish::detail
