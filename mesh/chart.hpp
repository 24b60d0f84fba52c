// The plane that the mesh lies in, if any, and the coordinates in which we work on it.
#pragma once

#include <algorithm>
#include <cmath>

#include "mesh/arguments.hpp"
#include "mesh/flatness.hpp"
#include "mesh/globe.hpp"
#include "planish/error.hpp"

namespace planish::detail {

enum class Form : std::uint8_t {
  level,   ///< a plane parallel to two axes
  tilted,  ///< any other plane
  curved,  ///< a surface or the sphere, whose working coordinates are x, y and a height
};

struct Chart {
  int first = 0;  ///< the axes of a level plane
  int second = 1;
  double scale = 1;  ///< a power of two that brings coordinates near 1, so that no unit overflows and none rounds
  bool lonlat = false;
  Form form = Form::level;
  Axes axes{};  ///< of the plane
  Globe globe{};

  [[nodiscard]] PLANISH_INLINE bool tilted() const { return form == Form::tilted; }
  [[nodiscard]] PLANISH_INLINE bool curved() const { return form == Form::curved; }
  [[nodiscard]] PLANISH_INLINE bool projected() const { return lonlat && !curved(); }
  [[nodiscard]] PLANISH_INLINE bool spherical() const { return lonlat && curved(); }
  /// Whether it is a surface that only its cells describe.
  [[nodiscard]] PLANISH_INLINE bool faceted() const { return !lonlat && curved(); }

  [[nodiscard]] PLANISH_INLINE Vector3 in_space(const double* point) const {
    if (spherical()) return on_sphere(point[first], point[second]);
    return scale * Vector3{point[0], point[1], point[2]};
  }

  [[nodiscard]] PLANISH_INLINE Point in_plane(const double* point) const {
    if (form == Form::level) return {globe.unwrapped(point[first] * scale), point[second] * scale};
    const Vector3 p = in_space(point);
    return tilted() ? axes.flat(p) : Point{p.x, p.y};
  }

  /// Where a node of a tilted plane is that began at `start`. It keeps its offset from the plane, which is rounding.
  [[nodiscard]] PLANISH_INLINE Vector3 from_tilted(const Point& at, const double* start) const {
    return in_space(start) + axes.in_space(at - in_plane(start));
  }
  /// A node in no cell may be off the globe, and is then left as it is.
  [[nodiscard]] PLANISH_INLINE Point project(const Point& p) const {
    return {p.x, projected() && has_projection(p.y) ? mercator(p.y) : p.y};
  }
  /// The reverse of `project` for a node that began at `start`, whose projection is `origin`.
  [[nodiscard]] PLANISH_INLINE Point unproject(const Point& at, const Point& origin, const Point& start) const {
    if (!projected()) return at;
    return {at.x, at.y == origin.y ? start.y : latitude_of(at.y, start.y)};
  }
};

/// A chart, and the box that holds the mesh before any projection.
struct Extent {
  Chart chart;
  Point low{};
  Point high{};
  bool z_as_field = false;
  double bottom = 0, top = 0;  ///< the heights of a curved surface

  [[nodiscard]] bool agrees_with(const Extent& other) const {
    return chart.first == other.chart.first && chart.second == other.chart.second && chart.scale == other.chart.scale &&
           chart.form == other.chart.form && same(low, other.low) && same(high, other.high) && bottom == other.bottom &&
           top == other.top;
  }
};

/// The axis across the mesh, or -1.
inline int axis_across(const Bounds& bounds, bool z_as_field) { return z_as_field ? 2 : bounds.flat_axis(); }
inline Chart chart_across(int axis, bool lonlat) {
  constexpr Vector3 units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const int first = axis == 0 ? 1 : 0, second = axis == 2 ? 1 : 2;
  return {.first = first,
          .second = second,
          .lonlat = lonlat,
          .axes = {units[first], units[second], cross(units[first], units[second])}};
}

template <class Exec>
void check_latitudes(Exec& exec, const MeshView& mesh, Rows<double> points, const std::uint8_t* used, int axis) {
  const Index node = first_where(exec, "latitudes", mesh.node_count,
                                 [=] PLANISH_HD(Index i) { return used[i] != 0 && !is_latitude(points[i][axis]); });
  if (node != none)
    throw MeshError(Code::not_degrees, "the latitude of " + node_name(mesh, node) + " is not between -90 and 90");
}

/// A power of two that brings this distance near 1.
inline double scale_for(double farthest) {
  return farthest > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(farthest), -1000, 1000)) : 1;
}

/// Of a tilted plane with this normal, or else of a curved surface.
inline Extent extent_in_space(const Bounds& bounds, const std::optional<Vector3>& normal) {
  const Chart chart{.scale = scale_for(std::max({bounds.farthest(0), bounds.farthest(1), bounds.farthest(2)})),
                    .form = normal ? Form::tilted : Form::curved,
                    .axes = normal ? Axes::round(*normal) : Axes{}};
  const Vector3 low = chart.in_space(bounds.low), high = chart.in_space(bounds.high);
  if (!normal) return {chart, {low.x, low.y}, {high.x, high.y}, false, low.z, high.z};
  const Point centre = chart.axes.flat(0.5 * (low + high));
  const double radius = length(high - low) / 2;
  return {chart, centre - Point{radius, radius}, centre + Point{radius, radius}};
}

/// Refuses coordinates that are not finite. Nodes in no cell, such as the centre of an arc, may lie anywhere.
/// `topology` is null until there is one; such nodes may then still widen the result.
///
/// `earlier` is the chart of the same mesh at an earlier call. A surface stays one, and a plane keeps its upper side.
template <class Exec>
Extent find_chart(Exec& exec, const MeshView& mesh, const Topology<Exec>* topology, Rows<double> points, bool lonlat,
                  bool z_as_field, const Chart* earlier = nullptr) {
  if (lonlat) earlier = nullptr;  // place_on_globe decides
  Bounds bounds = bounds_of(exec, mesh, points, nullptr);
  // The owner of a ghost tells of it.
  if (bounds.not_finite < (exec.seams != nullptr ? exec.seams->own_nodes : last_index)) {
    throw MeshError(node_name(mesh, bounds.not_finite) + " has a coordinate that is not a finite number");
  }
  bounds = merged(exec.seams, bounds);
  int across = axis_across(bounds, z_as_field);
  if (across < 0 && exec.seams != nullptr)
    throw MeshError("a curved surface or a tilted plane cannot be combined with MPI");
  const bool suits = across >= 0 && (!lonlat || is_latitude(bounds.farthest(chart_across(across, lonlat).second)));
  if (!suits || (topology != nullptr && topology->has_unused_nodes)) {
    const auto used = topology != nullptr ? used_nodes(exec, *topology) : used_nodes(exec, mesh);
    bounds = bounds_of(exec, mesh, points, used.data());
    across = axis_across(bounds, z_as_field);
    if (across < 0 && lonlat) throw MeshError(Code::not_flat, "the mesh is in degrees, but its z is not constant");
    if (across < 0 && (earlier == nullptr || !earlier->curved())) {
      std::optional<Vector3> normal = normal_of_plane(exec, mesh, points, used.data(), bounds);
      if (normal && earlier != nullptr && dot(*normal, earlier->axes.normal) < 0) normal = -1.0 * *normal;
      return extent_in_space(bounds, normal);
    }
    if (lonlat) check_latitudes(exec, mesh, points, used.data(), chart_across(across, lonlat).second);
  }
  if (earlier != nullptr && earlier->curved()) return extent_in_space(bounds, {});
  Chart chart = chart_across(across, lonlat);
  if (earlier != nullptr && dot(chart.axes.normal, earlier->axes.normal) < 0 && earlier->tilted())
    return extent_in_space(bounds, -1.0 * chart.axes.normal);
  if (!lonlat) chart.scale = scale_for(std::max(bounds.farthest(chart.first), bounds.farthest(chart.second)));
  return {chart, chart.in_plane(bounds.low), chart.in_plane(bounds.high), z_as_field};
}

}  // namespace planish::detail
