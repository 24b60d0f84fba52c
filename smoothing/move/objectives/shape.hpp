// Objective::shape: the inverse mean ratio.
#pragma once

#include "smoothing/move/objectives/objective.hpp"
#include "smoothing/move/terms.hpp"

namespace planish::detail {

template <bool Simple, class R, class Soft>
PLANISH_INLINE void add_shape(const Sector<R>& s, const Vec2<R>& at, const Soft& softening, PatchScore<R>& score) {
  if (Simple || any(s.triangle)) {
    const Term<R> u = triangle_shape(s, at, softening);
    score.add_triangle(s.triangle, u);
    score.watch(s.triangle, u.value);
  }
  if constexpr (!Simple) {
    if (!any(s.quad)) return;
    Term<R> u[4];
    quad_shape(s, at, softening, u);
    score.add_quad(s.quad, u);
    score.watch(s.quad, worst_of(u, 3));
  }
}

template <class P>
class ObjectiveOf<Objective::shape, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using ObjectiveBase<P>::ObjectiveBase;

  template <bool Slopes>
  PLANISH_INLINE void add_cell(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    add_shape<P::simple>(s, trial.at, NoSoftening{}, score);
  }
};

}  // namespace planish::detail
