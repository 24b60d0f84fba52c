// Adds up a node's cells for one position of the node.
#pragma once

#include "smoothing/move/terms.hpp"

namespace planish::detail {

/// Under Target::input, no cell's area changes by more than this factor.
inline constexpr double area_limit = 2.2;
/// How firmly Target::input holds a node to its place, relative to a cell's own stiffness. Noise, which varies from
/// node to node, meets little resistance; drift of whole regions meets a lot.
inline constexpr double anchor_stiffness = 0.05;
/// A node whose cells all have a q above this is in no layer. Target::input lets it move only if their shape gains.
inline constexpr double ordinary_quality = 0.4;

template <class R>
PLANISH_INLINE R worst_of(const Term<R> (&u)[4], int corners) {
  const R three = greater(greater(u[0].value, u[1].value), u[2].value);
  return corners == 3 ? three : greater(three, u[3].value);
}

/// Scores a cell in its reference, and guards its plain shape and its size.
template <class R, class P>
PLANISH_INLINE void add_reference_cell(const P& patch, int k, const Sector<R>& s, const Vec2<R>& at, Tally<R>& tally) {
  const Scene& scene = patch.scene();
  SpreadSym<R> metrics;
  Spread<R> areas;
  SpreadVec<R> anchors;
  for (int l = 0; l < P::lanes; ++l) {
    const auto c = patch.centre(l);
    const Index corner = scene.fans.corners[c.begin + (k < c.size ? k : 0)];
    const Reference& reference = scene.references[corner == none ? 0 : cell_of(corner)];
    metrics.set(l, reference.metric);
    areas.set(l, 2 * reference.area * c.frame.xx * c.frame.xx);
    anchors.set(l, c.frame.inward(scene.anchors[c.node] - c.place.at));
  }
  const Sym2<R> metric = metrics.whole();
  const R built = areas.whole();
  const Softening<R> hard;
  if (any(s.triangle)) {
    tally.add_triangle(s.triangle, triangle_shape(s, at, metric, hard));
    const R plain = triangle_shape(s, at, Euclid{}, hard).value;
    tally.watch(s.triangle, plain);
    tally.plain = pick(s.triangle, tally.plain + plain, tally.plain);
  }
  if (any(s.quad)) {
    Term<R> u[4];
    quad_shape(s, at, metric, hard, u);
    tally.add_quad(s.quad, u);
    quad_shape(s, at, Euclid{}, hard, u);
    tally.watch(s.quad, worst_of(u, 3));
    tally.plain = pick(s.quad, tally.plain + worst_of(u, 4), tally.plain);
  }
  const MaskOf<R> live = either(s.triangle, s.quad);
  const R area = cross(pick_vec<R>(s.quad, s.opposite.at, s.next.at) - at, s.previous.at - s.next.at);
  tally.watch(both(live, either(R(area_limit) * built < area, R(area_limit) * area < built)), R(infinity));

  const Sym2<R> spring = (R(2 * anchor_stiffness) / built) * metric;
  const Vec2<R> stretch = at - anchors.whole();
  tally.add(live, {R(0.5) * length2(spring, stretch), spring * stretch, spring});
}

template <bool Slopes, class R, class V, int Kept>
PLANISH_INLINE Tally<R> evaluate(const Patch<R, V, Kept>& patch, const Trial<R>& trial, Tally<R> tally,
                                 const Softening<R>& softening) {
  patch.for_each_cell([&]([[maybe_unused]] int k, const Sector<R>& s) PLANISH_INLINE_LAMBDA {
    if constexpr (V::measure == Measure::reference) {
      add_reference_cell(patch, k, s, trial.at, tally);
    } else {
      constexpr bool metric = V::measure == Measure::metric;
      if (V::plain || any(s.triangle)) {
        const Term<R> u = metric ? triangle_metric<Slopes>(s, trial) : triangle_shape(s, trial.at, Euclid{}, softening);
        tally.add_triangle(s.triangle, u);
        tally.watch(s.triangle, u.value);
      }
      if constexpr (!V::plain) {
        if (!any(s.quad)) return;
        Term<R> u[4];
        if constexpr (metric) {
          quad_metric<Slopes>(s, trial, u);
        } else {
          quad_shape(s, trial.at, Euclid{}, softening, u);
        }
        tally.add_quad(s.quad, u);
        tally.watch(s.quad, worst_of(u, metric ? 4 : 3));
      }
    }
  });
  return tally;
}

}  // namespace planish::detail
