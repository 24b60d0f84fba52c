// The plane that the mesh lies in, and the coordinates in which we work on it.
#pragma once

#include <algorithm>
#include <cmath>

#include "mesh/arguments.hpp"
#include "mesh/flatness.hpp"
#include "mesh/mercator.hpp"
#include "planish/error.hpp"

namespace planish::detail {

struct Chart {
  int first = 0;  ///< the axes of the plane
  int second = 1;
  double scale = 1;  ///< a power of two that brings coordinates near 1, so that no unit overflows and none rounds
  bool lonlat = false;

  [[nodiscard]] PLANISH_INLINE Point in_plane(const double* point) const {
    return {point[first] * scale, point[second] * scale};
  }
  /// A node in no cell may be off the globe, and is then left as it is.
  [[nodiscard]] PLANISH_INLINE Point project(const Point& p) const {
    return {p.x, lonlat && is_latitude(p.y) ? mercator(p.y) : p.y};
  }
  /// The reverse of `project` for a node that began at `start`, whose projection is `origin`.
  [[nodiscard]] PLANISH_INLINE Point unproject(const Point& at, const Point& origin, const Point& start) const {
    if (!lonlat) return at;
    return {at.x, at.y == origin.y ? start.y : latitude_of(at.y, start.y)};
  }
};

/// A chart, and the box that holds the mesh before any projection.
struct Extent {
  Chart chart;
  Point low{};
  Point high{};
  bool z_as_field = false;

  [[nodiscard]] bool agrees_with(const Extent& other) const {
    return chart.first == other.chart.first && chart.second == other.chart.second && chart.scale == other.chart.scale &&
           same(low, other.low) && same(high, other.high);
  }
};

/// The axis across the mesh, or -1.
inline int axis_across(const Bounds& bounds, bool z_as_field) { return z_as_field ? 2 : bounds.flat_axis(); }
inline Chart chart_across(int axis, bool lonlat) {
  return {.first = axis == 0 ? 1 : 0, .second = axis == 2 ? 1 : 2, .lonlat = lonlat};
}

template <class Exec>
void check_latitudes(Exec& exec, const MeshView& mesh, Rows<double> points, const std::uint8_t* used, int axis) {
  const Index node = first_where(exec, "latitudes", mesh.node_count,
                                 [=] PLANISH_HD(Index i) { return used[i] != 0 && !is_latitude(points[i][axis]); });
  if (node != none)
    throw MeshError(Code::not_degrees,
                    "the latitude of " + node_name(mesh, node) + " is not between -90 and 90, the poles excluded");
}

/// Refuses coordinates that are not finite, and meshes that are not flat. Nodes in no cell, such as the centre of an
/// arc, may lie anywhere. `topology` is null until there is one; such nodes may then still widen the result.
template <class Exec>
Extent find_chart(Exec& exec, const MeshView& mesh, const Topology<Exec>* topology, Rows<double> points, bool lonlat,
                  bool z_as_field) {
  Bounds bounds = bounds_of(exec, mesh, points, nullptr);
  if (bounds.not_finite != last_index) {
    throw MeshError(node_name(mesh, bounds.not_finite) + " has a coordinate that is not a finite number");
  }
  int across = axis_across(bounds, z_as_field);
  const bool suits = across >= 0 && (!lonlat || is_latitude(bounds.farthest(chart_across(across, lonlat).second)));
  if (!suits || (topology != nullptr && topology->has_unused_nodes)) {
    const auto used = topology != nullptr ? used_nodes(exec, *topology) : used_nodes(exec, mesh);
    bounds = bounds_of(exec, mesh, points, used.data());
    across = axis_across(bounds, z_as_field);
    if (across < 0) throw not_flat_error(exec, mesh, points, used.data(), bounds);
    if (lonlat) check_latitudes(exec, mesh, points, used.data(), chart_across(across, lonlat).second);
  }

  Chart chart = chart_across(across, lonlat);
  const double farthest = std::max(bounds.farthest(chart.first), bounds.farthest(chart.second));
  if (!lonlat && farthest > 0) chart.scale = std::ldexp(1.0, -std::clamp(std::ilogb(farthest), -1000, 1000));
  return {chart, chart.in_plane(bounds.low), chart.in_plane(bounds.high), z_as_field};
}

}  // namespace planish::detail
