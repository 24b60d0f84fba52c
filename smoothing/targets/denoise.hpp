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
inline constexpr int denoising_rounds = 24;
/// A node that misses its place in its column by less than this share of a cell has no noise, and keeps its bits.
inline constexpr double least_noise = 0.005;
/// Unstructured cells have no columns, and the centre of its neighbours is all that a node has to go by. That also
/// evens out sizes, so it serves only for the first rounds, which remove the finest ripple.
inline constexpr int unstructured_rounds = 2;
/// No step takes more than this share of a corner's area, so that three at once leave it valid.
inline constexpr double greatest_shrinkage = 0.25;
/// Nor does it add more than this to the cotangent of its bluntest corner, which leaves room to lower a sheared cell.
inline constexpr double greatest_blunting = 1.05;

/// Towards the centre of the neighbours, but no farther than the thinnest cell is thick, which would shear it.
PLANISH_INLINE Point way_to_centre(const WorkingView& mesh, const Point* points, Index node) {
  Point sum{0, 0};
  double thinnest = infinity;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(points, node, corner);
    sum = sum + cell.next;
    thinnest = lesser(thinnest,
                      magnitude(cross(cell.next, cell.previous)) / greater(length(cell.next), length(cell.previous)));
  });
  const Point way = (1.0 / mesh.fans.size(node)) * sum;
  return length(way) > thinnest ? (thinnest / length(way)) * way : way;
}

/// From a free node to where its neighbours put it.
PLANISH_INLINE Point noise_at(const WorkingView& mesh, const TargetData& target, const Point* points, Index node,
                              int round) {
  const auto noise_in = [](const ColumnFit& fit) {
    return fit.miss_in_heights() < least_noise ? Point{0, 0} : fit.miss();
  };
  if (has_four_quads(mesh, node)) return noise_in(fit_among_quads(mesh, points, node));
  const bool in_lattice = target.evidence[mesh.input_node(node)].lattice > sure_lattice;
  if (!in_lattice) return round < unstructured_rounds ? way_to_centre(mesh, points, node) : Point{0, 0};
  const Column column = column_among_triangles(mesh, node);
  return column.middle != none ? noise_in(fit_among_triangles(mesh, points, column)) : Point{0, 0};
}

/// Where a node lands: short of the step if a corner would shrink by too much, and nowhere new if one would get too
/// blunt.
PLANISH_INLINE Point safe_landing(const WorkingView& mesh, const Point* points, Index node, const Point& step) {
  double share = 1;
  const auto guard = [&](const Point& from, const Point& to) {
    const double allowed = greater(greatest_shrinkage * cross(from, to), 0.0);
    const double loss = cross(step, to - from);
    if (loss > allowed) share = lesser(share, allowed / loss);
  };
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    const Spokes cell = spokes_of(points, node, corner);
    guard(cell.next, cell.previous);
    guard(cell.next, cell.opposite);
    guard(cell.opposite, cell.previous);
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
  for (int round = 0; round < denoising_rounds; ++round) {
    const Point* from = points.data();
    Point* to = spare.data();
    exec.for_each("denoise", listed.size(), [=] PLANISH_HD(Index i) {
      const Index node = noisy[i];
      constexpr double share = denoising_step;  // nvcc lets device code refer only to a local constant
      to[node] = safe_landing(mesh, from, node, share * noise_at(mesh, target, from, node, round));
    });
    std::swap(points, spare);
  }
  return points;
}

}  // namespace planish::detail
