// The caller's points, in working coordinates and in a topology's order.
#pragma once

#include "mesh/chart.hpp"

namespace planish::detail {

/// The working coordinates of a topology's nodes, straight from the caller's array.
struct CallerPoints {
  Rows<double> rows;
  Chart chart;
  const Index* ids;

  [[nodiscard]] PLANISH_INLINE Point point(Index node) const { return chart.project(chart.in_plane(rows[ids[node]])); }
  [[nodiscard]] PLANISH_INLINE double height(Index node) const {
    return chart.curved() ? chart.in_space(rows[ids[node]]).z : 0.0;
  }

  PLANISH_INLINE Vector3 operator()(Index node) const {
    const Point p = point(node);
    return {p.x, p.y, height(node)};
  }
};

/// The working coordinates of the caller's nodes with these ids.
template <class Exec>
Buffer<Exec, Point> gather_points(Exec& exec, Rows<double> points, const Chart& chart, const Buffer<Exec, Index>& ids) {
  auto gathered = exec.template allocate<Point>(ids.size());
  Point* out = gathered.data();
  const CallerPoints source{points, chart, ids.data()};
  exec.for_each("gather points", ids.size(), [=] PLANISH_HD(Index i) { out[i] = source.point(i); });
  return gathered;
}

/// Their heights, or none in a plane.
template <class Exec>
Buffer<Exec, double> gather_heights(Exec& exec, Rows<double> points, const Chart& chart,
                                    const Buffer<Exec, Index>& ids) {
  if (!chart.curved()) return {};
  auto gathered = exec.template allocate<double>(ids.size());
  double* out = gathered.data();
  const CallerPoints source{points, chart, ids.data()};
  exec.for_each("gather heights", ids.size(), [=] PLANISH_HD(Index i) { out[i] = source.height(i); });
  return gathered;
}

}  // namespace planish::detail
