// Objective::cell_target: the inverse mean ratio of the map from each cell's own target to the cell.
//
// The map is measured in the plane, not in a metric that makes the target square. So a thin cell that shears by some
// degrees pays as a square one does, and no turn of a curved layer costs anything.
#pragma once

#include "smoothing/move/objectives/objective.hpp"
#include "smoothing/move/scene.hpp"
#include "smoothing/move/terms.hpp"

namespace planish::detail {

/// How a corner with the edges `a` and `b`, each of which loses `a_moves` and `b_moves` times the node's step, changes
/// in its target's frame. The members are the arguments of inverse_mean_ratio.
template <class R>
struct CornerMotion {
  Vec2<R> base, legs;
  R moving;

  PLANISH_INLINE CornerMotion(const CornerTarget<R>& target, const Vec2<R>& a, double a_moves, const Vec2<R>& b,
                              double b_moves) {
    const R rise_moves = R(b_moves) - R(a_moves) * target.shear;
    const R a_weight = R(a_moves) * inverse(target.aspect);
    const R rise_weight = rise_moves * target.aspect;
    base = R(a_moves) * b - R(b_moves) * a;
    legs = a_weight * a + rise_weight * target.rise(a, b);
    moving = R(a_moves) * a_weight + rise_moves * rise_weight;
  }
};

/// 1 / q of such a corner.
template <class R, class Soft = NoSoftening>
PLANISH_INLINE Term<R> corner_in_target(const CornerTarget<R>& target, const Vec2<R>& a, double a_moves,
                                        const Vec2<R>& b, double b_moves, const Soft& softening = {}) {
  const CornerMotion<R> motion(target, a, a_moves, b, b_moves);
  return inverse_mean_ratio(target.mean_ratio(a, b), motion.base, motion.legs, motion.moving, softening);
}

/// The corners and their targets are in the order of quad_shape.
template <class R>
PLANISH_INLINE void quad_in_target(const CornerTarget<R> (&target)[4], const Sector<R>& s, const Vec2<R>& at,
                                   Term<R> (&u)[4]) {
  const Vec2<R>& next = s.next.at;
  const Vec2<R>& opposite = s.opposite.at;
  const Vec2<R>& previous = s.previous.at;
  u[0] = corner_in_target(target[0], next - at, 1, previous - at, 1);
  u[1] = corner_in_target(target[1], opposite - next, 0, at - next, -1);
  u[2] = corner_in_target(target[2], at - previous, -1, opposite - previous, 0);
  u[3] = Term<R>::constant(corner_in_target(target[3], previous - opposite, 0, next - opposite, 0).value);
}

template <class P>
class ObjectiveOf<Objective::cell_target, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using ObjectiveBase<P>::ObjectiveBase;

  template <bool Slopes>
  PLANISH_INLINE void add_triangle(int k, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    const Vec2<R>& at = trial.at;
    score.add_triangle(s.live, corner_in_target(corner_target(k, 0), s.next.at - at, 1, s.previous.at - at, 1));
    score.watch(s.live, triangle_shape(s, at, NoSoftening{}).value);
  }
  template <bool Slopes>
  PLANISH_INLINE void add_quad(int k, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    Term<R> u[4];
    quad_in_target({corner_target(k, 0), corner_target(k, 1), corner_target(k, 3), corner_target(k, 2)}, s, trial.at,
                   u);
    score.add_quad(s.live, u);
    quad_shape(s, trial.at, NoSoftening{}, u);
    score.watch(s.live, worst_of(u, 3));
  }

  /// A kept cell at its target gives way to the least push, so its neighbours must gain more than it loses.
  [[nodiscard]] PLANISH_INLINE MaskOf<R> keeps_sum() const {
    if (this->pass.guards.keep_mean) return MaskOf<R>(true);
    const Scene& scene = this->patch.scene();
    return this->patch.where([&](Index node)
                                 PLANISH_INLINE_LAMBDA { return scene.target.kept_at(scene.mesh, node) > 0; });
  }

 private:
  /// Of the corner so many steps anticlockwise from the node's own, in its k-th cell. Triangles have only their own.
  [[nodiscard]] PLANISH_INLINE CornerTarget<R> corner_target(int k, int steps) const {
    const Scene& scene = this->patch.scene();
    const CellTable& cells = scene.mesh.cells;
    LaneValues<R> aspects;
    LaneValues<R> shears;
    for (int l = 0; l < P::lanes; ++l) {
      const Index corner = greater(scene.mesh.fans.corners[this->patch.slot(l, k)], 0);  // any, for a gap
      const Index cell = cells.cell_of(corner);
      const int place = (cells.place_of(corner) + (cells.is_reversed(cell) ? 4 - steps : steps)) % 4;
      const CornerTarget<double>& target =
          scene.target.corner(cells, cell, steps == 0 || cells.is_triangle(cell) ? cells.place_of(corner) : place);
      aspects.set(l, target.aspect);
      shears.set(l, target.shear);
    }
    return {aspects.whole(), shears.whole()};
  }
};

}  // namespace planish::detail
