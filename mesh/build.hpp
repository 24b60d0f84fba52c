// From the caller's arrays to a checked, wound and ordered topology.
#pragma once

#include <utility>

#include "mesh/buffers.hpp"
#include "mesh/connectivity.hpp"
#include "mesh/constraints.hpp"
#include "mesh/fans.hpp"
#include "mesh/hanging.hpp"
#include "mesh/longitudes.hpp"
#include "mesh/ordering.hpp"
#include "mesh/winding.hpp"

namespace planish::detail {

struct BuildRules {
  bool slide = false;
  double corner_angle = 0;
  int most_sides = 4;          ///< larger cells are refused
  bool straight_only = false;  ///< nodes slide only where there is no bend at all
};

/// A topology whose nodes are numbered and know their cells, but no more.
template <class Exec>
Topology<Exec> connect_nodes(Exec& exec, const MeshView& mesh, Rows<double> caller_points, const Extent& extent,
                             const BuildRules& rules) {
  Topology<Exec> topology;
  const Index nodes = topology.node_count = static_cast<Index>(mesh.node_count);
  topology.ids = curve_order(exec, nodes, caller_points, extent);
  topology.by_id = inverse_of(exec, topology.ids);
  topology.roles = exec.template allocate<Role>(nodes);
  topology.boundary_neighbours = exec.template allocate<BoundaryNeighbours>(rules.slide ? nodes : 0);
  topology.cell_store = read_cells(exec, mesh, topology.by_id.data(), rules.most_sides);
  list_corners(exec, mesh, topology);
  // The gap of a sliding node needs a second link to mark it.
  topology.links_per_slot = std::max(topology.cell_store.width - 2, topology.slides() ? 2 : 1);
  topology.links = exec.template allocate<Index>(topology.corners.size() * topology.links_per_slot);
  return topology;
}

/// Narrows the extent to the nodes that are in cells.
template <class Exec>
Topology<Exec> build_topology(Exec& exec, const MeshView& mesh, Rows<double> caller_points, Extent& extent,
                              const BuildRules& rules) {
  Topology<Exec> topology = connect_nodes(exec, mesh, caller_points, extent, rules);
  if (topology.has_unused_nodes) {
    const Extent all = extent;
    extent = find_chart(exec, mesh, &topology, caller_points, all.chart.lonlat, all.z_as_field);
    if (!extent.agrees_with(all)) {
      topology = {};  // first, to keep the peak of memory low
      topology = connect_nodes(exec, mesh, caller_points, extent, rules);
    }
  }

  const auto points = gather_points(exec, caller_points, extent.chart, topology.ids);
  const BorrowedIntegers<Exec> regions(exec, mesh.regions);
  const RoleFinder roles{regions.view(), topology.roles.data(), topology.boundary_neighbours.data()};
  guess_winding(exec, topology.cells(), points.data());
  if (!sort_fans(exec, topology, roles)) {
    check_sides(exec, mesh, topology);
    check_date_line(exec, mesh, topology, points.data(), extent);
    wind_pieces(exec, mesh, topology, points.data());
    sort_fans(exec, topology, roles);
  }

  if (mesh.pinned != nullptr) fix_pinned(exec, mesh, topology);
  if (!mesh.lines.empty()) fix_lines(exec, mesh, topology);
  if (rules.slide) {
    fix_corners(exec, topology, points.data(), rules.corner_angle);
    if (rules.straight_only) fix_bends(exec, topology, points.data());
    fix_coincident(exec, topology, points.data());
    fix_hanging(exec, topology, CallerPoints{caller_points, extent.chart, topology.ids.data()});
  }
  return topology;
}

}  // namespace planish::detail
