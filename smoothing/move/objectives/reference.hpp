// Objective::reference: how far the map from each cell at rest is from a rigid one. It untangles too, with softened
// areas, so that a thin cell that has turned over comes back thin.
#pragma once

#include "smoothing/move/objectives/cell_target.hpp"
#include "smoothing/move/objectives/untangle.hpp"

namespace planish::detail {

/// As corner_in_target. `softening` is a share of the area at rest, and may be 0.
template <class R>
PLANISH_INLINE Term<R> corner_against_rest(const RestingCorner<R>& rest, const Vec2<R>& a, double a_moves,
                                           const Vec2<R>& b, double b_moves, float softening) {
  const CornerMotion<R> motion(rest.shape, a, a_moves, b, b_moves);
  const MeanRatio<R> q = rest.likeness(a, b);
  const Vec2<R> normal = turned(motion.base);
  const R size_stiffness = R(size_weight) * inverse(rest.area);
  const Vec2<R> legs = R(1 - size_weight) * motion.legs - (size_stiffness * q.cross) * normal;
  Term<R> u = inverse_mean_ratio(q, motion.base, legs, R(1 - size_weight) * motion.moving,
                                 Softening<R>{R(softening) * rest.area});
  u.curvature = plus_outer(u.curvature, R(2.0) * size_stiffness * u.value * inverse(q.lengths2), normal);
  return u;
}

/// Of the corner at `here`.
template <class R>
PLANISH_INLINE Term<R> corner_against_rest(const Neighbour<R>& here, const Neighbour<R>& next, double a_moves,
                                           const Neighbour<R>& previous, double b_moves, float softening) {
  return corner_against_rest(RestingCorner<R>(next.rest - here.rest, previous.rest - here.rest), next.at - here.at,
                             a_moves, previous.at - here.at, b_moves, softening);
}

template <class P>
class ObjectiveOf<Objective::reference, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using ObjectiveBase<P>::ObjectiveBase;

  PLANISH_INLINE MaskOf<R> admit() {
    return this->pass.untangles() ? may_untangle(this->patch, this->pass) : MaskOf<R>(true);
  }

  template <bool Slopes>
  PLANISH_INLINE void add_triangle(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    const Term<R> u = corner_against_rest(node_at(trial), s.next, 1, s.previous, 1, this->pass.untangling.softening);
    score.add_triangle(s.live, u);
    score.watch(s.live, u.value);
  }
  template <bool Slopes>
  PLANISH_INLINE void add_quad(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    const Neighbour<R> nodes[4] = {node_at(trial), s.next, s.opposite, s.previous};
    Term<R> u[4];
    PLANISH_NO_UNROLL  // which would double the time to compile a sweep
        for (int k = 0; k < 4; ++k) {
      const double own = k == 0 ? 1 : 0;
      u[k] = corner_against_rest(nodes[k], nodes[(k + 1) % 4], k == 3 ? -1 : own, nodes[(k + 3) % 4], k == 1 ? -1 : own,
                                 this->pass.untangling.softening);
    }
    score.add_quad(s.live, u);
    score.watch(s.live, greater(greater(u[0].value, u[1].value), u[3].value));
  }

  /// Untangling has no floor.
  [[nodiscard]] PLANISH_INLINE R safe_limit(const PatchScore<R>& start) const {
    return this->pass.untangles() ? R(infinity) : ObjectiveBase<P>::safe_limit(start);
  }

 private:
  static PLANISH_INLINE Neighbour<R> node_at(const Trial<R>& trial) { return {trial.at, {}, {R(0.0), R(0.0)}}; }
};

}  // namespace planish::detail
