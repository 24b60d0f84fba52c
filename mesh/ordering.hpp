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

/// Moves bit k of a 10-bit number to bit 3k.
PLANISH_INLINE std::uint32_t spread_bits_in_space(std::uint32_t x) {
  x = (x | x << 16U) & 0x030000ffU;
  x = (x | x << 8U) & 0x0300f00fU;
  x = (x | x << 4U) & 0x030c30c3U;
  return (x | x << 2U) & 0x09249249U;
}

/// The caller's nodes, in the curve's order.
template <class Exec>
Buffer<Exec, Index> curve_order(Exec& exec, Index count, Rows<double> points, const Extent& extent) {
  // Some boxes for each node of a uniform mesh; the spare ones resolve the fine parts of a graded one.
  const bool curved = extent.chart.curved();
  const int bits = std::min(curved ? 10 : 16, static_cast<int>(std::bit_width(static_cast<unsigned>(count))) / 2 + 2);
  const double top = (1 << bits) - 1;
  const double side =
      std::max({extent.high.x - extent.low.x, extent.high.y - extent.low.y, extent.top - extent.bottom});
  const double per_unit = side > 0 ? top / side : 0;

  auto keys = exec.template allocate<std::uint32_t>(count);
  auto order = exec.template allocate<Index>(count);
  std::uint32_t* key = keys.data();
  Index* node = order.data();
  exec.for_each("curve keys", count, [=] PLANISH_HD(Index i) {
    const Point p = per_unit * (extent.chart.in_plane(points[i]) - extent.low);
    const auto box = [&](double along) { return static_cast<std::uint32_t>(lesser(greater(along, 0.0), top)); };
    if (curved) {
      const std::uint32_t z = box(per_unit * (extent.chart.in_space(points[i]).z - extent.bottom));
      key[i] = spread_bits_in_space(box(p.x)) | spread_bits_in_space(box(p.y)) << 1U | spread_bits_in_space(z) << 2U;
    } else {
      key[i] = spread_bits(box(p.x)) | spread_bits(box(p.y)) << 1U;
    }
    node[i] = i;
  });
  exec.sort(keys, order, (curved ? 3 : 2) * bits);
  return order;
}

}  // namespace planish::detail
