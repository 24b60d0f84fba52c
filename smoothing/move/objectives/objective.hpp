// An objective scores a node's cells for one position of the node.
#pragma once

#include "smoothing/move/energy.hpp"
#include "smoothing/move/sector.hpp"

namespace planish::detail {

/// Specialised for each Objective, on a Patch P. Each adds to ObjectiveBase:
///
///   template <bool Slopes> void add_triangle(int k, const Sector<R>&, const Trial<R>&, PatchScore<R>&) const;
///
/// and the same for a quad.
template <Objective O, class P>
class ObjectiveOf;

/// What an objective may leave out.
template <class P>
class ObjectiveBase {
 public:
  using R = typename P::Number;
  using Mask = MaskOf<R>;

  PLANISH_INLINE ObjectiveBase(const P& gathered, const Pass& asked) : patch(gathered), pass(asked) {}

  /// Called first. The lanes that may move.
  PLANISH_INLINE Mask admit() { return Mask(true); }

  /// The node where it is. In its frame, that is the origin, and its tensor the identity.
  template <bool Slopes>
  [[nodiscard]] PLANISH_INLINE Trial<R> at_rest() const {
    return {{R(0.0), R(0.0)}, {R(1.0), R(0.0), R(1.0)}, {}, {}};
  }

  /// The target at each lane's trial position, for one that varies from place to place.
  struct Sample {
    explicit PLANISH_INLINE Sample(const P& /*patch*/) {}
    /// Completes the trial, and puts it at infinity, which scores as inverted, where the node may not go.
    PLANISH_INLINE void take(const Vec2<WideOf<R>>& /*at*/, const Mask& /*open*/, Trial<R>& /*trial*/) {}
    PLANISH_INLINE void commit(const Mask& /*taken*/) const {}
  };

  /// A move is safe if the greatest 1 / q that it affects stays below this.
  [[nodiscard]] PLANISH_INLINE R safe_limit(const PatchScore<R>& start) const {
    return limit_with(start, R(limits().margin));
  }

  /// The lanes whose move must raise the sum of their cells' quality in the shape measure.
  [[nodiscard]] PLANISH_INLINE Mask keeps_sum() const { return Mask(pass.guards.keep_mean); }

  const P& patch;
  const Pass& pass;

 protected:
  [[nodiscard]] PLANISH_INLINE const Limits& limits() const {
    return sizeof(typename P::Scalar) == sizeof(float) ? pass.in_float : pass.in_double;
  }
  [[nodiscard]] PLANISH_INLINE R limit_with(const PatchScore<R>& start, const R& margin) const {
    return R(1.0) / (lesser(R(limits().floor), R(1.0) / start.affected) + margin);
  }
};

/// Adds the patch's cells to `score`. Without `Slopes`, only values may be read.
template <bool Slopes, class O, class R>
PLANISH_INLINE PatchScore<R> evaluate(const O& objective, const Trial<R>& trial, PatchScore<R> score) {
  objective.patch.for_each_cell(
      [&](int k, const Sector<R>& s)
          PLANISH_INLINE_LAMBDA { objective.template add_triangle<Slopes>(k, s, trial, score); },
      [&](int k, const Sector<R>& s)
          PLANISH_INLINE_LAMBDA { objective.template add_quad<Slopes>(k, s, trial, score); });
  return score;
}

/// The values at the node's present position, with no lifting.
template <class O>
PLANISH_INLINE PatchScore<typename O::R> evaluate_at_rest(const O& objective) {
  return evaluate<false>(objective, objective.template at_rest<false>(), {});
}

/// The greatest of the first three corners of a quad, or of all four.
template <class R>
PLANISH_INLINE R worst_of(const Term<R> (&u)[4], int corners) {
  const R three = greater(greater(u[0].value, u[1].value), u[2].value);
  return corners == 3 ? three : greater(three, u[3].value);
}

}  // namespace planish::detail
