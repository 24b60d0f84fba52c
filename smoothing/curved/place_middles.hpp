// While a second-order mesh is smoothed, only its corners and bows are kept. This gives the other nodes their points.
#pragma once

#include "smoothing/workspace.hpp"

namespace planish::detail {

/// One whose corners and bows are the input's keeps its bits.
template <class Exec>
void place_middles(Workspace<Exec>& workspace) {
  const Topology<Exec>& topology = *workspace.mesh.topology;
  if (!topology.has_middles()) return;
  const WorkingView mesh = workspace.mesh.view();
  const CellTable cells = mesh.cells;
  const Middles middles = mesh.bows.middles;
  const Point* origins = workspace.input.points();
  const Point* first_bows = workspace.input.bows().by_id;
  const Index* by_id = topology.by_id.data();
  const bool rounds = workspace.caller.single_precision && !workspace.input.chart().tilted();
  workspace.exec.for_each("place middles", cells.count, [=] PLANISH_HD(Index cell) {
    const auto put = [&](Index id, bool changed, const Point& at) {
      if (middles.is_free(id))
        mesh.points[by_id[id]] = !changed ? origins[by_id[id]] : rounds ? nearest_floats(at) : at;
    };
    const auto is_bent = [&](Index id) { return !same(mesh.bows.by_id[id], first_bows[id]); };
    bool cell_changed = false;
    for (Index side = cells.corner(cell, 0), end = side + cells.size(cell); side < end; ++side) {
      const Index from = cells.node_at(side), to = cells.stored_wedge(side).next, id = middles.of_side[side];
      const bool changed = mesh.has_left(from, origins) || mesh.has_left(to, origins) || is_bent(id);
      if (middles.owns(side)) put(id, changed, 0.5 * (mesh.points[from] + mesh.points[to]) + mesh.bows.by_id[id]);
      cell_changed = cell_changed || changed;
    }
    if (const Index id = middles.centre(cell); id != none)
      put(id, cell_changed || is_bent(id),
          mesh.points[cells[cell][0]] + mesh.bows.cell(cells, mesh.points, cell).map.at({0.5, 0.5}));
  });
}

/// The middles that may move have the colour after the corners' last.
template <class Exec>
void paint_middles(Exec& exec, const Topology<Exec>& topology, Index* colors) {
  const CellTable cells = topology.cells();
  const Middles middles = topology.middles();
  const Index color = topology.colors();
  exec.for_each("paint middles", topology.has_middles() ? cells.count : 0, [=] PLANISH_HD(Index cell) {
    middles.for_each(cells, cell, [&](Index id) {
      if (middles.is_free(id)) atomic_store(colors + id, color);
    });
  });
}

}  // namespace planish::detail
