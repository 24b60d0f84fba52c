// Objective::shape: the inverse mean ratio.
#pragma once

#include "smoothing/move/objectives/objective.hpp"
#include "smoothing/move/terms.hpp"

namespace planish::detail {

template <class R, class Soft>
PLANISH_INLINE void add_triangle_shape(const Sector<R>& s, const Vec2<R>& at, const Soft& softening,
                                       PatchScore<R>& score) {
  const Term<R> u = triangle_shape(s, at, softening);
  score.add_triangle(s.live, u);
  score.watch(s.live, u.value);
}

template <class R, class Soft>
PLANISH_INLINE void add_quad_shape(const Sector<R>& s, const Vec2<R>& at, const Soft& softening, PatchScore<R>& score) {
  Term<R> u[4];
  quad_shape(s, at, softening, u);
  score.add_quad(s.live, u);
  score.watch(s.live, worst_of(u, 3));
}

template <class P>
class ObjectiveOf<Objective::shape, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using ObjectiveBase<P>::ObjectiveBase;

  template <bool Slopes>
  PLANISH_INLINE void add_triangle(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    add_triangle_shape(s, trial.at, NoSoftening{}, score);
  }
  template <bool Slopes>
  PLANISH_INLINE void add_quad(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    add_quad_shape(s, trial.at, NoSoftening{}, score);
  }
};

}  // namespace planish::detail
