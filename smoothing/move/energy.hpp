// The energy that a node minimises: 1 / q summed over its cells, and while lifting, a steep term for the worst.
#pragma once

#include "smoothing/move/lanes.hpp"
#include "smoothing/move/pass.hpp"

namespace planish::detail {

/// A function of the node's position, to second order. The curvature is never indefinite.
template <class R>
struct Term {
  R value;
  Vec2<R> slope;
  Sym2<R> curvature;

  static PLANISH_INLINE Term constant(const R& value) { return {value, {R(0.0), R(0.0)}, {R(0.0), R(0.0), R(0.0)}}; }

  friend PLANISH_INLINE Term operator+(const Term& a, const Term& b) {
    return {a.value + b.value, a.slope + b.slope, a.curvature + b.curvature};
  }
  /// The chain rule, for a function f with these derivatives at `value`.
  [[nodiscard]] PLANISH_INLINE Term through(const R& f, const R& first, const R& second) const {
    return {f, first * slope, plus_outer(first * curvature, second, slope)};
  }
};

/// The sums over a node's cells. Callers that want no derivatives leave them unread, and the compiler drops them.
template <class R>
class PatchScore {
 public:
  using Mask = MaskOf<R>;

  Term<R> energy = Term<R>::constant(R(0.0));
  R worst = R(0.0);     ///< the greatest 1 / q; infinite if a cell is inverted
  R affected = R(0.0);  ///< the same in the reported measure, without the corners that the node cannot change

  /// With no lifting.
  PLANISH_INLINE PatchScore() : PatchScore(Lift{}, R(0.0)) {}
  /// `level` is the node's own, and counts only if `lift` is on.
  PLANISH_INLINE PatchScore(const Lift& lift, const R& level)
      : scale_(lift.on ? R(1.0) / (R(static_cast<float>(1 << lift.squarings)) * level) : level),
        lifts_(lift.on),
        squarings_(lift.squarings),
        cutoff_(lift.cutoff),
        quad_level_(lift.quad_level),
        level_(level) {}

  PLANISH_INLINE void add(const Mask& live, const Term<R>& term) {
    const Term<R> sum = energy + term;
    energy = {pick(live, sum.value, energy.value),
              pick_vec<R>(live, sum.slope, energy.slope),
              {pick(live, sum.curvature.xx, energy.curvature.xx), pick(live, sum.curvature.xy, energy.curvature.xy),
               pick(live, sum.curvature.yy, energy.curvature.yy)}};
  }

  PLANISH_INLINE void watch(const Mask& live, const R& badness) {
    affected = pick(live, greater(badness, affected), affected);
  }

  PLANISH_INLINE void add_triangle(const Mask& live, const Term<R>& u) {
    worst = pick(live, greater(u.value, worst), worst);
    if (!lifts_) return add(live, u);
    const R q = inverse(u.value);
    const Scalars a = tempered(u.value, q);
    const Scalars b = lifted(level_, u.value, q);
    add(live, u.through(a.value + b.value, a.first + b.first, b.second));
  }

  /// A quad is as good as its worst corner; the 8-norm of the four stands in for that, smoothly.
  PLANISH_INLINE void add_quad(const Mask& live, const Term<R> (&u)[4]) {
    const R top = greater(greater(u[0].value, u[1].value), greater(u[2].value, u[3].value));
    worst = pick(live, greater(top, worst), worst);
    Norm norm{top, inverse(top)};
    PLANISH_UNROLL
    for (const Term<R>& corner : u) add_to_norm(live, corner, quad_level(), norm);
    add_norm(live, norm);
  }

  /// The 8-norm of a cell's corners while they are being added.
  struct Norm {
    R scale, unit;  ///< about the greatest of them, lest a float overflow, and its inverse
    Term<R> sum = Term<R>::constant(R(0.0));
  };

  [[nodiscard]] PLANISH_INLINE R triangle_level() const { return level_; }
  [[nodiscard]] PLANISH_INLINE R quad_level() const { return lesser(level_, R(quad_level_)); }

  /// Leaves `worst` to the caller. Where a cell has more samples than corners, each has a `weight` under 1.
  PLANISH_INLINE void add_to_norm(const Mask& live, const Term<R>& corner, const R& level, Norm& norm,
                                  double weight = 1) {
    const R z = corner.value * norm.unit;
    const R z2 = z * z;
    const R z6 = scaled(z2 * z2 * z2, weight);
    norm.sum = norm.sum + corner.through(z6 * z2, z6 * z, R(7.0) * z6 * norm.unit);  // derivatives lack 8 / scale
    if (!lifts_) return;
    const Scalars f = lifted(level, corner.value, inverse(corner.value));
    add(live, corner.through(f.value, f.first, f.second));
  }

  PLANISH_INLINE void add_norm(const Mask& live, const Norm& corners) {
    const R norm = root(root(root(corners.sum.value)));
    const R share = inverse(corners.sum.value);
    const R first = norm * share;
    const Term<R> cell = corners.sum.through(corners.scale * norm, first, R(-7.0) * first * share * corners.unit);
    if (!lifts_) return add(live, cell);
    const Scalars f = tempered(cell.value, inverse(cell.value));
    add(live, cell.through(f.value, f.first, f.second));
  }

 private:
  /// A function of u = 1 / q, with its derivatives.
  struct Scalars {
    R value, first, second;
  };

  /// While the steep term guards the worst cells, most of u gives way to 2 - q, which is the mean itself. The second
  /// derivative is negative, and is left out.
  static PLANISH_INLINE Scalars tempered(const R& u, const R& q) {
    constexpr double kept = 0.2;  // enough of u to keep the curvature positive, and a barrier against inversion
    constexpr double given = 1 - kept;
    return {mad(R(kept), u, mad(R(-given), q, R(2 * given))), mad(R(given) * q, q, R(kept)), R(0.0)};
  }

  [[nodiscard]] PLANISH_INLINE Scalars lifted(const R& level, const R& u, const R& q) const {
    R power = greater(level * u, R(cutoff_));
    PLANISH_UNROLL
    for (int i = 0; i < Lift::most_squarings; i += 2) {
      if (i == 0 || i < squarings_) power = (power * power) * (power * power);
    }
    const R value = power * scale_;
    const R p = R(static_cast<float>(1 << squarings_));
    const R first = p * value * q;
    return {value, first, (p - R(1.0)) * first * q};
  }

  R scale_;
  bool lifts_;
  int squarings_;
  float cutoff_;
  float quad_level_;
  R level_;
};

}  // namespace planish::detail
