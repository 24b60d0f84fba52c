// 1 / q of one cell as a function of the moving node, in each measure.
#pragma once

#include <type_traits>

#include "mesh/quality.hpp"
#include "smoothing/move/dual.hpp"
#include "smoothing/move/energy.hpp"
#include "smoothing/move/patch.hpp"

namespace planish::detail {

/// 1 / q, or infinity for a cell that is inverted, or too flat for its number type, or not a number.
template <class R>
PLANISH_INLINE R badness(const R& top, const R& inverse_quality) {
  return pick(R(sizeof(typename Lanes<R>::Scalar) == sizeof(float) ? 1e-30 : 0.0) < top, inverse_quality, R(infinity));
}

/// While untangling, the area A becomes (A + sqrt(A^2 + e^2)) / 2, which is positive (Escobar and others, 2003).
template <class R>
struct Softening {
  bool on = false;
  R width = R(0.0);  ///< e
  R mean_area = R(1.0);
  R evenness = R(0.0);  ///< the weight of (A - mean_area)^2, which keeps cells from shrinking to a point
};

template <class R>
PLANISH_INLINE Sym2<R> as_tensor(Euclid /*metric*/, const R& factor) {
  return {factor, R(0.0), factor};
}
template <class R>
PLANISH_INLINE Sym2<R> as_tensor(const Sym2<R>& metric, const R& factor) {
  return factor * metric;
}

/// The inverse mean ratio: a sum of squared lengths over a multiple of the area of the triangle whose other corners
/// lie at `a` and `b` from the node. A quadratic over a linear function, so convex.
///
/// `legs` is the sum of the `moving` edges that start at the node and count in `lengths2`, each times the metric.
template <class R, class Metric>
PLANISH_INLINE Term<R> inverse_mean_ratio(double factor, const Vec2<R>& a, const Vec2<R>& b, const R& lengths2,
                                          const Vec2<R>& legs, int moving, const Metric& metric,
                                          const Softening<R>& softening) {
  const R true_area = cross(a, b);
  const Vec2<R> normal = turned(b - a);
  R area = true_area;
  Vec2<R> area_slope = normal;
  if (softening.on) {
    const R e2 = softening.width * softening.width;
    const R hypotenuse = root(area * area + e2);
    const R sum = hypotenuse + magnitude(area);
    area = R(0.5) * pick(area < R(0.0), e2 / sum, sum);  // the same value, without cancellation
    area_slope = (area / hypotenuse) * area_slope;
  }
  const R per_area = inverse(area);
  const R weight = R(1 / factor) * per_area;
  const R u = lengths2 * weight;
  const Vec2<R> shrinkage = -per_area * area_slope;
  const Vec2<R> slope = mad(R(-2.0) * weight, legs, u * shrinkage);
  const Sym2<R> curvature = plus_outer_sum(as_tensor(metric, R(2.0 * moving) * weight), slope, shrinkage);
  if (!softening.on) return {badness(area, u), slope, curvature};
  const R excess = true_area - softening.mean_area;
  const R stiffness = R(2.0) * softening.evenness;
  return {badness(area, u + softening.evenness * excess * excess), slope + (stiffness * excess) * normal,
          curvature + stiffness * outer(normal)};
}

template <class R, class Metric>
PLANISH_INLINE Term<R> triangle_shape(const Sector<R>& s, const Vec2<R>& at, const Metric& m,
                                      const Softening<R>& soft) {
  const Vec2<R> a = s.next.at - at;
  const Vec2<R> b = s.previous.at - at;
  const R lengths2 = length2(m, a) + length2(m, b) + length2(m, s.previous.at - s.next.at);
  return inverse_mean_ratio(triangle_factor, a, b, lengths2, m * (a + b), 2, m, soft);
}

/// The corners at the node, at its next and previous neighbours, and opposite it.
template <class R, class Metric>
PLANISH_INLINE void quad_shape(const Sector<R>& s, const Vec2<R>& at, const Metric& m, const Softening<R>& soft,
                               Term<R> (&u)[4]) {
  const Vec2<R> a = s.next.at - at;
  const Vec2<R> b = s.previous.at - at;
  const Vec2<R> c = s.opposite.at - at;
  const Vec2<R> far_a = s.next.at - s.opposite.at;
  const Vec2<R> far_b = s.previous.at - s.opposite.at;
  const R a2 = length2(m, a);
  const R b2 = length2(m, b);
  const R far_a2 = length2(m, far_a);
  const R far_b2 = length2(m, far_b);
  u[0] = inverse_mean_ratio(corner_factor, a, b, a2 + b2, m * (a + b), 2, m, soft);
  u[1] = inverse_mean_ratio(corner_factor, a, c, a2 + far_a2, m * a, 1, m, soft);
  u[2] = inverse_mean_ratio(corner_factor, c, b, b2 + far_b2, m * b, 1, m, soft);
  u[3] = Term<R>::constant(inverse_mean_ratio(corner_factor, far_b, far_a, far_a2 + far_b2, a, 0, m, soft).value);
}

/// The moving node in its own frame.
template <class R>
struct Trial {
  Vec2<R> at;
  Sym2<R> tensor;    ///< with a metric: the input's, interpolated here,
  Sym2<R> tensor_x;  ///< and its derivatives
  Sym2<R> tensor_y;
};

/// The ingredients of a cell's quality in the metric, as dual numbers if `Slopes`.
template <class R, bool Slopes>
struct MetricCell {
  using Number = std::conditional_t<Slopes, Dual<R>, R>;
  const Trial<R>& trial;
  R share;  ///< of each node in the cell's tensor
  Sym2<R> metric;

  static PLANISH_INLINE Number number(const R& value, const Vec2<R>& slope) {
    if constexpr (Slopes) {
      return {value, slope};
    } else {
      return value;
    }
  }
  /// The gradient, through the node's tensor alone, of `weights` contracted with the cell's.
  [[nodiscard]] PLANISH_INLINE Vec2<R> drift(const Sym2<R>& weights) const {
    return {contract(share * trial.tensor_x, weights), contract(share * trial.tensor_y, weights)};
  }
  [[nodiscard]] PLANISH_INLINE Number far_edge(const Vec2<R>& e) const {
    return number(length2(metric, e), drift(outer(e)));
  }
  [[nodiscard]] PLANISH_INLINE Number leg(const Vec2<R>& e) const {
    const Vec2<R> image = metric * e;
    return number(dot(e, image), mad(R(-2.0), image, drift(outer(e))));
  }
  [[nodiscard]] PLANISH_INLINE Number density2() const { return number(determinant(metric), drift(adjugate(metric))); }
  static PLANISH_INLINE Number area(const Vec2<R>& a, const Vec2<R>& b) { return number(cross(a, b), turned(b - a)); }

  /// The exact curvature is indefinite. This one is exact for an ideal triangle, and grows with the slope.
  [[nodiscard]] PLANISH_INLINE Term<R> term(const Ratio<Number>& q, const Number& corner_area,
                                            const R& stiffness) const {
    const Number u = q.bottom * inverse(q.top);
    if constexpr (Slopes) {
      const Vec2<R> growth = inverse(corner_area.value) * corner_area.slope;
      const Sym2<R> bend = plus_outer(stiffness * metric, R(1.5), growth);
      return {badness(q.top.value, u.value), u.slope, plus_outer(u.value * bend, inverse(u.value), u.slope)};
    } else {
      return Term<R>::constant(badness(q.top, u));
    }
  }
};

template <bool Slopes, class R>
PLANISH_INLINE Term<R> triangle_metric(const Sector<R>& s, const Trial<R>& trial) {
  const R third = R(1.0 / 3);
  const MetricCell<R, Slopes> cell{trial, third, third * (trial.tensor + s.next.tensor + s.previous.tensor)};
  using Number = typename MetricCell<R, Slopes>::Number;
  const Vec2<R> a = s.next.at - trial.at;
  const Vec2<R> b = s.previous.at - trial.at;
  const Number lengths2[3] = {cell.leg(a), cell.far_edge(s.previous.at - s.next.at), cell.leg(b)};
  const Number area = cell.area(a, b);
  const R stiffness = R(2.0) * inverse(length2(cell.metric, a) + length2(cell.metric, b));
  return cell.term(triangle_in_metric(area, lengths2, cell.density2()), area, stiffness);
}

template <bool Slopes, class R>
PLANISH_INLINE void quad_metric(const Sector<R>& s, const Trial<R>& trial, Term<R> (&u)[4]) {
  const R quarter = R(0.25);
  const MetricCell<R, Slopes> cell{trial, quarter,
                                   quarter * (trial.tensor + s.next.tensor + s.opposite.tensor + s.previous.tensor)};
  using Number = typename MetricCell<R, Slopes>::Number;
  const Vec2<R> a = s.next.at - trial.at;
  const Vec2<R> b = s.previous.at - trial.at;
  const Vec2<R> c = s.opposite.at - trial.at;
  const Vec2<R> far_a = s.next.at - s.opposite.at;
  const Vec2<R> far_b = s.previous.at - s.opposite.at;
  const Number lengths2[4] = {cell.leg(a), cell.far_edge(far_a), cell.far_edge(far_b), cell.leg(b)};
  const Number areas[4] = {cell.area(a, b), cell.area(a, c), cell.number(cross(far_b, far_a), {R(0.0), R(0.0)}),
                           cell.area(c, b)};
  Ratio<Number> q[4];
  quad_in_metric(areas, lengths2, cell.density2(), q);
  const R stiffness = R(2.0) * inverse(length2(cell.metric, a) + length2(cell.metric, b));
  PLANISH_UNROLL
  for (int k = 0; k < 4; ++k) u[k] = cell.term(q[k], areas[k], stiffness);
}

}  // namespace planish::detail
