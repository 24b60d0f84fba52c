// 1 / q of one cell in a metric, as a function of the moving node.
#pragma once

#include <type_traits>

#include "smoothing/move/dual.hpp"
#include "smoothing/move/terms.hpp"

namespace planish::detail {

/// The gradient of a tensor that is linear on a triangle, from two edges and the tensor's change along each.
template <class T>
struct TensorGradient {
  Sym2<T> x, y;

  PLANISH_INLINE TensorGradient(const Vec2<T>& u, const Vec2<T>& v, const Sym2<T>& along_u, const Sym2<T>& along_v) {
    const T area = cross(u, v);
    const T per_area = pick(T(0.0) < magnitude(area), inverse(area), T(0.0));
    x = (v.y * per_area) * along_u - (u.y * per_area) * along_v;
    y = (u.x * per_area) * along_v - (v.x * per_area) * along_u;
  }
};

/// The ingredients of a cell's quality in the metric, as dual numbers if `Slopes`.
template <class R, bool Slopes>
struct MetricCell {
  using Number = Sloped<R, Slopes>;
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
