// A piece of a wall, or a cluster of pieces, and how it carries the points round it along.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

/// A shift that is linear in the position.
struct Gradient {
  Point per_x, per_y;

  /// This shift for each step in this direction, which is a unit vector.
  static PLANISH_INLINE Gradient along(const Point& direction, const Point& shift) {
    return {direction.x * shift, direction.y * shift};
  }
  friend PLANISH_INLINE Gradient operator+(const Gradient& a, const Gradient& b) {
    return {a.per_x + b.per_x, a.per_y + b.per_y};
  }
  friend PLANISH_INLINE Gradient operator*(double s, const Gradient& a) { return {s * a.per_x, s * a.per_y}; }
  PLANISH_INLINE Point operator*(const Point& offset) const { return offset.x * per_x + offset.y * per_y; }
};

/// How a wall's motion counts at a distance r: by its length times 1 / r² + depth / r³.
struct WallWeight {
  double far;   ///< the first term, which spreads the strain evenly from wall to wall
  double near;  ///< the second, under which a wall carries the mesh rigidly to about that depth

  static PLANISH_INLINE WallWeight from_afar(double size, double distance2, double depth) {
    const double per_distance = 1 / root(distance2);
    const double far = size * per_distance * per_distance;
    return {far, far * depth * per_distance};
  }

  /// Summed along an edge whose ends are at `a` and `b` from the point: exactly for the near term, however thin the
  /// cells at the edge are.
  static PLANISH_INLINE WallWeight from_nearby(double size, const Point& a, const Point& b, double depth) {
    constexpr double touching = 1e-120;  // keeps the weight finite on the edge itself
    const double to_a = length(a);
    const double to_b = length(b);
    const double product = to_a * to_b;
    // product + a . b, without its cancellation beside the edge
    const double gap = dot(a, b) < 0 ? cross(a, b) * cross(a, b) / (product - dot(a, b)) : product + dot(a, b);
    const double nearness = 1 / (product * gap + touching);
    return {size * root(2 * nearness), size * depth * (to_a + to_b) * nearness};
  }
};

/// The depth to which walls carry the mesh rigidly, where the room between them grows by this share. It shrinks with
/// the room, lest it leave none for the other cells.
PLANISH_INLINE double squeezed_depth(double depth, double growth) { return depth * (1 + lesser(growth, 0.0)); }

/// Positions are those at rest.
struct WallPiece {
  Point centre;
  double radius;   ///< of a circle round the centre that holds it all
  double size;     ///< its length; 0 for a piece that only fills the tree
  Point shift;     ///< of the centre
  Gradient turn;   ///< which also stretches the wall, but keeps distances from it
  Gradient swell;  ///< changes those too, under the far term

  /// `swelling` is by how much the room in front of the edge grows, as a share.
  static PLANISH_INLINE WallPiece of_edge(const Point& from, const Point& to, const Point& new_from,
                                          const Point& new_to, double swelling) {
    const Point edge = to - from;
    const Point new_edge = new_to - new_from;
    const Point tangent = (1 / length(edge)) * edge;
    const Point new_tangent = length(new_edge) > 0 ? (1 / length(new_edge)) * new_edge : tangent;
    return {0.5 * (from + to),
            length(edge) / 2,
            length(edge),
            0.5 * ((new_from - from) + (new_to - to)),
            Gradient::along(tangent, (1 / length(edge)) * (new_edge - edge)) +
                Gradient::along(turned(tangent), turned(new_tangent - tangent)),
            Gradient::along(turned(tangent), swelling * turned(new_tangent))};
  }

  /// A lone point cannot tell a turn.
  static PLANISH_INLINE WallPiece of_point(const Point& at, const Point& new_at, double size) {
    return {at, 0, size, new_at - at, {}, {}};
  }

  /// The mean of two motions, by length. If they are of one rigid body, so is the result.
  static PLANISH_INLINE WallPiece of_both(const WallPiece& a, const WallPiece& b) {
    if (b.size == 0) return a;
    const double of_a = a.size / (a.size + b.size);
    const double of_b = b.size / (a.size + b.size);
    const Point middle = a.centre + of_b * (b.centre - a.centre);
    const Point from_a = middle - a.centre;
    const Point from_b = middle - b.centre;
    return {middle,
            greater(length(from_a) + a.radius, length(from_b) + b.radius),
            a.size + b.size,
            of_a * (a.shift + a.turn * from_a) + of_b * (b.shift + b.turn * from_b),
            of_a * a.turn + of_b * b.turn,
            of_a * a.swell + of_b * b.swell};
  }

  /// The shift of the point at this offset from the centre, times the whole weight.
  [[nodiscard]] PLANISH_INLINE Point pull(const Point& offset, const WallWeight& weight) const {
    return (weight.far + weight.near) * (shift + turn * offset) + weight.far * (swell * offset);
  }
};

}  // namespace planish::detail
