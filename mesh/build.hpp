// From the caller's arrays to a checked, wound and ordered topology.
#pragma once

#include <utility>

#include "mesh/buffers.hpp"
#include "mesh/caller_points.hpp"
#include "mesh/concave.hpp"
#include "mesh/connectivity.hpp"
#include "mesh/constraints.hpp"
#include "mesh/fans.hpp"
#include "mesh/features.hpp"
#include "mesh/hanging.hpp"
#include "mesh/longitudes.hpp"
#include "mesh/map.hpp"
#include "mesh/middles.hpp"
#include "mesh/ordering.hpp"
#include "mesh/winding.hpp"

namespace planish::detail {

struct BuildRules {
  bool slide = false;
  double corner_angle = 0;
  double feature_angle = 0;
  bool straight_only = false;  ///< nodes slide only where there is no bend at all
};

/// A topology whose nodes are numbered and know their cells, but no more.
template <class Exec>
Topology<Exec> connect_nodes(Exec& exec, const MeshView& mesh, Rows<double> caller_points, const Extent& extent,
                             const BuildRules& rules) {
  Topology<Exec> topology;
  const Index nodes = topology.node_count = static_cast<Index>(mesh.node_count);
  Extent box = extent;
  if (exec.seams != nullptr) {
    topology.own_nodes = exec.seams->own_nodes;
    const Bounds piece = bounds_of(exec, mesh, caller_points, nullptr);
    box.low = extent.chart.in_plane(piece.low);
    box.high = extent.chart.in_plane(piece.high);
  }
  topology.ids = curve_order(exec, nodes, caller_points, box);
  topology.by_id = inverse_of(exec, topology.ids);
  topology.roles = exec.template allocate<Role>(nodes);
  topology.boundary_neighbours = exec.template allocate<BoundaryNeighbours>(rules.slide ? nodes : 0);
  topology.cell_store = read_cells(exec, mesh, topology.by_id.data());
  if (mesh.order == 2) read_middles(exec, mesh, topology);
  list_corners(exec, mesh, topology);
  // The gap of a sliding node needs a second link to mark it.
  topology.links_per_slot = std::max(topology.cell_store.width - 2, topology.slides() ? 2 : 1);
  topology.links = exec.template allocate<Index>(topology.corners.size() * topology.links_per_slot);
  return topology;
}

template <class Exec>
void flag_ghost_cells(Exec& exec, const CellTable& cells) {
  const auto loan = exec.borrow(exec.seams->cell_flags.data(), cells.count, 1);
  const std::uint8_t* flags = loan.rows.data;
  exec.for_each("ghost cells", cells.count, [=] PLANISH_HD(Index cell) { cells.flags[cell] |= flags[cell]; });
}

/// Of a plane or the sphere, which have an upper side.
template <class Exec>
void wind_map(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology, const Positions& points,
              const Extent& extent, const RoleFinder& roles) {
  guess_winding(exec, topology.cells(), points);
  if (topology.is_piece()) flag_ghost_cells(exec, topology.cells());
  if (sort_fans(exec, topology, roles)) return;
  check_sides(exec, mesh, topology);
  check_date_line(exec, mesh, topology, points.points, extent);
  wind_components(exec, mesh, topology, points);
  sort_fans(exec, topology, roles);
}

template <class Exec>
void wind_surface(Exec& exec, const Topology<Exec>& topology, const Positions& positions, double feature_angle,
                  RoleFinder roles) {
  if (topology.has_polygons() || topology.has_middles()) {
    throw MeshError(Code::not_flat, std::string("the mesh is a curved surface, where ") +
                                        (topology.has_middles() ? "cells of second order" : "polygons") +
                                        " are not handled: only triangles and quads of first order are");
  }
  exec.fill_bytes(topology.cells().flags, topology.cells().count, 0);
  find_features(exec, topology, positions, feature_angle, false);
  roles.twins = topology.twins.data();
  if (!sort_fans(exec, topology, roles)) {
    wind_sheets(exec, topology);
    sort_fans(exec, topology, roles);
  }
  if (topology.slides()) fix_junctions(exec, topology);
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

  if (extent.chart.lonlat) place_on_globe(exec, mesh, topology, caller_points, extent.chart);
  const auto points = gather_points(exec, caller_points, extent.chart, topology.ids);
  const BorrowedIntegers<Exec> regions(exec, mesh.regions);
  const RoleFinder roles{regions.view(), topology.roles.data(), topology.boundary_neighbours.data()};
  const auto heights = gather_heights(exec, caller_points, extent.chart, topology.ids);
  const Positions positions{points.data(), heights.data()};
  if (extent.chart.faceted()) {
    wind_surface(exec, topology, positions, rules.feature_angle, roles);
  } else {
    wind_map(exec, mesh, topology, positions, extent, roles);
  }
  if (mesh.pinned != nullptr) fix_pinned(exec, mesh, topology);
  if (!mesh.lines.empty()) fix_lines(exec, mesh, topology);
  if (topology.has_polygons()) leave_out_concave(exec, topology, positions);
  if (topology.has_middles()) {
    pair_middles(exec, mesh, topology);
    anchor_middles(exec, topology, points.data(), roles.regions, held_by_caller(exec, mesh, topology).data());
  }
  if (rules.slide) {
    fix_corners(exec, topology, positions, rules.corner_angle);
    if (rules.straight_only) fix_bends(exec, topology, points.data());
    fix_coincident(exec, topology, positions);
    fix_hanging(exec, topology, CallerPoints{caller_points, extent.chart, topology.ids.data()});
  }
  return topology;
}

}  // namespace planish::detail
