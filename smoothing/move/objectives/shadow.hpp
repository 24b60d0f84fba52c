// Objective::shadow: the shape of the cells' shadows on the plane that touches a curved surface at the node.
//
// Where the surface is nearly flat, a shadow has nearly its cell's quality, and no cell can be far from the input. So
// most nodes of a fine surface move almost as quickly as in a plane. Any other is handed to the direct move, which
// comes next.
#pragma once

#include "smoothing/move/objectives/shape.hpp"
#include "smoothing/surface/data.hpp"

namespace planish::detail {

template <class P>
class ObjectiveOf<Objective::shadow, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using Mask = MaskOf<R>;
  using ObjectiveBase<P>::ObjectiveBase;

  PLANISH_INLINE Mask admit() {
    const P& own = this->patch;
    R widest2(0.0);
    const auto widen_to = [&](int /*k*/, const Sector<R>& s) PLANISH_INLINE_LAMBDA {
      const Vec2<R> base = s.previous.at - s.next.at;
      widest2 = pick(s.live, greater(widest2, greater(dot(s.next.at, s.next.at), dot(base, base))), widest2);
    };
    own.for_each_cell(widen_to, widen_to);
    const auto safe_width =
        by_lane<typename P::Wide>([&](int l) PLANISH_INLINE_LAMBDA { return own.planes().lane(l).safe_width; });
    const R widest = R(foreshortening) * root(widest2);
    const R room = Lanes<R>::narrow(own.frame().xx * safe_width) - widest;
    room2_ = room * room;
    const PatchScore<R> start = evaluate_at_rest(*this);
    const Mask admitted = both(R(least_room) * widest < room, start.affected < safe_limit(start));
    Lanes<R>::each(!admitted, [&](int l) { own.scene().mesh.kinds[own.nodes()[l]] = NodeKind::direct; });
    return admitted;
  }

  template <bool Slopes>
  PLANISH_INLINE void add_triangle(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    const Term<R> u = triangle_shape(s, trial.at, NoSoftening{});
    score.add_triangle(s.live, u);
    score.watch(s.live, pick(dot(trial.at, trial.at) < room2_, R(foreshortening) * u.value, R(infinity)));
  }

  template <bool Slopes>
  PLANISH_INLINE void add_quad(int /*k*/, const Sector<R>& /*s*/, const Trial<R>& /*trial*/,
                               PatchScore<R>& /*score*/) const {}

  [[nodiscard]] PLANISH_INLINE R safe_limit(const PatchScore<R>& /*start*/) const {
    return R(1 / (greater(this->limits().floor, double{least_quality}) + this->limits().margin));
  }

 private:
  /// A cell's squared edges are at most this many times its shadow's, and its area is no less.
  static constexpr double foreshortening = 1 + Flatness::greatest_slope * Flatness::greatest_slope;
  /// A flatter cell could stand up steeply even here.
  static constexpr double least_quality = 0.03;
  /// A node must be able to go this share of its widest cell, or its steps would be cut short.
  static constexpr double least_room = 0.1;

  R room2_;  ///< the square of how far the node can go before a cell may be too wide
};

}  // namespace planish::detail
