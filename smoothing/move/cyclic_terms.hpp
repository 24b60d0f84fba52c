// How far a cell is from cyclic with its centre inside, as a function of the moving node. The link between the centres
// of two such cells crosses their edge at a right angle, so a node need score only its own cells.
#pragma once

#include <type_traits>

#include "mesh/quality.hpp"
#include "smoothing/move/dual.hpp"
#include "smoothing/move/energy.hpp"

namespace planish::detail {

namespace cyclic {
// Weights are against 1 for a miss of the circle.

/// A triangle's angles should be under 84 degrees. Two right triangles share their centre, and so have no link.
inline constexpr double least_cotangent = 0.1;
/// Of a quad's right angles. Without it, a sheared grid is made cyclic by a zigzag of trapezoids.
inline constexpr double right_angle_weight = 0.25;
/// Of an edge's first length. At a fifth of this, the shortest edge of a grid loses up to 40%.
inline constexpr double length_weight = 0.05;
/// An edge that has shrunk below this share is pushed back, for the time step's sake. At 0.8, sheared grids and halved
/// squares stay far from orthogonal.
inline constexpr double short_share = 0.55;
/// Within this factor of the worst quality, a corner is pushed back. A step then slides along that floor, where it
/// would stick to it.
inline constexpr double floor_room = 1.1;
inline constexpr double floor_weight = 4;
}  // namespace cyclic

/// Adds the Gauss-Newton terms of misses to a score. T is R, or its Dual.
template <class R, class T>
class CyclicTerms {
 public:
  using Mask = MaskOf<R>;

  PLANISH_INLINE CyclicTerms(const Mask& live, const Pass& pass, PatchScore<R>& score)
      : live_(live),
        knee_(pass.orthogonalising.knee),
        near_floor_(lesser(cyclic::floor_room * pass.in_double.floor, (1 + pass.in_double.floor) / 2)),
        score_(score) {}

  /// Grows as the square of the miss up to the knee, and then as its size, as the edges' mean |cos| does. The curvature
  /// is that of the parabola that touches it.
  PLANISH_INLINE void add_miss(const Mask& counts, const T& miss, double weight, double knee) const {
    const R x = number(miss);
    const R size = root(mad(x, x, R(knee * knee)));
    const R stiffness = R(weight) * inverse(size);
    score_.add(both(live_, counts), term(miss).through(R(weight) * (size - R(knee)), stiffness * x, stiffness));
  }

  PLANISH_INLINE void add_square(const Mask& counts, const T& miss, double weight) const {
    const R x = number(miss);
    score_.add(both(live_, counts), term(miss).through(R(weight) * x * x, R(2 * weight) * x, R(2 * weight)));
  }

  /// Corners go anticlockwise, here and below.
  PLANISH_INLINE void add_triangle(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c) const {
    const T per_area = inverse(cross(b - a, c - a));
    const T bluntest = per_area * lesser(dot(b - a, c - a), lesser(dot(c - b, a - b), dot(a - c, b - c)));
    add_miss(number(bluntest) < R(cyclic::least_cotangent), T(cyclic::least_cotangent) - bluntest, 1,
             cyclic::least_cotangent);
  }

  /// Four corners lie on a circle if opposite angles add up alike. For a parallelogram, the miss is its edges' tangent.
  PLANISH_INLINE void add_circle(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c, const Vec2<T>& d,
                                 bool quad) const {
    const T corners[4] = {cotangent(a, b, d), cotangent(b, c, a), cotangent(c, d, b), cotangent(d, a, c)};
    add_miss(live_, scaled((corners[0] + corners[2]) - (corners[1] + corners[3]), 0.25), 1, knee_);
    if (!quad) return;
    PLANISH_UNROLL
    for (const T& corner : corners) add_square(live_, corner, cyclic::right_angle_weight);
  }

  /// The centre is behind the side from a to b if the other corners, of which c and d are beside it, see it under an
  /// acute angle. An oblong needs no more.
  PLANISH_INLINE void add_side(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c, const Vec2<T>& d) const {
    const T seen = dot(a - c, b - c) + dot(a - d, b - d);
    const Mask outside = both(live_, number(seen) < R(0.0));
    if (any(outside))
      add_miss(outside, seen * inverse(cross(a - c, b - c) + cross(a - d, b - d)), 1, cyclic::least_cotangent);
  }

  [[nodiscard]] PLANISH_INLINE Mask is_near_floor(const R& badness) const {
    return both(live_, R(1.0) < R(near_floor_) * badness);
  }

  PLANISH_INLINE void add_corner(int sides, const Vec2<T>& at, const Vec2<T>& next, const Vec2<T>& previous) const {
    const Ratio<T> q = polygon_mean_ratio(regular_corner(sides), next - at, previous - at).ratio();
    const T shortfall = T(1.0) - q.top * inverse(scaled(q.bottom, near_floor_));
    add_miss(R(0.0) < number(shortfall), shortfall, cyclic::floor_weight, cyclic::floor_room - 1);
  }

  /// Holds an edge near its first length, since many grids are orthogonal, and those with collapsed edges among them.
  PLANISH_INLINE void add_length(const Vec2<T>& edge, const Vec2<R>& first) const {
    const T length2 = dot(edge, edge);
    const R growth = number(length2) * inverse(dot(first, first));
    const R shrinkage = inverse(growth);
    const R weight(cyclic::length_weight / 4), per_length2 = inverse(number(length2));
    const Term<R> sum =
        term(length2).through(weight * (growth + shrinkage), weight * (growth - shrinkage) * per_length2,
                              weight * (growth + shrinkage) * per_length2 * per_length2);
    score_.add(live_, sum);
    const Mask is_short = both(live_, growth < R(cyclic::short_share * cyclic::short_share));
    if (!any(is_short)) return;
    const R per_short2 = inverse(R(cyclic::short_share * cyclic::short_share) * dot(first, first));
    add_miss(is_short, T(1.0) - constant(per_short2) * length2, cyclic::floor_weight, cyclic::floor_room - 1);
  }

 private:
  static PLANISH_INLINE R number(const R& x) { return x; }
  static PLANISH_INLINE R number(const Dual<R>& x) { return x.value; }
  static PLANISH_INLINE T constant(const R& x) {
    if constexpr (std::is_same_v<T, R>) {
      return x;
    } else {
      return {x, {R(0.0), R(0.0)}};
    }
  }
  static PLANISH_INLINE Term<R> term(const R& x) { return Term<R>::constant(x); }
  static PLANISH_INLINE Term<R> term(const Dual<R>& x) { return {x.value, x.slope, {R(0.0), R(0.0), R(0.0)}}; }

  static PLANISH_INLINE T cotangent(const Vec2<T>& at, const Vec2<T>& next, const Vec2<T>& previous) {
    return dot(next - at, previous - at) * inverse(cross(next - at, previous - at));
  }

  Mask live_;
  double knee_, near_floor_;
  PatchScore<R>& score_;
};

}  // namespace planish::detail
