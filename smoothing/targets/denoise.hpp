// Where the nodes of kept cells were meant to be: where they are, less the noise.
#pragma once

#include <utility>

#include "smoothing/targets/noise.hpp"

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
/// No step takes more than this share of a corner's area, so that three at once leave it valid.
inline constexpr double greatest_shrinkage = 0.25;
/// All steps together leave it this share, which is room to undo a node that was thrown onto the next row.
inline constexpr double least_area = 0.4;
/// Nor does a step add more than this to the cotangent of its bluntest corner, which leaves room to lower a sheared
/// cell.
inline constexpr double greatest_blunting = 1.05;

/// Where a node lands: short of the step if a corner would shrink by too much, and nowhere new if one would get too
/// blunt.
PLANISH_FUNCTION Point safe_landing(const WorkingView& mesh, const Point* points, Index node, const Point& step) {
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

template <class Exec>
Buffer<Exec, Point> denoised_points(Exec& exec, const Topology<Exec>& topology, const WorkingView& mesh,
                                    const TargetData& target) {
  const Index nodes = topology.node_count;
  topology.halo.share(exec, mesh.points);  // sweeps keep only the adjacent ghosts up to date
  const auto reaches = exec.template allocate<double>(nodes);
  double* reach = reaches.data();
  const auto listed = noisy_nodes(exec, topology, mesh, target, reach);
  const Index* noisy = listed.data();
  auto points = exec.template allocate<Point>(nodes);
  exec.copy(mesh.points, nodes, points.data());
  auto spare = copy_of(exec, points);
  const auto misses = exec.template zeros<Point>(nodes);
  Point* miss = misses.data();
  for (int round = -peak_rounds; round < denoising_rounds; ++round) {
    const Point* from = points.data();
    Point* to = spare.data();
    exec.for_each("noise", listed.size(),
                  [=] PLANISH_HD(Index i) { miss[noisy[i]] = noise_at(mesh, target, from, noisy[i], round); });
    topology.halo.share(exec, miss);
    exec.for_each("denoise", listed.size(), [=] PLANISH_HD(Index i) {
      const Index node = noisy[i];
      bool peak = true;
      for_each_cell_at(mesh, node, [&](const Corner& corner) {
        peak = peak && dot(miss[corner.next], miss[corner.next]) <= dot(miss[node], miss[node]);
      });
      const double share = round >= 0 ? denoising_step : peak ? peak_step : 0;
      const Point gone = from[node] - mesh.points[node];
      const Point step = at_most(gone + share * miss[node], reach[node]) - gone;
      to[node] = share > 0 && !same(miss[node], Point{0, 0}) ? safe_landing(mesh, from, node, step) : from[node];
    });
    topology.halo.share(exec, to);
    std::swap(points, spare);
  }
  return points;
}

}  // namespace planish::detail
