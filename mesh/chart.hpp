// The plane that the mesh lies in, and the coordinates in which we work on it.
#pragma once

#include <algorithm>
#include <cmath>

#include "mesh/arguments.hpp"
#include "mesh/caller.hpp"
#include "mesh/mercator.hpp"
#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"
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
  [[nodiscard]] PLANISH_INLINE Point project(const Point& p) const { return {p.x, lonlat ? mercator(p.y) : p.y}; }
  /// The reverse of `project` for a node that began at `start`, whose projection is `origin`.
  [[nodiscard]] PLANISH_INLINE Point unproject(const Point& at, const Point& origin, const Point& start) const {
    if (!lonlat) return at;
    return {at.x, at.y == origin.y ? start.y : latitude_of(at.y, start.y)};
  }
};

struct Bounds {
  double low[3] = {infinity, infinity, infinity};
  double high[3] = {-infinity, -infinity, -infinity};
  Index not_finite = last_index;

  PLANISH_INLINE void merge(const Bounds& other) {
    for (int k = 0; k < 3; ++k) {
      low[k] = lesser(low[k], other.low[k]);
      high[k] = greater(high[k], other.high[k]);
    }
    not_finite = lesser(not_finite, other.not_finite);
  }
  [[nodiscard]] double extent(int axis) const { return high[axis] / 2 - low[axis] / 2; }
  [[nodiscard]] double farthest(int axis) const { return std::max(-low[axis], high[axis]); }

  /// The axis across the mesh, or -1. The slack is a few roundings of a single-precision file.
  [[nodiscard]] int flat_axis() const {
    int thinnest = 2;
    for (const int axis : {1, 0}) thinnest = extent(axis) < extent(thinnest) ? axis : thinnest;
    return extent(thinnest) <= 1e-6 * std::max({extent(0), extent(1), extent(2)}) ? thinnest : -1;
  }
};

/// Over all nodes, or over those flagged in `only`.
template <class Exec>
Bounds bounds_of(Exec& exec, const MeshView& mesh, Rows<double> points, const std::uint8_t* only) {
  const int dimension = mesh.dimension;
  return exec.reduce("bounds", mesh.node_count, Bounds{}, [=] PLANISH_HD(Index node, Bounds & bounds) {
    if (only != nullptr && only[node] == 0) return;
    const double* p = points[node];
    const double z = dimension == 3 ? p[2] : 0.0;
    const bool sound = finite(p[0]) && finite(p[1]) && finite(z);
    bounds.merge({{p[0], p[1], z}, {p[0], p[1], z}, sound ? last_index : node});
  });
}

/// Flags the nodes that the caller's cells use.
template <class Exec>
Buffer<Exec, std::uint8_t> used_nodes(Exec& exec, const MeshView& mesh) {
  const BorrowedIntegers<Exec> connectivity(exec, mesh.connectivity);
  auto flags = exec.template zeros<std::uint8_t>(mesh.node_count);
  const auto nodes = static_cast<std::int64_t>(mesh.node_count);
  const IntegerView node_at = connectivity.view();
  std::uint8_t* used = flags.data();
  exec.for_each("used nodes", mesh.connectivity.size(), [=] PLANISH_HD(Index i) {
    if (node_at[i] >= 0 && node_at[i] < nodes) atomic_store(used + node_at[i], 1);
  });
  return flags;
}

/// The same from a topology, for when the caller's cells may be gone.
template <class Exec>
Buffer<Exec, std::uint8_t> used_nodes(Exec& exec, const Topology<Exec>& topology) {
  auto flags = exec.template allocate<std::uint8_t>(topology.node_count);
  const Slot* begin = topology.begin.data();
  const Index* ids = topology.ids.data();
  std::uint8_t* used = flags.data();
  exec.for_each("used nodes", topology.node_count,
                [=] PLANISH_HD(Index node) { used[ids[node]] = begin[node + 1] > begin[node] ? 1 : 0; });
  return flags;
}

template <class Exec>
MeshError curved_surface_error(Exec& exec, const MeshView& mesh, Rows<double> points, const Bounds& bounds) {
  const double top = bounds.high[2];
  const Index node =
      first_where(exec, "highest", mesh.node_count, [=] PLANISH_HD(Index i) { return points[i][2] == top; });
  return MeshError(Code::not_flat,
                   "the mesh is a curved or tilted surface, not a plane parallel to xy, xz or yz (z is highest at " +
                       node_name(mesh, node) + ")");
}

template <class Exec>
void check_latitudes(Exec& exec, const MeshView& mesh, Rows<double> points, int axis) {
  const Index node = first_where(exec, "latitudes", mesh.node_count,
                                 [=] PLANISH_HD(Index i) { return !(magnitude(points[i][axis]) < 90); });
  if (node != none)
    throw MeshError(Code::not_degrees, "the latitude of " + node_name(mesh, node) + " is not between -90 and 90");
}

template <class Exec>
void check_longitudes(Exec& exec, const MeshView& mesh, const CellTable& cells, const Point* points) {
  const Index cell = first_where(exec, "longitudes", cells.count, [=] PLANISH_HD(Index i) {
    double widest = 0;
    for (const Point& edge : cells.outline(i, points).edge) widest = greater(widest, magnitude(edge.x));
    return widest > 180;
  });
  if (cell == none) return;
  throw MeshError(Code::date_line,
                  "the longitudes of " + cell_name(mesh, cell) +
                      " jump by more than 180 degrees; make them continuous, such as 0 to 360 across the date line");
}

/// A chart, and the box that holds the mesh before any projection.
struct Extent {
  Chart chart;
  Point low{};
  Point high{};
};

/// Refuses coordinates that are not finite, and meshes that are not flat. `topology` is null until there is one.
template <class Exec>
Extent find_chart(Exec& exec, const MeshView& mesh, const Topology<Exec>* topology, Rows<double> points, bool lonlat,
                  bool z_as_field) {
  Bounds bounds = bounds_of(exec, mesh, points, nullptr);
  if (bounds.not_finite != last_index) {
    throw MeshError(node_name(mesh, bounds.not_finite) + " has a coordinate that is not a finite number");
  }
  if (!z_as_field && bounds.flat_axis() < 0) {
    // Stray points, such as the centre of an arc, may lie off the plane.
    const auto used = topology != nullptr ? used_nodes(exec, *topology) : used_nodes(exec, mesh);
    bounds = bounds_of(exec, mesh, points, used.data());
  }
  const int across = z_as_field ? 2 : bounds.flat_axis();
  if (across < 0) throw curved_surface_error(exec, mesh, points, bounds);

  Chart chart{.first = across == 0 ? 1 : 0, .second = across == 2 ? 1 : 2, .lonlat = lonlat};
  const double farthest = std::max(bounds.farthest(chart.first), bounds.farthest(chart.second));
  if (lonlat) {
    check_latitudes(exec, mesh, points, chart.second);
  } else if (farthest > 0) {
    chart.scale = std::ldexp(1.0, -std::clamp(std::ilogb(farthest), -1000, 1000));
  }
  return {chart, chart.in_plane(bounds.low), chart.in_plane(bounds.high)};
}

}  // namespace planish::detail
