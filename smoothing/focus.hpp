// Limits the smoothing to a part of the mesh.
#pragma once

#include <utility>

#include "smoothing/engine.hpp"
#include "smoothing/workspace.hpp"
#include "smoothing/zones.hpp"

namespace planish::detail {

template <class Exec>
void set_focus(Workspace<Exec>& workspace, Focus which) {
  WorkingMesh<Exec>& mesh = workspace.mesh;
  if (mesh.held.size() == 0) mesh.held = workspace.exec.template zeros<std::uint8_t>(mesh.points.size());
  std::uint8_t* held = mesh.held.data();
  const WorkingView view = mesh.view();
  const Positions origins = workspace.input.positions();
  workspace.exec.for_each("set focus", mesh.held.size(), [=] PLANISH_HD(Index node) {
    const bool in = which == Focus::all || (which == Focus::moved && view.has_left(node, origins));
    held[node] = (held[node] & held_by_target) | (in ? 0 : out_of_focus);
  });
}

/// A node that untangling has moved is no longer where it was built, so its target holds it no more.
template <class Exec>
void release_moved_nodes(Workspace<Exec>& workspace) {
  std::uint8_t* held = workspace.mesh.held.data();
  const WorkingView mesh = workspace.mesh.view();
  const Positions origins = workspace.input.positions();
  workspace.exec.for_each("release nodes", workspace.mesh.held.size(), [=] PLANISH_HD(Index node) {
    if (mesh.has_left(node, origins)) held[node] &= out_of_focus;
  });
}

/// The cells with a free node that are under a quality, and a zone of their nodes and so many rings round them.
template <class Exec>
struct PoorZone {
  Buffer<Exec, std::uint8_t> marks;
  Index cells;
};

template <class Exec>
PoorZone<Exec> find_poor_zone(Workspace<Exec>& workspace, const double* quality, double level, int rings) {
  Exec& exec = workspace.exec;
  const WorkingView mesh = workspace.mesh.view();
  const Index nodes = workspace.mesh.topology->node_count;
  auto mark_store = exec.template allocate<std::uint8_t>(nodes);
  std::uint8_t* marks = mark_store.data();
  exec.fill_bytes(marks, nodes, zone::likely);
  const std::int64_t below = count_where(exec, "poor cells", mesh.cells.count, [=] PLANISH_HD(Index cell) {
    if (!mesh.cells.is_movable(cell) || quality[cell] >= level) return false;
    for (int k = 0; k < mesh.cells.size(cell); ++k) atomic_store(marks + mesh.cells[cell][k], zone::seed);
    return true;
  });
  grow_zone(exec, workspace.mesh, marks, rings);
  return {std::move(mark_store), static_cast<Index>(below)};
}

template <class Exec>
void add_to_focus(Workspace<Exec>& workspace, const std::uint8_t* marks) {
  std::uint8_t* held = workspace.mesh.held.data();
  workspace.exec.for_each("widen focus", workspace.mesh.held.size(), [=] PLANISH_HD(Index node) {
    if (zone::has(marks[node])) held[node] &= held_by_target;
  });
}

}  // namespace planish::detail
