#include <algorithm>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

/// Whether so many sweeps are left, and nodes to move.
bool can_sweep(Run& run, int sweeps) {
  if (run.counts().free_nodes == 0) return false;
  if (run.left() < sweeps) run.cut_short();
  return run.left() >= sweeps;
}

/// Flips, and lets the nodes round the flips find their places, until few flips are left. Returns how many there were.
Index alternate(Run& run, FlipAim aim, const flipping::Rounds& rounds) {
  Index total = 0;
  for (int round = 0; round < rounds.most && can_sweep(run, 2 * rounds.sweeps); ++round) {
    const Index flips = run.flip(flip_rule(run, aim, rounds.passes));
    if (flips == 0) break;
    Pass pass = run.pass();
    pass.relaxation = flipping::relaxation;
    run.round(pass, rounds.sweeps);
    total += flips;
    if (flips < flipping::last_share * total) break;
  }
  return total;
}

void smooth_again(Run& run, StageNotes& notes) {
  if (!can_sweep(run, 1)) return;
  improve(run, notes);
  if (keeps_grading(run, notes)) regrade(run, notes);
}

/// Returns whether it made a flip for valence.
bool flip_and_smooth(Run& run, StageNotes& notes, bool aims_at_valence) {
  run.wake_only_below(0);
  Index for_valence = 0, for_quality = 0;
  for (int cycle = 0; cycle < flipping::most_cycles; ++cycle) {
    const double mean = run.mean();
    if (aims_at_valence) for_valence += alternate(run, FlipAim::valence, flipping::for_valence);
    for_quality += alternate(run, FlipAim::quality, flipping::for_quality);
    if (run.mean() - mean < flipping::least_cycle_gain) break;
  }
  if (for_valence + for_quality > 0) smooth_again(run, notes);
  for (int round = 0; round < flipping::last_rounds; ++round) {
    const double worst = run.now().worst_valid, mean = run.mean();
    if (run.flip(flip_rule(run, FlipAim::quality)) == 0) break;
    if (run.now().worst_valid <= worst && run.mean() - mean < flipping::least_last_gain) break;
    smooth_again(run, notes);
  }
  return for_valence > 0;
}

}  // namespace

FlipRule flip_rule(const Run& run, FlipAim aim, int passes) {
  const Pass pass = run.pass();
  return {.aim = aim,
          .passes = passes,
          .below = run.options().only_below > 0 ? run.options().only_below : 1,
          .floor = pass.in_double.floor,
          .guards = pass.guards,
          .least_share = aim == FlipAim::trial ? trying::least_share : flipping::least_share,
          .keeps_rectangles = run.target().keeps_model()};
}

void flip_and_improve(Run& run, StageNotes& notes) {
  const double worst = run.now().worst_valid;
  const Index mended = run.flip(flip_rule(run, FlipAim::mend));
  if (run.options().only_below > 0) {
    if (mended + run.flip(flip_rule(run, FlipAim::quality)) > 0) mend(run, notes);
    return;
  }
  // A cell that had no free node may have one now.
  if (run.now().worst_valid < worst) smooth_again(run, notes);

  const double unflipped = run.now().worst_valid, unflipped_mean = run.mean();
  const double least_worst =
      std::max((1 - run.options().tolerance) * unflipped, std::min(run.pass().in_double.floor, unflipped));
  const double least_mean = unflipped_mean - lifting::mean_allowance;
  run.spare_cells_above(unflipped);
  run.engine().checkpoint();
  notes.flipping = true;
  bool aims_at_valence = true;
  for (int attempt = 1; !run.cancelled(); ++attempt) {
    const bool for_valence = flip_and_smooth(run, notes, aims_at_valence);
    const bool keeps_worst = run.now().worst_valid >= least_worst;
    // A better valence is no gain in itself.
    const bool gains = !for_valence || run.mean() > unflipped_mean || run.now().worst_valid > unflipped;
    if (keeps_worst && gains && run.mean() >= least_mean && run.keeps_mean()) break;
    // Only a cell that got worse shows where to bar them.
    aims_at_valence = for_valence && !keeps_worst && attempt < flipping::valence_attempts;
    if (aims_at_valence) run.engine().bar_flips(least_worst, attempt);
    run.roll_back();
    if (!for_valence) break;
  }
  if (try_flips(run, least_mean) && keeps_grading(run, notes)) regrade(run, notes);
  notes.flipping = false;
  run.checkpoint_mean();
}

}  // namespace planish::detail
