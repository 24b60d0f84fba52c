// The noise in a node of kept cells: how far it is from where its neighbours put it, unless that is design.
#pragma once

#include "smoothing/targets/intent.hpp"
#include "smoothing/targets/target.hpp"

namespace planish::detail {

/// A node that misses its place in its column by less than this share of a cell has no noise, and keeps its bits.
inline constexpr double least_noise = 0.005;
/// Unstructured cells have no columns, and the centre of its neighbours is all that a node has to go by. That also
/// evens out sizes, so it serves only for the first rounds, which remove the finest ripple.
inline constexpr int unstructured_rounds = 2;

PLANISH_FUNCTION Point way_to_centre(const WorkingView& mesh, const Point* points, Index node) {
  Point sum{0, 0};
  for_each_cell_at(mesh, node, [&](const Corner& corner) { sum = sum + (points[corner.next] - points[node]); });
  return (1.0 / mesh.fans.size(node)) * sum;
}

/// The way, cut short to the thickness of the node's thinnest cell, which a longer one would shear.
PLANISH_FUNCTION Point unshearing(const WorkingView& mesh, const Point* points, Index node, const Point& way) {
  double thinnest = infinity;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(points, node, corner);
    thinnest = lesser(thinnest,
                      magnitude(cross(cell.next, cell.previous)) / greater(length(cell.next), length(cell.previous)));
  });
  return at_most(way, thinnest);
}

/// From a free node to where its neighbours put it. Peak rounds count below 0.
PLANISH_FUNCTION Point noise_at(const WorkingView& mesh, const TargetData& target, const Point* points, Index node,
                                int round) {
  const auto noise_in = [](const ColumnFit<const Point*>& fit) {
    return fit.miss_in_heights() < least_noise ? Point{0, 0} : fit.miss();
  };
  if (has_four_quads(mesh, node)) return noise_in(fit_among_quads<const Point*>(mesh, mesh.points, points, node));
  const Evidence& around = target.evidence[mesh.input_node(node)];
  const bool in_order = around.order > sure_order / 2;  // the node itself is not orderly, and dilutes it
  if (!in_order && !(around.lattice > sure_lattice)) {
    return round >= 0 && round < unstructured_rounds ? unshearing(mesh, points, node, way_to_centre(mesh, points, node))
                                                     : Point{0, 0};
  }
  // It may have been thrown right out of its column.
  if (in_order && bluntness(mesh, points, node, points[node]) > disturbed_bluntness)
    return way_to_centre(mesh, points, node);
  // Any three nodes among ordinary triangles may line up by chance.
  if (target.kept_at(mesh, node) < mesh.fans.size(node)) return {0, 0};
  const Column column = column_among_triangles(mesh, points, node);
  return column.middle != none ? noise_in(fit_among_triangles(mesh, points, column)) : Point{0, 0};
}

PLANISH_INLINE bool may_be_noisy(const WorkingView& mesh, const TargetData& target, Index node) {
  return mesh.roles[node] == Role::free && (mesh.held == nullptr || mesh.held[node] == 0) &&
         target.kept_at(mesh, node) > 0 && mesh.has_plain_cells(node);
}

/// A disturbed node makes its neighbours seem off the other way. Where a design bends, they are all off the same way.
/// A node is noisy if it and its neighbours mostly vote for the first. Its noise is no more than the largest miss among
/// them, which is its `reach`; to go farther would wear down the design.
template <class Exec>
Buffer<Exec, Index> noisy_nodes(Exec& exec, const Topology<Exec>& topology, const WorkingView& mesh,
                                const TargetData& target, double* reach) {
  const Index nodes = topology.node_count;
  const OwnNodes own = topology.own();
  const auto misses = exec.template allocate<Point>(nodes);
  const auto votes = exec.template allocate<std::int8_t>(nodes);
  Point* miss = misses.data();
  std::int8_t* vote = votes.data();
  exec.for_each("misses", nodes, [=] PLANISH_HD(Index node) {
    miss[node] = may_be_noisy(mesh, target, node) ? noise_at(mesh, target, mesh.points, node, 0) : Point{0, 0};
  });
  topology.halo.share(exec, miss);
  exec.for_each("votes on noise", nodes, [=] PLANISH_HD(Index node) {
    Point around{0, 0};
    reach[node] = length(miss[node]);
    for_each_cell_at(mesh, node, [&](const Corner& corner) {
      around = around + miss[corner.next];
      reach[node] = greater(reach[node], length(miss[corner.next]));
    });
    vote[node] = static_cast<std::int8_t>(same(miss[node], Point{0, 0}) ? 0 : dot(miss[node], around) > 0 ? -1 : 1);
  });
  topology.halo.share(exec, vote);
  return exec.filter("noisy nodes", nodes, [=] PLANISH_HD(Index node) {
    int lead = vote[node];  // NOLINT(bugprone-signed-char-misuse): it is a number
    for_each_cell_at(mesh, node, [&](const Corner& corner) { lead += vote[corner.next]; });
    return lead > 0 && own(node) && may_be_noisy(mesh, target, node) ? node : none;
  });
}

}  // namespace planish::detail
