// Target::orthogonal: cells whose corners lie on a circle, with its centre inside.
//
// Most edges keep their limits by themselves. The cells of one that does not are watched from then on, which draws it
// back. If it still ends beyond, the call starts again, and it never gets there.
#pragma once

#include "smoothing/engine.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// What an edge may come to, as a tangent: its own at first, or more if that is within all of these.
namespace edge_limits {
/// For an orthogonal edge. The rest of orthogonal_cosine is for solvers that find a centre by a few iterations.
inline constexpr double orthogonal = 0.9 * orthogonal_cosine;
inline constexpr double growth = 2;            ///< for any other, times its own
inline constexpr double share_of_worst = 0.8;  ///< so that no edge comes near to being the worst
/// A link keeps this length, in those of its edge, which is about where D-Flow FM calls one between right triangles
/// small; or else this share of its own.
inline constexpr double least_link = 0.05, share_of_link = 0.5;
/// Under this, an edge is no reason to move a node: it is a tenth of what solvers ask for.
inline constexpr double negligible = 0.1 * orthogonal_cosine;
/// An edge that is held passes its strain on. So after a failed attempt, so many rings of cells round those that are
/// watched are watched too, and twice as many after each other. In the end all are.
inline constexpr int first_rings = 4;
inline constexpr int free_attempts = 4;
}  // namespace edge_limits

struct OrthogonalTarget : TargetSource {
  static constexpr TargetTraits traits{.name = Target::orthogonal, .objective = Objective::orthogonal};

  template <class Exec>
  static void settled(Workspace<Exec>& workspace) {
    Exec& exec = workspace.exec;
    const WorkingMesh<Exec>& mesh = workspace.mesh;
    const CellTable cells = mesh.topology->cells();
    const CentreTable table{cells, workspace.twins(*mesh.topology, mesh.positions()),
                            workspace.arena.keep(exec.template allocate<Point>(cells.corner_range()))};
    update_centres(exec, table, mesh.positions());
    const double worst = measure_orthogonality(exec, table).worst_tangent();
    LinkLimit* limits = workspace.arena.keep(exec.template allocate<LinkLimit>(cells.corner_range()));
    exec.for_each("edge limits", cells.count, [=] PLANISH_HD(Index cell) {
      cells.for_each_side(cell, [&](Index side) {
        if (table.twins[side] == none) return;
        const FlowLink link = table.link(side);
        const double own = link.tangent();
        const double room = cosine_for(own) > orthogonal_cosine ? edge_limits::growth * own : edge_limits::orthogonal;
        limits[side] = {greater(own, lesser(room, edge_limits::share_of_worst * worst)),
                        lesser(edge_limits::least_link, edge_limits::share_of_link * link.across)};
      });
    });
    if (workspace.watched.size() == 0) workspace.watched = exec.template zeros<std::uint8_t>(cells.count);
    workspace.target.edges = {table, limits, workspace.watched.data()};
    workspace.target.anchors = {workspace.arena.keep(copy_of(exec, mesh.points)),
                                workspace.arena.keep(copy_of(exec, mesh.heights))};
  }
};

/// For the cells whose centres such a sweep reads or changes. A node that has moved in a sparse one is still awake.
template <class Exec>
void update_watched_centres(Workspace<Exec>& workspace, const Pass& pass) {
  const EdgeLimits edges = workspace.target.edges;
  const WorkingView mesh = workspace.mesh.view();
  const bool mends = pass.orthogonalising.mends, sparse = pass.sparse;
  const Index free_nodes = workspace.mesh.topology->free_nodes();
  workspace.exec.for_each("watched centres", mesh.cells.count, [=] PLANISH_HD(Index cell) {
    bool stale = mends ? !sparse : edges.watched[cell] != 0;
    for (int k = 0; mends && k < mesh.cells.size(cell); ++k)
      stale = stale || (mesh.cells[cell][k] < free_nodes && mesh.awake[mesh.cells[cell][k]] != 0);
    if (stale) edges.table.update(cell, mesh.positions());
  });
}

/// See Engine::wake_at_edges. The table must be up to date.
template <class Exec>
std::int64_t wake_at_edges(Workspace<Exec>& workspace, Edges which) {
  const EdgeLimits edges = workspace.target.edges;
  const CentreTable table = edges.table;
  std::uint8_t* awake = workspace.mesh.awake.data();
  const bool beyond = which == Edges::beyond_limits;
  return count_where(workspace.exec, "check edges", table.cells.count, [=] PLANISH_HD(Index cell) {
    bool found = false;
    table.cells.for_each_side(cell, [&](Index side) {
      if (table.twins[side] == none) return;
      const FlowLink link = table.link(side);
      found = found || (beyond ? !edges.limits[side].admits(link) : link.tangent() > edge_limits::negligible);
    });
    if (!found) return false;
    if (beyond) edges.watched[cell] = 1;
    table.cells.for_each_side(cell, [&](Index corner) { atomic_store(awake + table.cells.node_at(corner), 1); });
    return true;
  });
}

template <class Exec>
std::int64_t count_watched(Workspace<Exec>& workspace) {
  const std::uint8_t* watched = workspace.watched.data();
  return count_where(workspace.exec, "watched cells", workspace.watched.size(),
                     [=] PLANISH_HD(Index cell) { return watched[cell] != 0; });
}

/// Watches the cells that share a node with one that is watched.
template <class Exec>
void watch_one_ring_more(Workspace<Exec>& workspace) {
  const EdgeLimits edges = workspace.target.edges;
  const WorkingView mesh = workspace.mesh.view();
  const auto flags = workspace.exec.template allocate<std::uint8_t>(workspace.mesh.points.size());
  std::uint8_t* near = flags.data();
  workspace.exec.for_each("watched nodes", flags.size(),
                          [=] PLANISH_HD(Index node) { near[node] = edges.watches(mesh, node) ? 1 : 0; });
  workspace.exec.for_each("watch cells", mesh.cells.count, [=] PLANISH_HD(Index cell) {
    mesh.cells.for_each_side(cell, [&](Index corner) { edges.watched[cell] |= near[mesh.cells.node_at(corner)]; });
  });
}

/// Returns whether the working mesh keeps the edges' limits. If not, more cells are watched in the next attempt.
template <class Exec>
bool keeps_edges_or_watches(Workspace<Exec>& workspace, int attempt) {
  if (workspace.target.edges.limits == nullptr) return true;
  update_centres(workspace.exec, workspace.target.edges.table, workspace.mesh.positions());
  if (wake_at_edges(workspace, Edges::beyond_limits) == 0) return true;
  for (int ring = 0; ring < edge_limits::first_rings << attempt && attempt < edge_limits::free_attempts; ++ring)
    watch_one_ring_more(workspace);
  if (attempt >= edge_limits::free_attempts)
    workspace.exec.fill_bytes(workspace.watched.data(), workspace.watched.size(), 1);
  return false;
}

}  // namespace planish::detail
