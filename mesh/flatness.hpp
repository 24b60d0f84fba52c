// Tells a tilted plane from a curved surface, for the error that refuses either.
#pragma once

#include <algorithm>

#include "mesh/bounds.hpp"
#include "planish/error.hpp"

namespace planish::detail {

/// A plane's thickness over its width: what six decimal digits leave, as seen from a plane through three of its nodes.
inline constexpr double tilted_slack = 1e-5;
/// A tilt that is not this many times the thickness is only the roughness of a level mesh.
inline constexpr double least_tilt = 100;

struct Vector3 {
  double x, y, z;

  friend PLANISH_INLINE double dot(const Vector3& a, const Vector3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend PLANISH_INLINE Vector3 cross(const Vector3& a, const Vector3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

/// The used nodes, seen from one of them in units of the mesh's width. The others are all at that one.
struct Offsets {
  Rows<double> points;
  const std::uint8_t* used;
  Index origin;
  double half_width;

  PLANISH_INLINE Vector3 operator()(Index node) const {
    const double* p = points[used[node] != 0 ? node : origin];
    const double* o = points[origin];
    return {(p[0] / 2 - o[0] / 2) / half_width, (p[1] / 2 - o[1] / 2) / half_width, (p[2] / 2 - o[2] / 2) / half_width};
  }
};

/// The offset of the node farthest from the origin, or from the line through it along `line` if that is not zero.
template <class Exec>
Vector3 farthest_offset(Exec& exec, Index nodes, const Offsets& offsets, const Vector3& line) {
  const Index node = exec.reduce("farthest node", nodes, LeastAt{},
                                 [=] PLANISH_HD(Index i, LeastAt & found) {
                                   const Vector3 away = dot(line, line) > 0 ? cross(line, offsets(i)) : offsets(i);
                                   found.add(-dot(away, away), i);
                                 })
                         .index;
  const auto result = exec.template allocate<Vector3>(1);
  Vector3* offset = result.data();
  exec.for_each("offset", 1, [=] PLANISH_HD(Index /*only*/) { *offset = offsets(node); });
  return exec.read(offset);
}

/// `bounds` are those of the nodes flagged in `used`.
template <class Exec>
MeshError not_flat_error(Exec& exec, const MeshView& mesh, Rows<double> points, const std::uint8_t* used,
                         const Bounds& bounds) {
  const auto nodes = static_cast<Index>(mesh.node_count);
  const double top = bounds.high[2];
  const Index highest =
      first_where(exec, "highest", nodes, [=] PLANISH_HD(Index i) { return used[i] != 0 && points[i][2] == top; });
  const auto [thinnest, widest] = std::minmax({bounds.extent(0), bounds.extent(1), bounds.extent(2)});
  const Offsets offsets{points, used, highest, widest};
  const Vector3 along = farthest_offset(exec, nodes, offsets, {});
  const Vector3 normal = cross(along, farthest_offset(exec, nodes, offsets, along));
  const double thickness =
      greatest_magnitude(exec, "thickness", nodes, [=] PLANISH_HD(Index i) { return dot(normal, offsets(i)); });
  if (thickness <= std::min(tilted_slack, thinnest / widest / least_tilt) * root(dot(normal, normal))) {
    return {Code::not_flat,
            "the mesh is a tilted plane, and its cells have other shapes when projected on xy; rotate it into a plane "
            "parallel to xy, xz or yz"};
  }
  return {Code::not_flat,
          "the mesh is a curved surface, not a plane (z is highest at " + node_name(mesh, highest) + ")"};
}

}  // namespace planish::detail
