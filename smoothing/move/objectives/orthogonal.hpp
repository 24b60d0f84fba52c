// Objective::orthogonal: cyclic triangles and quads, whose edges stay near their first lengths.
#pragma once

#include "smoothing/move/cyclic_terms.hpp"
#include "smoothing/move/objectives/shape.hpp"

namespace planish::detail {

template <class P>
class ObjectiveOf<Objective::orthogonal, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using ObjectiveBase<P>::ObjectiveBase;

  PLANISH_INLINE MaskOf<R> admit() { return MaskOf<R>(!this->pass.orthogonalising.mends); }

  template <bool Slopes>
  PLANISH_INLINE void add_triangle(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    const CyclicTerms<R, Sloped<R, Slopes>> terms(s.live, this->pass, score);
    const auto node = lifted<Slopes>(trial.at, 1), next = lifted<Slopes>(s.next.at, 0),
               previous = lifted<Slopes>(s.previous.at, 0);
    terms.add_triangle(node, next, previous);
    terms.add_length(next - node, s.next.rest);
    const R badness = triangle_shape(s, trial.at, NoSoftening{}).value;
    score.watch(s.live, badness);
    if (any(terms.is_near_floor(R(slack) * badness))) terms.add_corner(3, node, next, previous);
  }

  template <bool Slopes>
  PLANISH_INLINE void add_quad(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    const CyclicTerms<R, Sloped<R, Slopes>> terms(s.live, this->pass, score);
    const Vec2<Sloped<R, Slopes>> at[4] = {lifted<Slopes>(trial.at, 1), lifted<Slopes>(s.next.at, 0),
                                           lifted<Slopes>(s.opposite.at, 0), lifted<Slopes>(s.previous.at, 0)};
    terms.add_circle(at[0], at[1], at[2], at[3], true);
    terms.add_length(at[1] - at[0], s.next.rest);
    PLANISH_NO_UNROLL
    for (int k = 0; k < 4; ++k) terms.add_side(at[k], at[(k + 1) % 4], at[(k + 2) % 4], at[(k + 3) % 4]);
    Term<R> u[4];
    quad_shape(s, trial.at, NoSoftening{}, u);
    score.watch(s.live, worst_of(u, 3));
    if (!any(terms.is_near_floor(R(slack) * worst_of(u, 3)))) return;
    PLANISH_NO_UNROLL
    for (int k = 3; k < 6; ++k) terms.add_corner(4, at[k % 4], at[(k + 1) % 4], at[(k + 3) % 4]);
  }

 private:
  /// So that rounding never makes a lane's term depend on whether another lane has one.
  static constexpr double slack = 1.01;

  template <bool Slopes>
  static PLANISH_INLINE Vec2<Sloped<R, Slopes>> lifted(const Vec2<R>& at, double moves) {
    if constexpr (Slopes) {
      return {{at.x, {R(moves), R(0.0)}}, {at.y, {R(0.0), R(moves)}}};
    } else {
      return at;
    }
  }
};

}  // namespace planish::detail
