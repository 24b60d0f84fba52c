// What smoothing did to the mesh's nodes, sizes and wall layers.
#pragma once

#include "mesh/grading.hpp"
#include "mesh/open_sides.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// In units of the node's mean input edge length.
template <class Exec>
double largest_move(Workspace<Exec>& workspace) {
  const WorkingView mesh = workspace.mesh.view();
  const InputView input = workspace.baseline();
  return greatest_magnitude(workspace.exec, "moves", workspace.mesh.topology->free_nodes(), [=] PLANISH_HD(Index node) {
    const Index origin = mesh.input_node(node);
    if (!mesh.has_left(node, input.positions())) return 0.0;
    const double edge = input.fans.mean_edge_length(origin, input.positions());
    return edge > 0 ? length(mesh.positions()[node] - input.positions()[origin]) / edge : 0.0;
  });
}

/// The same of the middles of second-order cells, in units of the longest edge of a cell of theirs.
template <class Exec>
double largest_middle_move(Workspace<Exec>& workspace) {
  const Topology<Exec>& topology = workspace.input.topology();
  const InputView input = workspace.input.view();
  const Middles middles = topology.middles();
  const Index* by_id = topology.by_id.data();
  const Point* points = workspace.mesh.points.data();
  return greatest_magnitude(
      workspace.exec, "moves of middles", topology.has_middles() ? input.cells.count : 0, [=] PLANISH_HD(Index cell) {
        double move = 0;
        middles.for_each(input.cells, cell,
                         [&](Index id) { move = greater(move, length(points[by_id[id]] - input.points[by_id[id]])); });
        const double edge2 = input.cells.outline(cell, input.points).longest2();
        return edge2 > 0 ? move / root(edge2) : 0.0;
      });
}

/// The largest factor, up or down, in the area over the wall's length of a kept cell at a boundary; 0 if there is
/// none. A reference keeps all cells. An inverted cell has no height.
template <class Exec>
double layer_height_change(Workspace<Exec>& workspace, const Positions& before) {
  const Target target = workspace.report.target;
  if (target == Target::shape || target == Target::metric || target == Target::orthogonal) return 0;
  const std::uint8_t* kept = workspace.target.kept_cells;
  const WorkingView mesh = workspace.mesh.view();
  const CellTable cells = mesh.cells;
  const Positions after = mesh.positions();
  return greatest_magnitude(workspace.exec, "wall heights",
                            kept != nullptr || target == Target::reference ? cells.count : 0,
                            [=] PLANISH_HD(Index cell) {
                              double largest = 0;
                              const bool counts = !cells.is_ghost(cell) && (kept == nullptr || kept[cell] != 0);
                              for (int k = 0; counts && k < cells.size(cell); ++k) {
                                const Index from = cells[cell][k];
                                if (mesh.roles[from] == Role::free || !is_open(cells, mesh.fans, cells.corner(cell, k)))
                                  continue;
                                const Index to = cells.wedge(cells.corner(cell, k)).next;
                                const double was = cells.area(cell, before) / before.distance(from, to);
                                const double now = cells.area(cell, after) / after.distance(from, to);
                                if (was > 0 && now > 0) largest = greater(largest, greater(was / now, now / was));
                              }
                              return largest;
                            });
}

/// All but the fields, which have not been resampled yet.
template <class Exec>
void measure_change(Workspace<Exec>& workspace, Change& change) {
  Exec& exec = workspace.exec;
  const Topology<Exec>& topology = *workspace.mesh.topology;
  const auto reordered = workspace.mesh.reordered(exec, workspace.baseline().positions());

  change.move = greater(largest_move(workspace), largest_middle_move(workspace));
  change.size = size_change_factor(
      exec, topology,
      workspace.mesh.find_size_changes(exec, workspace.input.topology(), workspace.baseline().positions()));
  change.layer_height = layer_height_change(workspace, reordered.positions);
}

}  // namespace planish::detail
