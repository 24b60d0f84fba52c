// The node move: the one piece of code that changes a coordinate, on every back end.
//
// A patch is gathered; a step proposes offsets; the placements turn each into a real position; an objective scores it;
// and it is kept if it is better and safe. Nodes that move together never share a cell, so nothing that a move reads
// is written during it.
#pragma once

#include "smoothing/move/guards.hpp"
#include "smoothing/move/patch.hpp"
#include "smoothing/move/variants.hpp"

namespace planish::detail {

/// Where each lane's node would land.
template <class P, class Sample>
class Landing {
 public:
  using R = typename P::Number;

  explicit PLANISH_INLINE Landing(const P& patch) : patch_(patch), sample_(patch) {
    if constexpr (P::lanes > 1) local_ = {};
  }

  PLANISH_INLINE void place(int l, const Point& offset) {
    const auto c = patch_.centre(l);
    const Scene& scene = patch_.scene();
    const Place to = P::simple ? Place{c.place.at + offset, {0, 0}, 0}
                               : scene.placements.land(scene.mesh.input_node(c.node), c.place, offset);
    places_.set(l, to);
    local_.set(l, c.frame.inward(to.at - c.place.at));
    if (!sample_.take(l, to.at)) local_.x.set(l, infinity);  // scores as inverted
  }

  PLANISH_INLINE void complete(Trial<R>& trial) const {
    trial.at = local_.whole();
    sample_.complete(trial);
  }

  PLANISH_INLINE void commit(int l) const {
    const Scene& scene = patch_.scene();
    const Index node = patch_.centre(l).node;
    scene.mesh.points[node] = {places_.x[l], places_.y[l]};
    if constexpr (!P::simple) scene.placements.moved(scene.mesh.input_node(node), places_.get(l));
    sample_.commit(l);
  }

 private:
  const P& patch_;
  Sample sample_;
  LanePlaces<P::lanes, P::simple> places_;
  LaneVectors<R> local_;
};

/// Tries the step's proposals in turn. Returns the lanes that moved enough to matter to their neighbours.
template <class P, class O, class Step, class R>
PLANISH_INLINE MaskOf<R> search(const P& patch, const O& objective, Step& step, const PatchScore<R>& start,
                                MaskOf<R> open) {
  using Mask = MaskOf<R>;
  const R limit = objective.safe_limit(start);
  R best = step.cost(start, {R(0.0), R(0.0)});
  Mask moved(false);
  Landing<P, typename O::Sample> landing(patch);
  for (int attempt = 0; attempt < step.attempts() && any(open); ++attempt) {
    if constexpr (P::lanes > 1 && P::simple && Step::costs_nothing && O::Sample::costs_nothing) {
      PLANISH_LANE_LOOP
      for (int l = 0; l < P::lanes; ++l) landing.place(l, step.offset(l, attempt));
    } else {
      Lanes<R>::each(open, [&](int l) { landing.place(l, step.offset(l, attempt)); });
    }
    Trial<R> trial = objective.template at_rest<false>();
    landing.complete(trial);
    const PatchScore<R> score = evaluate<false>(objective, trial, step.empty_score());
    const R cost = step.cost(score, trial.at);
    Mask taken = both(both(open, Step::better(cost, best)), score.affected < limit);
    if constexpr (P::guarded) taken = within_guards(objective, trial.at, score.affected, taken);
    Lanes<R>::each(taken, [&](int l) { landing.commit(l); });

    moved = either(moved, both(taken, step.matters(trial.at, cost, best)));
    best = pick(taken, cost, best);
    open = step.advance(attempt, open, taken);
  }
  return moved;
}

/// Puts the patch's nodes to sleep, but for those that moved, which also wake their neighbours. Several nodes may wake
/// the same neighbour at once; they all write the same value.
template <class P>
PLANISH_INLINE void wake_neighbours(const P& patch, const MaskOf<typename P::Number>& moved) {
  std::uint8_t* awake = patch.scene().mesh.awake;
  const int links_per_slot = P::simple ? 1 : patch.scene().mesh.fans.links_per_slot;
  for (int l = 0; l < P::lanes; ++l) awake[patch.centre(l).node] = 0;
  Lanes<typename P::Number>::each(moved, [&](int l) {
    const auto c = patch.centre(l);
    awake[c.node] = 1;
    for (const Index *at = patch.links(l, 0), *end = at + c.size * links_per_slot; at < end; ++at) {
      if (P::simple || *at >= 0) atomic_store(awake + *at, 1);
    }
  });
}

/// Moves a node in each lane of R, by the Variant V. The other arguments are the Patch's.
template <class R, class V, int Kept>
PLANISH_INLINE void move_lanes(const Scene& scene, const Pass& pass, const Index* nodes, typename V::Scalar* scratch,
                               int pitch) {
  using P = Patch<R, V, Kept>;
  const P patch(scene, nodes, scratch, pitch);
  ObjectiveOf<V::objective, P> objective(patch, pass);
  typename V::template Step<P> step(patch, pass);

  MaskOf<R> open(true);
  if (const std::uint8_t* held = scene.mesh.held;
      !V::simple && V::objective != Objective::untangle && held != nullptr) {
    open = patch.where([&](Index node) PLANISH_INLINE_LAMBDA { return held[node] == 0; });
  }
  open = objective.admit(open);
  const PatchScore<R> start = step.begin(objective, open);
  open = both(open, start.worst < R(infinity));
  const MaskOf<R> moved = any(open) ? search(patch, objective, step, start, open) : MaskOf<R>(false);
  if (pass.sparse) wake_neighbours(patch, moved);
}

}  // namespace planish::detail
