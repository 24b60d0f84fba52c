// The node move: the one piece of code that changes a coordinate, on every back end.
//
// A method proposes offsets; each is turned into a real position, scored, and kept if it is better and safe. Nodes
// that move together never share a cell, so nothing that a move reads is written during it.
#pragma once

#include "smoothing/move/evaluate.hpp"

namespace planish::detail {

template <class R, class V, int Kept>
class Move {
 public:
  PLANISH_INLINE Move(const Scene& scene, const Pass& pass, const Index* nodes, typename V::Scalar* scratch, int pitch)
      : patch_(scene, nodes, scratch, pitch), scene_(scene), pass_(pass) {}

  PLANISH_INLINE void run() {
    const Trial<R> here = stand();
    const bool optimize = pass_.method == Method::optimize;
    Mask open = willing();
    Tally<R> now(Lift{}, level_);
    if (!optimize || pass_.lift.headroom > 0 || untangling()) {
      now = evaluate<false>(patch_, here, now, Softening<R>{});
      level_ = lesser(R(pass_.lift.level), R(pass_.lift.headroom) / now.worst);
      if (pass_.tangled_only) open = both(open, !(now.worst < R(infinity)));
      if (untangling()) soften();
    }
    SpreadVec<R> step{};
    if (optimize) {
      const Tally<R> model = evaluate<true>(patch_, here, Tally<R>(pass_.lift, level_), softening_);
      step = SpreadVec<R>(newton_step(model.energy, open));
      now.energy.value = model.energy.value;
      now.worst = model.worst;
      now.affected = model.affected;
      now.plain = model.plain;
    }
    open = both(open, now.worst < R(infinity));
    wake(any(open) ? search(here, now, step, open) : Mask(false));
  }

 private:
  using Mask = MaskOf<R>;
  static constexpr int lanes = Lanes<R>::count;
  static constexpr bool has_metric = V::measure == Measure::metric;

  [[nodiscard]] PLANISH_INLINE bool untangling() const {
    return !V::plain && V::measure == Measure::shape && pass_.softening > 0;
  }

  /// Held nodes stay, and so do sliding ones while their cells may be inverted.
  [[nodiscard]] PLANISH_INLINE Mask willing() const {
    Spread<R> stays(R(0.0));
    for (int l = 0; (untangling() || (!V::plain && scene_.held != nullptr)) && l < lanes; ++l) {
      const Index node = patch_.centre(l).node;
      stays.set(l, (untangling() ? slides(scene_, node) : scene_.held[node] != 0) ? 1 : 0);
    }
    return stays.whole() < R(1.0);
  }

  [[nodiscard]] PLANISH_INLINE Spot locate(int l, Index home, const Point& p) const {
    if (!V::plain) return scene_.input.walk(home, p);
    return scene_.input.walk_from_ring(patch_.centre(l).node, patch_.links(l, 0), patch_.centre(l).size, home, p);
  }

  /// The node where it is. In its frame, that is the origin, and its tensor the identity.
  [[nodiscard]] PLANISH_INLINE Trial<R> stand() const {
    Trial<R> here{{R(0.0), R(0.0)}, {R(1.0), R(0.0), R(1.0)}, {}, {}};
    if constexpr (has_metric) {
      if (pass_.method != Method::optimize) return here;
      SpreadSym<R> along_x;
      SpreadSym<R> along_y;
      for (int l = 0; l < lanes; ++l) {
        const auto c = patch_.centre(l);
        const Spot spot = locate(l, scene_.homes[c.node], c.place.at);
        const Point u = c.frame.inward(spot.corner[1] - spot.corner[0]);
        const Point v = c.frame.inward(spot.corner[2] - spot.corner[0]);
        const Tensor base = scene_.input_tensors[spot.node[0]];
        const Tensor along_u = c.frame.inward(scene_.input_tensors[spot.node[1]] - base);
        const Tensor along_v = c.frame.inward(scene_.input_tensors[spot.node[2]] - base);
        const double inverse = spot.total() > 0 ? 1 / cross(u, v) : 0.0;
        along_x.set(l, (v.y * inverse) * along_u - (u.y * inverse) * along_v);
        along_y.set(l, (u.x * inverse) * along_v - (v.x * inverse) * along_u);
      }
      here.tensor_x = along_x.whole();
      here.tensor_y = along_y.whole();
    }
    return here;
  }

  /// The softening is a share of the cells' mean area, so that it means the same in a thin layer and in a far field.
  PLANISH_INLINE void soften() {
    R sum = R(0.0);
    patch_.for_each_cell([&](int /*k*/, const Sector<R>& s) PLANISH_INLINE_LAMBDA {
      const R area = greater(magnitude(cross(s.next.at, s.previous.at)), R(1e-8) * dot(s.next.at, s.next.at));
      sum = pick(either(s.triangle, s.quad), sum + area, sum);
    });
    const R mean = sum / patch_.sizes();
    softening_ = {true, R(pass_.softening) * mean, mean, R(pass_.evenness) / (mean * mean)};
  }

  /// Closes the lanes where the step would gain too little.
  PLANISH_INLINE Vec2<R> newton_step(const Term<R>& energy, Mask& open) const {
    const R unit = R(1.0) / trace(energy.curvature);  // keeps the determinant in range
    const Sym2<R> h = unit * energy.curvature;
    const Vec2<R> g = unit * energy.slope;
    Vec2<R> step = (R(-1.0) / determinant(h)) * (adjugate(h) * g);
    if (!V::plain && scene_.rails != nullptr) {
      SpreadVec<R> headings;
      for (int l = 0; l < lanes; ++l) headings.set(l, patch_.centre(l).frame.inward(patch_.centre(l).place.heading));
      const Vec2<R> t = headings.whole();
      step = pick_vec<R>(R(0.0) < dot(t, t), (-dot(g, t) / length2(h, t)) * t, step);
    }
    const R gain = R(-0.5) * dot(energy.slope, step);
    open = both(open, both(R(pass_.least_gain) * energy.value < gain, gain < R(infinity)));
    return step;
  }

  [[nodiscard]] PLANISH_INLINE Point neighbour_offset(int l, int k) const {
    return scene_.points[*patch_.links(l, k)] - patch_.centre(l).place.at;
  }

  [[nodiscard]] PLANISH_INLINE Point newton_offset(int l, const SpreadVec<R>& step, double factor) const {
    return factor * patch_.centre(l).frame.outward(step.get(l));
  }

  /// What the method asks of lane l at this attempt.
  [[nodiscard]] PLANISH_INLINE Point propose(int l, int attempt, const SpreadVec<R>& step, double factor) const {
    const auto c = patch_.centre(l);
    if (pass_.method == Method::optimize) return newton_offset(l, step, factor);
    if (pass_.method == Method::midpoint) return 0.5 * neighbour_offset(l, attempt);
    if (!V::plain && slides(scene_, c.node)) {
      const Rail rail = scene_.rails[c.node];
      return 0.5 * ((scene_.points[rail.ends[0]] - c.place.at) + (scene_.points[rail.ends[1]] - c.place.at));
    }
    Point sum{0, 0};
    for (int k = 0; k < c.size; ++k) sum = sum + neighbour_offset(l, k);
    return (1.0 / c.size) * sum;
  }

  /// Where each lane would land.
  struct Landing {
    double x[lanes];
    double y[lanes];
    double arc[lanes];
    SpreadVec<R> at;
    Tensor tensor[lanes];
    Index home[lanes];
    SpreadSym<R> local_tensor;
  };

  PLANISH_INLINE void land(int l, const Point& offset, Landing& landing) const {
    const auto c = patch_.centre(l);
    const Place to =
        V::plain ? Place{c.place.at + offset, {0, 0}, 0} : constrained_place(scene_, c.node, c.place, offset);
    landing.x[l] = to.at.x;
    landing.y[l] = to.at.y;
    if constexpr (!V::plain) landing.arc[l] = to.arc;
    landing.at.set(l, c.frame.inward(to.at - c.place.at));
    if constexpr (has_metric) {
      const Spot spot = locate(l, landing.home[l], to.at);  // from the last attempt's, which is near
      landing.home[l] = spot.triangle;
      landing.tensor[l] = spot.sample(scene_.input_tensors);
      landing.local_tensor.set(l, c.frame.inward(landing.tensor[l]));
      const bool on_rail = !V::plain && slides(scene_, c.node);
      const bool found = spot.within(on_rail ? Background::edge_slack : 2 * Background::inner_slack);
      if (!found) landing.at.x.set(l, infinity);  // scores as inverted
    }
  }

  PLANISH_INLINE void commit(int l, const Landing& landing) const {
    const Index node = patch_.centre(l).node;
    scene_.points[node] = {landing.x[l], landing.y[l]};
    if (!V::plain && scene_.arcs != nullptr) scene_.arcs[node] = landing.arc[l];
    if constexpr (has_metric) {
      scene_.tensors[node] = landing.tensor[l];
      scene_.homes[node] = landing.home[l];
    }
  }

  /// A move is safe if the greatest 1 / q that it affects stays below this.
  [[nodiscard]] PLANISH_INLINE R safe_limit(const Tally<R>& now) const {
    if (untangling()) return R(infinity);
    R margin = R(pass_.margin);
    if constexpr (has_metric && V::plain) {
      // Tensors unlike the node's own cost digits in single precision.
      R spread = R(1.0);
      patch_.for_each_cell([&](int /*k*/, const Sector<R>& s)
                               PLANISH_INLINE_LAMBDA { spread = greater(spread, trace(s.next.tensor)); });
      margin = margin * spread;
    }
    return R(1.0) / (lesser(R(pass_.floor), R(1.0) / now.affected) + margin);
  }

  /// Tries the method's proposals in turn. Returns the lanes that moved enough to matter to their neighbours.
  PLANISH_INLINE Mask search(const Trial<R>& here, const Tally<R>& now, const SpreadVec<R>& step, Mask open) {
    const Method method = pass_.method;
    const int attempts = method == Method::optimize ? 6 : method == Method::midpoint ? patch_.longest() : 1;
    const R limit = safe_limit(now);
    R best = method == Method::optimize ? now.energy.value : now.worst;
    Mask moved(false);
    Landing landing;
    if constexpr (lanes > 1) landing.at = {}, landing.local_tensor = {};
    for (int l = 0; has_metric && l < lanes; ++l) landing.home[l] = scene_.homes[patch_.centre(l).node];
    double factor = pass_.relaxation;
    for (int attempt = 0; attempt < attempts && any(open); ++attempt, factor /= 2) {
      if (lanes > 1 && V::plain && !has_metric && method == Method::optimize) {
        // So cheap that all lanes at once beat the open ones in turn.
        PLANISH_LANE_LOOP
        for (int l = 0; l < lanes; ++l) land(l, newton_offset(l, step, factor), landing);
      } else {
        Lanes<R>::each(open, [&](int l) { land(l, propose(l, attempt, step, factor), landing); });
      }
      Trial<R> trial = here;
      trial.at = landing.at.whole();
      if constexpr (has_metric) trial.tensor = landing.local_tensor.whole();
      const Tally<R> then = evaluate<false>(patch_, trial, Tally<R>(pass_.lift, level_), softening_);
      const R score = method == Method::optimize ? then.energy.value : then.worst;
      const Mask better = method == Method::laplacian ? !(best < score) : score < best;
      Mask taken = both(both(open, better), then.affected < limit);
      if constexpr (V::measure == Measure::reference) {
        taken = both(taken, either(R(1 / ordinary_quality) < now.affected, then.plain < now.plain));
      }
      Lanes<R>::each(taken, [&](int l) { commit(l, landing); });

      const R gain = method == Method::laplacian ? dot(trial.at, trial.at) * best : best - score;
      moved = either(moved, both(taken, R(method == Method::optimize ? 0.0F : pass_.least_gain) * best < gain));
      best = pick(taken, score, best);
      open = method == Method::midpoint ? both(open, R(static_cast<float>(attempt + 1)) < patch_.sizes())
                                        : both(open, !taken);
    }
    return moved;
  }

  /// Several nodes may wake the same neighbour at once; they all write the same value.
  PLANISH_INLINE void wake(const Mask& moved) const {
    if (!pass_.sparse) return;
    for (int l = 0; l < lanes; ++l) scene_.awake[patch_.centre(l).node] = 0;
    Lanes<R>::each(moved, [&](int l) {
      const auto c = patch_.centre(l);
      std::uint8_t* awake = scene_.awake;
      awake[c.node] = 1;
      for (const Index *at = patch_.links(l, 0), *end = at + c.size * (V::plain ? 1 : scene_.fans.pitch); at < end;
           ++at) {
        if (V::plain || *at >= 0) atomic_store(awake + *at, 1);
      }
    });
  }

  Patch<R, V, Kept> patch_;
  const Scene& scene_;
  const Pass& pass_;
  R level_ = R(pass_.lift.level);
  Softening<R> softening_;
};

}  // namespace planish::detail
