// The node move: how a sweep moves a node, on every back end.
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
  using Wide = typename P::Wide;

  explicit PLANISH_INLINE Landing(const P& patch) : patch_(patch), sample_(patch) {}

  /// Fills in the trial. Only the `open` lanes need make sense.
  PLANISH_INLINE void place(const Vec2<Wide>& offset, const MaskOf<R>& open, Trial<R>& trial) {
    const Scene& scene = patch_.scene();
    to_ = patch_.at() + offset;
    if (scene.placements.template any_acts<P::simple>()) {
      const LaneVectors<Wide> offsets(offset);
      LaneVectors<Wide> to(to_);
      Lanes<R>::each(open, [&](int l) {
        const Place place = scene.placements.template land<P::simple>(scene.mesh.input_node(patch_.nodes()[l]),
                                                                      patch_.track(l), offsets.get(l), to.get(l));
        to.set(l, place.at);
        arc_[l] = place.track.arc;
      });
      to_ = to.whole();
    }
    trial.at = narrow<R>(patch_.frame().inward(to_ - patch_.at()));
    sample_.take(to_, open, trial);
  }

  /// Ends every attempt. Returns the lanes that did move.
  [[nodiscard]] PLANISH_INLINE MaskOf<R> commit(const MaskOf<R>& taken, bool sparse) const {
    const Scene& scene = patch_.scene();
    const LaneVectors<Wide> to(to_);
    Lanes<R>::each(taken, [&](int l) {
      const Index node = patch_.nodes()[l];
      scene.mesh.points[node] = to.get(l);
      if (sparse) scene.mesh.moved[node] = 1;
      if constexpr (!P::simple) scene.placements.moved(scene.mesh.input_node(node), arc_[l]);
    });
    sample_.commit(taken);
    return taken;
  }

 private:
  const P& patch_;
  Sample sample_;
  Vec2<Wide> to_;
  double arc_[P::lanes] = {};
};

/// Tries the step's proposals in turn. Returns the lanes that moved enough to matter to their neighbours.
template <class L, class P, class O, class Step, class R>
PLANISH_INLINE MaskOf<R> search(const P& patch, const O& objective, Step& step, const PatchScore<R>& start,
                                MaskOf<R> open) {
  using Mask = MaskOf<R>;
  const R limit = objective.safe_limit(start);
  R best = step.cost(start, {R(0.0), R(0.0)});
  Mask moved(false);
  L landing(patch);
  for (int attempt = 0; attempt < step.attempts() && any(open); ++attempt) {
    Trial<R> trial = objective.template at_rest<false>();
    landing.place(step.offset(attempt), open, trial);
    const PatchScore<R> score = evaluate<false>(objective, trial, step.empty_score());
    const R cost = step.cost(score, trial.at);
    Mask taken = both(both(open, Step::better(cost, best)), score.affected < limit);
    if constexpr (P::guarded) taken = within_guards(objective, trial.at, score.affected, taken);
    taken = landing.commit(taken, objective.pass.sparse);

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
  for (int l = 0; l < P::lanes; ++l) awake[patch.nodes()[l]] = 0;
  const Fans fans = patch.scene().mesh.fans;
  const int step = P::fan == FanKind::triangles ? fans.links_per_slot : 1;
  Lanes<typename P::Number>::each(moved, [&](int l) {
    awake[patch.nodes()[l]] = 1;
    for (const Index *at = patch.links(l, 0), *end = at + patch.size(l) * fans.links_per_slot; at < end; at += step) {
      if (P::fan == FanKind::triangles || *at >= 0) atomic_store(awake + *at, 1);
    }
  });
}

/// L is the patch's kind of Landing.
template <class L, class Step, class P, class O, class R = typename P::Number>
PLANISH_INLINE void move_patch(const P& patch, O& objective, const Pass& pass) {
  Step step(patch, pass);
  MaskOf<R> open = objective.admit();
  MaskOf<R> moved(false);
  if (any(open)) {
    const PatchScore<R> start = step.begin(objective, open);
    open = both(open, start.worst < R(infinity));
    if (any(open)) moved = search<L>(patch, objective, step, start, open);
  }
  if (pass.sparse) wake_neighbours(patch, moved);
}

/// Moves a node in each lane of R, by the Variant V. The other arguments are the Patch's.
template <class R, class V, int Most>
PLANISH_INLINE void move_lanes(const Scene& scene, const Pass& pass, const Index* nodes, typename V::Scalar* scratch,
                               int pitch) {
  using P = Patch<R, V, Most>;
  const P patch(scene, nodes, scratch, pitch);
  using O = ObjectiveOf<V::objective, P>;
  O objective(patch, pass);
  using L = std::conditional_t<V::has_planes, TangentLanding<P>, Landing<P, typename O::Sample>>;
  move_patch<L, typename V::template Step<P>>(patch, objective, pass);
  // A node that has been handed on must be awake for the direct move.
  for (int l = 0; V::has_planes && pass.sparse && l < P::lanes; ++l) {
    if (scene.mesh.kinds[nodes[l]] == NodeKind::direct) scene.mesh.awake[nodes[l]] = 1;
  }
}

}  // namespace planish::detail
