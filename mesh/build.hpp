// From the caller's arrays to a checked, wound and ordered topology.
#pragma once

#include "mesh/connectivity.hpp"
#include "mesh/constraints.hpp"
#include "mesh/fans.hpp"
#include "mesh/ordering.hpp"
#include "mesh/winding.hpp"

namespace planish::detail {

template <class Exec>
Topology<Exec> build_topology(Exec& exec, const MeshView& mesh, Rows<double> caller_points, const Extent& extent,
                              bool slide, double corner_angle) {
  Topology<Exec> topology;
  const Index nodes = topology.node_count = static_cast<Index>(mesh.node_count);
  topology.order = curve_order(exec, nodes, caller_points, extent);
  topology.rank = inverse_of(exec, topology.order);
  const auto points = exec.template allocate<Point>(nodes);
  gather_points(exec, caller_points, extent.chart, topology.order, points.data());

  read_cells(exec, mesh, topology);
  list_corners(exec, mesh, topology);
  topology.pitch = slide || topology.cell_width == 4 ? 2 : 1;
  topology.links = exec.template allocate<Index>(topology.corners.size() * topology.pitch);
  topology.roles = exec.template allocate<Role>(nodes);
  topology.rails = exec.template allocate<Rail>(slide ? nodes : 0);

  const BorrowedIntegers<Exec> regions(exec, mesh.regions);
  guess_winding(exec, topology.cells(), points.data());
  if (!sort_fans(exec, topology, regions.view())) {
    check_sides(exec, mesh, topology);
    wind_pieces(exec, mesh, topology, points.data());
    sort_fans(exec, topology, regions.view());
  }

  if (mesh.pinned != nullptr) fix_pinned(exec, mesh, topology);
  if (!mesh.lines.empty()) fix_lines(exec, mesh, topology);
  if (slide) {
    fix_corners(exec, topology, points.data(), corner_angle);
    fix_coincident(exec, topology, points.data());
  }
  return topology;
}

}  // namespace planish::detail
