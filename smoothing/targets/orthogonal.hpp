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
/// Under this, an edge is no reason to move a node: it is a tenth of what solvers ask for.
inline constexpr double negligible = 0.1 * orthogonal_cosine;
/// After so many attempts, all cells are watched.
inline constexpr int free_attempts = 3;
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
    const double worst = measure_orthogonality(exec, table, mesh.positions()).worst_tangent();
    double* limits = workspace.arena.keep(exec.template allocate<double>(cells.corner_range()));
    exec.for_each("edge limits", cells.count, [=] PLANISH_HD(Index cell) {
      cells.for_each_side(cell, [&](Index side) {
        if (table.twins[side] == none) return;
        const double own = table.link(side).tangent();
        const double room = cosine_for(own) > orthogonal_cosine ? edge_limits::growth * own : edge_limits::orthogonal;
        limits[side] = greater(own, lesser(room, edge_limits::share_of_worst * worst));
      });
    });
    if (workspace.watched.size() == 0) workspace.watched = exec.template zeros<std::uint8_t>(cells.count);
    workspace.target.edges = {table, limits, workspace.watched.data()};
    workspace.target.anchors = {workspace.arena.keep(copy_of(exec, mesh.points)),
                                workspace.arena.keep(copy_of(exec, mesh.heights))};
  }
};

/// Before a sweep.
template <class Exec>
void update_watched_centres(Workspace<Exec>& workspace) {
  const EdgeLimits edges = workspace.target.edges;
  const Positions positions = workspace.mesh.positions();
  workspace.exec.for_each_flagged("watched centres", edges.watched, edges.table.cells.count,
                                  [=] PLANISH_HD(Index cell) { edges.table.update(cell, positions); });
}

/// See Engine::survey_edges.
template <class Exec>
EdgeSurvey survey_edges(Workspace<Exec>& workspace, EdgeAction action) {
  const EdgeLimits edges = workspace.target.edges;
  const CentreTable table = edges.table;
  const double mean = measure_orthogonality(workspace.exec, table, workspace.mesh.positions()).mean();
  if (action == EdgeAction::nothing) return {mean, 0};
  std::uint8_t* awake = workspace.mesh.awake.data();
  return {mean, count_where(workspace.exec, "check edges", table.cells.count, [=] PLANISH_HD(Index cell) {
            const bool watches = action == EdgeAction::watch_beyond;
            bool found = false;
            table.cells.for_each_side(cell, [&](Index side) {
              if (table.twins[side] != none)
                found = found || table.link(side).tangent() > (watches ? edges.limits[side] : edge_limits::negligible);
            });
            if (!found) return false;
            if (watches) edges.watched[cell] = 1;
            table.cells.for_each_side(cell,
                                      [&](Index corner) { atomic_store(awake + table.cells.node_at(corner), 1); });
            return true;
          })};
}

/// Returns whether the working mesh keeps the edges' limits. If not, more cells are watched in the next attempt.
template <class Exec>
bool keeps_edges_or_watches(Workspace<Exec>& workspace, int attempt) {
  if (workspace.target.edges.limits == nullptr || survey_edges(workspace, EdgeAction::watch_beyond).cells == 0)
    return true;
  if (attempt + 1 >= edge_limits::free_attempts)
    workspace.exec.fill_bytes(workspace.watched.data(), workspace.watched.size(), 1);
  return false;
}

}  // namespace planish::detail
