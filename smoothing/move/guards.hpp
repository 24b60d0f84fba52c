// What a move must keep besides the worst cell, whatever its objective: the angles, and at times the mean.
#pragma once

#include "smoothing/move/objectives/shape.hpp"

namespace planish::detail {

/// Whether the corner between two edges is sharper than this cotangent allows, or blunter than the guards do.
template <class R>
PLANISH_INLINE MaskOf<R> is_beyond(const Guards& guards, const Vec2<R>& a, const Vec2<R>& b, float cotangent) {
  return either(R(cotangent) * cross(a, b) < dot(a, b), dot(a, b) < R(guards.least_cotangent) * cross(a, b));
}

/// The lanes in which a corner that the node shapes would be sharper or blunter than the guards allow.
template <class P, class R>
PLANISH_INLINE MaskOf<R> breaks_angles(const P& patch, const Guards& guards, const Vec2<R>& at) {
  MaskOf<R> found(false);
  const auto any_beyond = [&](const Sector<R>& s, const Vec2<R>& after_next, const Vec2<R>& before_previous,
                              float cotangent) PLANISH_INLINE_LAMBDA {
    return either(is_beyond(guards, s.next.at - at, s.previous.at - at, cotangent),
                  either(is_beyond(guards, after_next - s.next.at, at - s.next.at, cotangent),
                         is_beyond(guards, at - s.previous.at, before_previous - s.previous.at, cotangent)));
  };
  patch.for_each_cell(
      [&](int /*k*/, const Sector<R>& s) PLANISH_INLINE_LAMBDA {
        found = either(found, both(s.live, any_beyond(s, s.previous.at, s.next.at, guards.triangle_cotangent)));
      },
      [&](int /*k*/, const Sector<R>& s) PLANISH_INLINE_LAMBDA {
        found = either(found, both(s.live, any_beyond(s, s.opposite.at, s.opposite.at, guards.quad_cotangent)));
      });
  return found;
}

/// What the cells' summed quality in the shape measure gains if the node goes to `at`.
template <class P, class R>
PLANISH_INLINE R quality_gain(const P& patch, const Vec2<R>& at) {
  R gain(0.0);
  for (int moved = 0; moved < 2; ++moved) {  // a loop, so that the cells' code is there once
    const R share(static_cast<double>(moved));
    const auto add = [&](const MaskOf<R>& live, const R& badness) PLANISH_INLINE_LAMBDA {
      gain = pick(live, gain + (share + share - R(1.0)) * inverse(badness), gain);
    };
    patch.for_each_cell([&](int /*k*/, const Sector<R>& s)
                            PLANISH_INLINE_LAMBDA { add(s.live, triangle_shape(s, share * at, NoSoftening{}).value); },
                        [&](int /*k*/, const Sector<R>& s) PLANISH_INLINE_LAMBDA {
                          Term<R> u[4];
                          quad_shape(s, share * at, NoSoftening{}, u);
                          add(s.live, worst_of(u, 4));
                        });
  }
  return gain;
}

/// Of the `wanted` lanes, those whose node may go to `at`, where its worst cell has the 1 / q `affected`.
template <class O, class R>
PLANISH_INLINE MaskOf<R> within_guards(const O& objective, const Vec2<R>& at, const R& affected, MaskOf<R> wanted) {
  const Guards& guards = objective.pass.guards;
  const MaskOf<R> doubtful = both(wanted, R(guards.surely_within) < affected);
  if (any(doubtful)) wanted = both(wanted, !both(doubtful, breaks_angles(objective.patch, guards, at)));
  const MaskOf<R> summed = both(wanted, objective.keeps_sum());
  if (any(summed)) wanted = both(wanted, either(!summed, R(0.0) < quality_gain(objective.patch, at)));
  return wanted;
}

}  // namespace planish::detail
