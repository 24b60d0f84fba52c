// Method::optimize: an over-relaxed Newton step on the patch's energy, halved until the energy falls.
#pragma once

#include <limits>

#include "smoothing/move/steps/step.hpp"

namespace planish::detail {

/// The quadratic model of an energy, scaled so that its determinant is in range.
template <class R>
struct QuadraticModel {
  Sym2<R> curvature;
  Vec2<R> slope;

  explicit PLANISH_INLINE QuadraticModel(const Term<R>& energy) {
    const R unit = R(1.0) / trace(energy.curvature);
    // A flat cell's curvature is all one way but for rounding, which must not decide the determinant's sign.
    const R rounding(4 * epsilon);
    curvature = mad(unit, energy.curvature, Sym2<R>{rounding, R(0.0), rounding});
    slope = unit * energy.slope;
  }

  /// The way to its minimum.
  [[nodiscard]] PLANISH_INLINE Vec2<R> step() const {
    return (R(-1.0) / determinant(curvature)) * (adjugate(curvature) * slope);
  }

  /// The same along one direction.
  [[nodiscard]] PLANISH_INLINE Vec2<R> step(const Vec2<R>& t) const {
    return (-dot(slope, t) / length2(curvature, t)) * t;
  }

 private:
  static constexpr double epsilon = std::numeric_limits<typename Lanes<R>::Scalar>::epsilon();
};

template <class P>
class StepOf<Method::optimize, P> : public StepBase<P> {
 public:
  using R = typename P::Number;
  using Wide = typename P::Wide;
  using Mask = MaskOf<R>;

  PLANISH_INLINE StepOf(const P& gathered, const Pass& asked)
      : StepBase<P>(gathered, asked), level_(asked.lift.level), factor_(asked.relaxation) {
    if (P::simple || gathered.scene().mesh.pulls == nullptr) return;
    // A force goes into the frame as a step comes out of it.
    pull_ = narrow<R>(gathered.frame().outward(gathered.pull()));
  }

  template <class O>
  PLANISH_INLINE PatchScore<R> begin(const O& objective, Mask& open) {
    const Lift& lift = this->pass.lift;
    if (lift.headroom > 0) level_ = lesser(level_, R(lift.headroom) / evaluate_at_rest(objective).worst);
    PatchScore<R> start = evaluate<true>(objective, objective.template at_rest<true>(), empty_score());
    if constexpr (!P::simple) start.energy.slope = start.energy.slope - pull_;
    if (this->pass.probes) {
      record_springs(start, objective.safe_limit(start));
      open = Mask(false);
      return start;
    }
    Vec2<R> step = solve(start.energy);
    const R gain = R(-0.5) * dot(start.energy.slope, step);
    open = both(open, both(R(this->pass.least_gain) * start.energy.value < gain, gain < R(infinity)));
    if (this->pass.friction > 0) apply_friction(gain, step, open);
    flat_ = R(flat_badness) < start.worst;
    step_ = step;
    return start;
  }

  /// A step that fails at 1/32 of its length is against a guard, and its node does better to wait for its neighbours.
  /// But a flat cell pulls so hard that the step knows nothing of the node's other cells, and is far too long.
  static constexpr int usual_attempts = 6;
  static constexpr double flat_badness = 64;
  static PLANISH_INLINE int attempts() { return 16; }
  [[nodiscard]] PLANISH_INLINE Vec2<Wide> offset(int /*attempt*/) const {
    return Wide(factor_) * this->patch.frame().outward(widen(step_));
  }

  [[nodiscard]] PLANISH_INLINE PatchScore<R> empty_score() const { return {this->pass.lift, level_}; }
  [[nodiscard]] PLANISH_INLINE R cost(const PatchScore<R>& score, const Vec2<R>& at) const {
    return P::simple ? score.energy.value : score.energy.value - dot(pull_, at);
  }
  /// Steps that would gain too little are never tried.
  static PLANISH_INLINE Mask matters(const Vec2<R>& /*way*/, const R& /*cost*/, const R& /*best*/) {
    return Mask(true);
  }

  PLANISH_INLINE Mask advance(int attempt, const Mask& open, const Mask& taken) {
    factor_ /= 2;
    return StepBase<P>::advance(attempt, attempt + 1 < usual_attempts ? open : both(open, flat_), taken);
  }

 private:
  /// A node whose slope is under this many times the friction may stop where it lands, so it does not overshoot.
  static constexpr double last_step_slope = 3;

  /// Sums of springs up to this stiffness still fit in a float.
  static constexpr double greatest_stiffness = 1e28;

  PLANISH_INLINE void record_springs(const PatchScore<R>& start, const R& limit) const {
    const Vec2<R> x = narrow<R>(this->patch.frame().inward(Vec2<Wide>{Wide(1.0), Wide(0.0)}));
    const Vec2<R> y = narrow<R>(this->patch.frame().inward(Vec2<Wide>{Wide(0.0), Wide(1.0)}));
    const Term<R>& energy = start.energy;
    const R stiffness = (length2(energy.curvature, x) + length2(energy.curvature, y)) / (R(2.0) * this->patch.sizes());
    const LaneVectors<R> forces({-dot(energy.slope, x), -dot(energy.slope, y)});
    const LaneValues<R> stiffnesses(stiffness);
    const Mask free = both(R(this->pass.room) * start.affected < limit, stiffness < R(greatest_stiffness));
    const WorkingView& mesh = this->patch.scene().mesh;
    Lanes<R>::each(free, [&](int l) {
      const Index node = this->patch.nodes()[l];
      if (!P::simple && mesh.slides(node)) return;
      mesh.springs[node] = {static_cast<float>(forces.x.lane[l]), static_cast<float>(forces.y.lane[l]),
                            static_cast<float>(stiffnesses.lane[l])};
    });
  }

  /// Closes the lanes whose energy does not fall steeply enough along the step, on the scale of their shortest edge.
  PLANISH_INLINE void apply_friction(const R& gain, Vec2<R>& step, Mask& open) const {
    R shortest2(infinity);
    this->patch.for_each_neighbour([&](const Neighbour<R>& other) PLANISH_INLINE_LAMBDA {
      shortest2 = lesser(shortest2, dot(other.at, other.at));
    });
    const R drag(this->pass.friction / 2);  // the gain is half of the slope times the step
    const R needed = drag * drag * dot(step, step);
    const R found = gain * gain * shortest2;
    open = both(open, needed < found);
    step = pick(found < R(last_step_slope * last_step_slope) * needed, R(1 / factor_), R(1.0)) * step;
  }

  /// The minimum of the quadratic model: in the plane, or along the heading of a node that has one.
  [[nodiscard]] PLANISH_INLINE Vec2<R> solve(const Term<R>& energy) const {
    const QuadraticModel<R> model(energy);
    Vec2<R> step = model.step();
    if constexpr (P::simple) {
      return step;
    } else {
      const Vec2<R> t = narrow<R>(this->patch.frame().inward(
          vector_by_lane<Wide>([&](int l) PLANISH_INLINE_LAMBDA { return this->patch.track(l).heading; })));
      const Mask on_curve = R(0.0) < dot(t, t);
      return any(on_curve) ? pick_vec<R>(on_curve, model.step(t), step) : step;
    }
  }

  Vec2<R> pull_{R(0.0), R(0.0)};
  R level_;
  Mask flat_{false};
  double factor_;
  Vec2<R> step_;
};

}  // namespace planish::detail
