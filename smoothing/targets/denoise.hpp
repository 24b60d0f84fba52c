// Where the nodes of kept cells were meant to be: where they are, less the noise.
#pragma once

#include <utility>

#include "smoothing/targets/intent.hpp"
#include "smoothing/targets/target.hpp"

namespace planish::detail {

/// Each round takes a node this share of the way to where its neighbours put it. All move at once, so from a half on
/// the finest ripple would grow.
inline constexpr double denoising_step = 0.4;
/// Leaves about half of the noise in a layer's heights and angles. The rest is smooth, and could be design.
inline constexpr int denoising_rounds = 40;
/// Before those rounds, in this many, only nodes that miss by more than all their neighbours move, and by this share.
/// One disturbed node then goes back without pulling the others after it.
inline constexpr int peak_rounds = 12;
inline constexpr double peak_step = 0.7;
/// A node that misses its place in its column by less than this share of a cell has no noise, and keeps its bits.
inline constexpr double least_noise = 0.005;
/// Unstructured cells have no columns, and the centre of its neighbours is all that a node has to go by. That also
/// evens out sizes, so it serves only for the first rounds, which remove the finest ripple.
inline constexpr int unstructured_rounds = 2;
/// No step takes more than this share of a corner's area, so that three at once leave it valid.
inline constexpr double greatest_shrinkage = 0.25;
/// All steps together leave it this share, which is room to undo a node that was thrown onto the next row.
inline constexpr double least_area = 0.4;
/// Nor does a step add more than this to the cotangent of its bluntest corner, which leaves room to lower a sheared cell.
inline constexpr double greatest_blunting = 1.05;

PLANISH_INLINE Point way_to_centre(const WorkingView& mesh, const Point* points, Index node) {
  Point sum{0, 0};
  for_each_cell_at(mesh, node, [&](const Corner& corner) { sum = sum + (points[corner.next] - points[node]); });
  return (1.0 / mesh.fans.size(node)) * sum;
}

/// The way, cut short to the thickness of the node's thinnest cell, which a longer one would shear.
PLANISH_INLINE Point unshearing(const WorkingView& mesh, const Point* points, Index node, const Point& way) {
  double thinnest = infinity;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(points, node, corner);
    thinnest = lesser(thinnest, magnitude(cross(cell.next, cell.previous)) / greater(length(cell.next), length(cell.previous)));
  });
  return length(way) > thinnest ? (thinnest / length(way)) * way : way;
}

/// From a free node to where its neighbours put it. Peak rounds count below 0.
PLANISH_INLINE Point noise_at(const WorkingView& mesh, const TargetData& target, const Point* points, Index node,
                              int round) {
  const auto noise_in = [](const ColumnFit& fit) {
    return fit.miss_in_heights() < least_noise ? Point{0, 0} : fit.miss();
  };
  if (has_four_quads(mesh, node)) return noise_in(fit_among_quads(mesh, points, node));
  const Evidence& around = target.evidence[mesh.input_node(node)];
  const bool in_order = around.order > sure_order / 2;  // the node itself is not orderly, and dilutes it
  if (!in_order && !(around.lattice > sure_lattice)) {
    return round >= 0 && round < unstructured_rounds ? unshearing(mesh, points, node, way_to_centre(mesh, points, node)) : Point{0, 0};
  }
  // It may have been thrown right out of its column.
  if (in_order && bluntness(mesh, points, node, points[node]) > disturbed_bluntness) return way_to_centre(mesh, points, node);
  const Column column = column_among_triangles(mesh, points, node);
  return column.middle != none ? noise_in(fit_among_triangles(mesh, points, column)) : Point{0, 0};
}

/// Where a node lands: short of the step if a corner would shrink by too much, and nowhere new if one would get too
/// blunt.
PLANISH_INLINE Point safe_landing(const WorkingView& mesh, const Point* points, Index node, const Point& step) {
  double share = 1;
  const auto guard = [&](const Point& from, const Point& to, double at_first) {
    const double area = cross(from, to);
    const double allowed = greater(lesser(greatest_shrinkage * area, (area - least_area * at_first) / 3), 0.0);
    const double loss = cross(step, to - from);
    if (loss > allowed) share = lesser(share, allowed / loss);
  };
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(points, node, corner);
    const Spokes first = spokes_of(mesh.points, node, corner);
    guard(cell.next, cell.previous, cross(first.next, first.previous));
    guard(cell.next, cell.opposite, cross(first.next, first.opposite));
    guard(cell.opposite, cell.previous, cross(first.opposite, first.previous));
  });
  const Point at = points[node] + share * step;
  const double allowed = greater(right_angle_slack, greatest_blunting * bluntness(mesh, points, node, points[node]));
  return bluntness(mesh, points, node, at) <= allowed ? at : points[node];
}

PLANISH_INLINE bool may_be_noisy(const WorkingView& mesh, const TargetData& target, Index node) {
  if (mesh.roles[node] != Role::free || (mesh.held != nullptr && mesh.held[node] != 0)) return false;
  bool kept = false;
  mesh.fans.for_each_corner(node,
                            [&](Index corner) { kept = kept || target.kept_cells[mesh.cells.cell_of(corner)] != 0; });
  return kept;
}

/// A disturbed node makes its neighbours seem off the other way. Where a design bends, they are all off the same way.
/// A node is noisy if it and its neighbours mostly vote for the first.
template <class Exec>
Buffer<Exec, Index> noisy_nodes(Exec& exec, const WorkingView& mesh, Index nodes, const TargetData& target) {
  const auto misses = exec.template allocate<Point>(nodes);
  const auto votes = exec.template allocate<std::int8_t>(nodes);
  Point* miss = misses.data();
  std::int8_t* vote = votes.data();
  exec.for_each("misses", nodes, [=] PLANISH_HD(Index node) {
    miss[node] = may_be_noisy(mesh, target, node) ? noise_at(mesh, target, mesh.points, node, 0) : Point{0, 0};
  });
  exec.for_each("votes on noise", nodes, [=] PLANISH_HD(Index node) {
    Point around{0, 0};
    for_each_cell_at(mesh, node, [&](const Corner& corner) { around = around + miss[corner.next]; });
    vote[node] = static_cast<std::int8_t>(same(miss[node], Point{0, 0}) ? 0 : dot(miss[node], around) > 0 ? -1 : 1);
  });
  return exec.filter("noisy nodes", nodes, [=] PLANISH_HD(Index node) {
    int lead = vote[node];  // NOLINT(bugprone-signed-char-misuse): it is a number
    for_each_cell_at(mesh, node, [&](const Corner& corner) { lead += vote[corner.next]; });
    return lead > 0 && may_be_noisy(mesh, target, node) ? node : none;
  });
}

template <class Exec>
Buffer<Exec, Point> denoised_points(Exec& exec, const WorkingView& mesh, Index nodes, const TargetData& target) {
  const auto listed = noisy_nodes(exec, mesh, nodes, target);
  const Index* noisy = listed.data();
  auto points = exec.template allocate<Point>(nodes);
  exec.copy(mesh.points, nodes, points.data());
  auto spare = copy_of(exec, points);
  const auto misses = exec.template zeros<Point>(nodes);
  Point* miss = misses.data();
  for (int round = -peak_rounds; round < denoising_rounds; ++round) {
    const Point* from = points.data();
    Point* to = spare.data();
    exec.for_each("noise", listed.size(), [=] PLANISH_HD(Index i) { miss[noisy[i]] = noise_at(mesh, target, from, noisy[i], round); });
    exec.for_each("denoise", listed.size(), [=] PLANISH_HD(Index i) {
      const Index node = noisy[i];
      bool peak = true;
      for_each_cell_at(mesh, node, [&](const Corner& corner) {
        peak = peak && dot(miss[corner.next], miss[corner.next]) <= dot(miss[node], miss[node]);
      });
      const double share = round >= 0 ? denoising_step : peak ? peak_step : 0;
      to[node] = share > 0 ? safe_landing(mesh, from, node, share * miss[node]) : from[node];
    });
    std::swap(points, spare);
  }
  return points;
}

}  // namespace planish::detail
