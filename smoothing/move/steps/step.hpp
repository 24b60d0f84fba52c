// A step proposes offsets for a node, one attempt after another, and says which result is better.
#pragma once

#include "smoothing/move/objectives/objective.hpp"

namespace planish::detail {

/// Specialised for each Method, on a Patch P. Each adds to StepBase:
///
///   int attempts() const;
///   Vec2<Wide> offset(int attempt) const;   in working coordinates
template <Method M, class P>
class StepOf;

/// What a step may leave out. As it stands, it looks for the position with the best worst cell.
template <class P>
class StepBase {
 public:
  using R = typename P::Number;
  using Mask = MaskOf<R>;

  PLANISH_INLINE StepBase(const P& gathered, const Pass& asked) : patch(gathered), pass(asked) {}

  /// Scores the node where it is. May close lanes that have nothing to gain.
  template <class O>
  PLANISH_INLINE PatchScore<R> begin(const O& objective, Mask& /*open*/) {
    return evaluate_at_rest(objective);
  }

  /// What a trial's cells are added to.
  [[nodiscard]] PLANISH_INLINE PatchScore<R> empty_score() const { return {}; }
  static PLANISH_INLINE R cost(const PatchScore<R>& score, const Vec2<R>& /*at*/) { return score.worst; }
  static PLANISH_INLINE Mask better(const R& cost, const R& best) { return cost < best; }

  /// Whether a move that is taken should wake the neighbours. `way` is in the node's frame.
  [[nodiscard]] PLANISH_INLINE Mask matters(const Vec2<R>& /*way*/, const R& cost, const R& best) const {
    return R(pass.least_gain) * best < best - cost;
  }

  /// Ends an attempt. Returns the lanes that go on to the next.
  PLANISH_INLINE Mask advance(int /*attempt*/, const Mask& open, const Mask& taken) { return both(open, !taken); }

 protected:
  const P& patch;
  const Pass& pass;
};

}  // namespace planish::detail
