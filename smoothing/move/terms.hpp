// 1 / q of one cell in the mean ratio, as a function of the moving node.
#pragma once

#include "mesh/quality.hpp"
#include "smoothing/move/energy.hpp"
#include "smoothing/move/sector.hpp"

namespace planish::detail {

/// 1 / q, or infinity for a cell that is inverted, or too flat for its number type, or not a number.
template <class R>
PLANISH_INLINE R badness(const R& top, const R& inverse_quality) {
  return pick(R(sizeof(typename Lanes<R>::Scalar) == sizeof(float) ? 1e-30 : 0.0) < top, inverse_quality, R(infinity));
}

/// While untangling, the area A becomes (A + sqrt(A^2 + e^2)) / 2, which is positive (Escobar and others, 2003).
template <class R>
struct Softening {
  static constexpr bool on = true;
  R width = R(0.0);  ///< e
  R mean_area = R(1.0);
  R evenness = R(0.0);  ///< the weight of (A - mean_area)^2, which keeps cells from shrinking to a point
};

struct NoSoftening {
  static constexpr bool on = false;
};

/// The inverse of a mean ratio, which is a quadratic over a linear function of the node's position, so convex.
///
/// A step s of the node adds `base` x s to the cross product, and s . (`moving` s - 2 `legs`) to the squared lengths.
template <class R, class Soft>
PLANISH_INLINE Term<R> inverse_mean_ratio(const MeanRatio<R>& q, const Vec2<R>& base, const Vec2<R>& legs,
                                          const R& moving, [[maybe_unused]] const Soft& softening) {
  const Vec2<R> normal = turned(base);
  R area = q.cross;
  Vec2<R> area_slope = normal;  // NOLINT(performance-unnecessary-copy-initialization): softening changes it
  if constexpr (Soft::on) {
    if (any(R(0.0) < softening.width)) {
      const R e2 = softening.width * softening.width;
      const R hypotenuse = root(area * area + e2);
      const R sum = hypotenuse + magnitude(area);
      area = R(0.5) * pick(area < R(0.0), e2 / sum, sum);  // the same value, without cancellation
      area_slope = (area / hypotenuse) * area_slope;
    }
  }
  const R per_area = inverse(area);
  const R weight = q.inverse_weight(per_area);
  const R u = q.lengths2 * weight;
  const Vec2<R> shrinkage = -per_area * area_slope;
  const Vec2<R> slope = mad(R(-2.0) * weight, legs, u * shrinkage);
  const R stiff = (R(2.0) * moving) * weight;
  const Sym2<R> curvature = plus_outer_sum(Sym2<R>{stiff, R(0.0), stiff}, slope, shrinkage);
  if constexpr (Soft::on) {
    const R excess = q.cross - softening.mean_area;
    const R stiffness = R(2.0) * softening.evenness;
    return {badness(area, u + softening.evenness * excess * excess), slope + (stiffness * excess) * normal,
            curvature + stiffness * outer(normal)};
  } else {
    return {badness(area, u), slope, curvature};
  }
}

template <class R, class Soft>
PLANISH_INLINE Term<R> triangle_shape(const Sector<R>& s, const Vec2<R>& at, const Soft& soft) {
  const Vec2<R> a = s.next.at - at;
  const Vec2<R> b = s.previous.at - at;
  const Vec2<R> base = s.previous.at - s.next.at;
  const MeanRatio<R> q = triangle_mean_ratio(cross(a, b), dot(a, a), dot(b, b), dot(base, base));
  return inverse_mean_ratio(q, b - a, a + b, R(2.0), soft);
}

/// The corners at the node, at its next and previous neighbours, and opposite it.
template <class R, class Soft>
PLANISH_INLINE void quad_shape(const Sector<R>& s, const Vec2<R>& at, const Soft& soft, Term<R> (&u)[4]) {
  const Vec2<R> a = s.next.at - at;
  const Vec2<R> b = s.previous.at - at;
  const Vec2<R> c = s.opposite.at - at;
  const Vec2<R> far_a = s.next.at - s.opposite.at;
  const Vec2<R> far_b = s.previous.at - s.opposite.at;
  const R a2 = dot(a, a);
  const R b2 = dot(b, b);
  const R far_a2 = dot(far_a, far_a);
  const R far_b2 = dot(far_b, far_b);
  u[0] = inverse_mean_ratio(corner_mean_ratio(cross(a, b), a2, b2), b - a, a + b, R(2.0), soft);
  u[1] = inverse_mean_ratio(corner_mean_ratio(cross(a, c), a2, far_a2), c - a, a, R(1.0), soft);
  u[2] = inverse_mean_ratio(corner_mean_ratio(cross(c, b), b2, far_b2), b - c, b, R(1.0), soft);
  u[3] = Term<R>::constant(
      inverse_mean_ratio(corner_mean_ratio(cross(far_b, far_a), far_a2, far_b2), a, a, R(0.0), soft).value);
}

}  // namespace planish::detail
