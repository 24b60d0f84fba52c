// How far nodes may go: from their input positions, and off the input's outline.
#pragma once

#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"

namespace planish::detail {

/// `factor` times the mean length of each free node's edges.
template <class Exec>
Buffer<Exec, double> find_reach(Exec& exec, const Fans& fans, Index free_nodes, const Point* points, double factor) {
  auto reaches = exec.template allocate<double>(free_nodes);
  double* reach = reaches.data();
  exec.for_each("reach", free_nodes, [=] PLANISH_HD(Index node) {
    double sum = 0;
    for (Slot slot = fans.begin[node]; slot < fans.begin[node + 1]; ++slot)
      sum += length(points[*fans.link(slot)] - points[node]);
    reach[node] = factor * sum / (fans.begin[node + 1] - fans.begin[node]);
  });
  return reaches;
}

/// The distance by which all sliding edges could shift and change the mesh's area by a thousandth.
template <class Exec>
double find_rail_tolerance(Exec& exec, const Topology<Exec>& topology, Index free_nodes, const Point* points) {
  const CellTable cells = topology.cells();
  const Role* roles = topology.roles.data();
  const Rail* rails = topology.rails.data();
  const double area =
      ordered_sum(exec, "area", cells.count, [=] PLANISH_HD(Index cell) { return cells.outline(cell, points).area(); });
  const double outline = ordered_sum(exec, "outline", free_nodes, [=] PLANISH_HD(Index node) {
    if (roles[node] != Role::sliding) return 0.0;
    return (length(points[rails[node].ends[0]] - points[node]) + length(points[rails[node].ends[1]] - points[node])) /
           2;
  });
  return outline > 0 ? 1e-3 * area / outline : 0;
}

}  // namespace planish::detail
