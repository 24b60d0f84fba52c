// Method::optimize: an over-relaxed Newton step on the patch's energy, halved until the energy falls.
#pragma once

#include "smoothing/move/steps/step.hpp"

namespace planish::detail {

template <class P>
class StepOf<Method::optimize, P> : public StepBase<P> {
 public:
  using R = typename P::Number;
  using Mask = MaskOf<R>;
  static constexpr bool costs_nothing = true;

  PLANISH_INLINE StepOf(const P& gathered, const Pass& asked)
      : StepBase<P>(gathered, asked), level_(asked.lift.level), factor_(asked.relaxation) {}

  template <class O>
  PLANISH_INLINE PatchScore<R> begin(const O& objective, Mask& open) {
    const Lift& lift = this->pass.lift;
    if (lift.headroom > 0) level_ = lesser(level_, R(lift.headroom) / evaluate_at_rest(objective).worst);
    PatchScore<R> start = evaluate<true>(objective, objective.template at_rest<true>(), empty_score());
    const Vec2<R> step = solve(start.energy);
    const R gain = R(-0.5) * dot(start.energy.slope, step);
    open = both(open, both(R(this->pass.least_gain) * start.energy.value < gain, gain < R(infinity)));
    step_ = LaneVectors<R>(step);
    return start;
  }

  /// A step that fails at 1/32 of its length is against a guard, and its node does better to wait for its neighbours.
  static PLANISH_INLINE int attempts() { return 6; }
  [[nodiscard]] PLANISH_INLINE Point offset(int l, int /*attempt*/) const {
    return factor_ * this->patch.centre(l).frame.outward(step_.get(l));
  }

  [[nodiscard]] PLANISH_INLINE PatchScore<R> empty_score() const { return {this->pass.lift, level_}; }
  static PLANISH_INLINE R cost(const PatchScore<R>& score) { return score.energy.value; }
  /// Steps that would gain too little are never tried.
  static PLANISH_INLINE Mask matters(const Vec2<R>& /*way*/, const R& /*cost*/, const R& /*best*/) {
    return Mask(true);
  }

  PLANISH_INLINE Mask advance(int attempt, const Mask& open, const Mask& taken) {
    factor_ /= 2;
    return StepBase<P>::advance(attempt, open, taken);
  }

 private:
  /// The minimum of the quadratic model: in the plane, or along the heading of a node that has one.
  [[nodiscard]] PLANISH_INLINE Vec2<R> solve(const Term<R>& energy) const {
    const R unit = R(1.0) / trace(energy.curvature);  // keeps the determinant in range
    const Sym2<R> h = unit * energy.curvature;
    const Vec2<R> g = unit * energy.slope;
    Vec2<R> step = (R(-1.0) / determinant(h)) * (adjugate(h) * g);
    if constexpr (P::simple) {
      return step;
    } else {
      LaneVectors<R> headings;
      for (int l = 0; l < P::lanes; ++l) {
        const auto c = this->patch.centre(l);
        headings.set(l, c.frame.inward(c.place.heading));
      }
      const Vec2<R> t = headings.whole();
      const Mask on_curve = R(0.0) < dot(t, t);
      return any(on_curve) ? pick_vec<R>(on_curve, (-dot(g, t) / length2(h, t)) * t, step) : step;
    }
  }

  R level_;
  double factor_;
  LaneVectors<R> step_;
};

}  // namespace planish::detail
