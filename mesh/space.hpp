// Vectors in space, and the planes in which a part of a surface is looked at.
#pragma once

#include <type_traits>

#include "mesh/algebra.hpp"

namespace planish::detail {

struct Vector3 {
  double x, y, z;

  friend PLANISH_INLINE Vector3 operator+(const Vector3& a, const Vector3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend PLANISH_INLINE Vector3 operator-(const Vector3& a, const Vector3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend PLANISH_INLINE Vector3 operator*(double s, const Vector3& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend PLANISH_INLINE double dot(const Vector3& a, const Vector3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend PLANISH_INLINE Vector3 cross(const Vector3& a, const Vector3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend PLANISH_INLINE double length(const Vector3& a) { return root(dot(a, a)); }
  friend PLANISH_INLINE bool same(const Vector3& a, const Vector3& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
  /// Zero stays zero.
  friend PLANISH_INLINE Vector3 unit(const Vector3& a) { return dot(a, a) > 0 ? (1 / length(a)) * a : a; }
};

PLANISH_INLINE Point nearest_floats(const Point& p) { return {nearest_float(p.x), nearest_float(p.y)}; }
PLANISH_INLINE Vector3 nearest_floats(const Vector3& p) {
  return {nearest_float(p.x), nearest_float(p.y), nearest_float(p.z)};
}

/// Where the nodes are, in working coordinates.
struct Positions {
  const Point* points = nullptr;
  const double* heights = nullptr;  ///< the third coordinate on a curved surface; null in a plane

  [[nodiscard]] PLANISH_INLINE bool curved() const { return heights != nullptr; }

  PLANISH_INLINE Vector3 operator[](Index node) const {
    const Point p = points[node];
    return {p.x, p.y, curved() ? heights[node] : 0.0};
  }

  /// As a Point or a Vector3, for code that serves both.
  template <class V>
  [[nodiscard]] PLANISH_INLINE V as(Index node) const {
    if constexpr (std::is_same_v<V, Point>) {
      return points[node];
    } else {
      return (*this)[node];
    }
  }

  [[nodiscard]] PLANISH_INLINE Vector3 way(Index from, Index to) const { return (*this)[to] - (*this)[from]; }

  [[nodiscard]] PLANISH_INLINE double distance(Index from, Index to) const {
    return curved() ? length(way(from, to)) : length(points[to] - points[from]);
  }
};

/// Right-handed and orthonormal.
struct Axes {
  Vector3 first{1, 0, 0}, second{0, 1, 0}, normal{0, 0, 1};

  /// Round a unit normal (Duff and others, 2017).
  static PLANISH_INLINE Axes round(const Vector3& n) {
    const double sign = n.z < 0 ? -1 : 1;
    const double a = -1 / (sign + n.z);
    const double b = n.x * n.y * a;
    return {{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
  }

  [[nodiscard]] PLANISH_INLINE Point flat(const Vector3& v) const { return {dot(v, first), dot(v, second)}; }
  [[nodiscard]] PLANISH_INLINE Vector3 local(const Vector3& v) const {
    return {dot(v, first), dot(v, second), dot(v, normal)};
  }
  [[nodiscard]] PLANISH_INLINE Vector3 in_space(const Point& p) const { return p.x * first + p.y * second; }
};

/// The shadows of nodes on a plane. It stands in for an array of Points.
struct Shadows {
  Positions positions;
  Vector3 origin;
  Axes axes;

  PLANISH_INLINE Point operator[](Index node) const { return axes.flat(positions[node] - origin); }
};

}  // namespace planish::detail
