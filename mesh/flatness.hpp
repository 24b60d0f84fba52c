// Tells a tilted plane from a curved surface.
#pragma once

#include <optional>

#include <algorithm>

#include "mesh/bounds.hpp"
#include "mesh/space.hpp"

namespace planish::detail {

/// A plane's thickness over its width: what six decimal digits leave, as seen from a plane through three of its nodes.
inline constexpr double tilted_slack = 1e-5;
/// A tilt that is not this many times the thickness is only the roughness of a level mesh.
inline constexpr double least_tilt = 100;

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

/// The unit normal of the plane that the nodes flagged in `used` lie in, if there is one. `bounds` are theirs.
template <class Exec>
std::optional<Vector3> normal_of_plane(Exec& exec, const MeshView& mesh, Rows<double> points, const std::uint8_t* used,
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
  if (thickness > std::min(tilted_slack, thinnest / widest / least_tilt) * length(normal)) return {};
  // Nodes on one line lie in any plane through it.
  return dot(normal, normal) > 0 ? unit(normal) : Axes::round(unit(along)).first;
}

}  // namespace planish::detail
