// Orders nodes along a Morton curve, so that neighbours are close in memory. No result depends on this order.
#pragma once

#include <algorithm>
#include <bit>

#include "mesh/chart.hpp"

namespace planish::detail {

/// Moves bit k of a 16-bit number to bit 2k.
PLANISH_INLINE std::uint32_t spread_bits(std::uint32_t x) {
  x = (x | x << 8U) & 0x00ff00ffU;
  x = (x | x << 4U) & 0x0f0f0f0fU;
  x = (x | x << 2U) & 0x33333333U;
  return (x | x << 1U) & 0x55555555U;
}

/// The caller's nodes, in the curve's order.
template <class Exec>
Buffer<Exec, Index> curve_order(Exec& exec, Index count, Rows<double> points, const Extent& extent) {
  // Some boxes for each node of a uniform mesh; the spare ones resolve the fine parts of a graded one.
  const int bits = std::min(16, static_cast<int>(std::bit_width(static_cast<unsigned>(count))) / 2 + 2);
  const double top = (1 << bits) - 1;
  const double side = std::max(extent.high.x - extent.low.x, extent.high.y - extent.low.y);
  const double per_unit = side > 0 ? top / side : 0;

  auto keys = exec.template allocate<std::uint32_t>(count);
  auto order = exec.template allocate<Index>(count);
  std::uint32_t* key = keys.data();
  Index* node = order.data();
  exec.for_each("curve keys", count, [=] PLANISH_HD(Index i) {
    const Point p = per_unit * (extent.chart.in_plane(points[i]) - extent.low);
    const auto x = static_cast<std::uint32_t>(lesser(greater(p.x, 0.0), top));
    const auto y = static_cast<std::uint32_t>(lesser(greater(p.y, 0.0), top));
    key[i] = spread_bits(x) | spread_bits(y) << 1U;
    node[i] = i;
  });
  exec.sort(keys, order, 2 * bits);
  return order;
}

/// The working coordinates of a topology's nodes, straight from the caller's array.
struct CallerPoints {
  Rows<double> rows;
  Chart chart;
  const Index* ids;

  PLANISH_INLINE Point operator()(Index node) const { return chart.project(chart.in_plane(rows[ids[node]])); }
};

/// The working coordinates of the caller's nodes with these ids.
template <class Exec>
Buffer<Exec, Point> gather_points(Exec& exec, Rows<double> points, const Chart& chart, const Buffer<Exec, Index>& ids) {
  auto gathered = exec.template allocate<Point>(ids.size());
  Point* out = gathered.data();
  const CallerPoints source{points, chart, ids.data()};
  exec.for_each("gather points", ids.size(), [=] PLANISH_HD(Index i) { out[i] = source(i); });
  return gathered;
}

}  // namespace planish::detail
