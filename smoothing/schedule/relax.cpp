#include <algorithm>
#include <cmath>
#include <cstdint>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

/// The relative gain of a round that began at `was`.
double gain_since(const Run& run, const Survey& was) {
  // Measured over the nodes that were awake, lest a large part that needs nothing hide a small one that does.
  const double awake_share = static_cast<double>(was.awake) / run.counts().free_nodes;
  const double mean = (run.now().total.value() - was.total.value()) / std::abs(was.total.value()) / awake_share;
  if (run.options().method == Method::optimize) return mean;
  return std::max(std::abs(mean), run.now().worst_valid / was.worst_valid - 1);
}

}  // namespace

void relax(Run& run, StageNotes& notes) {
  // The reported mean says nothing of progress towards each cell's own target, so there the sweeps are counted.
  const bool anchored = run.target().objective == Objective::cell_target;
  const bool can_lift = run.options().method == Method::optimize && run.target().lifts;
  notes.will_lift = can_lift && run.left() >= lifting::fewest_sweeps;
  notes.best_mean = run.mean();
  const auto share = static_cast<int>(std::int64_t{run.left()} * relaxing::fifths_before_lifting / 5);
  run.head_for(can_lift ? relaxing::progress_goal_before_lifting : 1);
  run.wake_all();
  run.converge({.sweeps = notes.will_lift ? share : run.left()}, [&](const RoundPlan& plan) {
    Pass pass = run.pass();
    pass.relaxation = anchored ? relaxing::local_relaxation : plan.relaxation;
    const Survey was = run.now();
    run.round(pass, plan.sweeps);
    notes.best_mean = std::max(notes.best_mean, run.mean());
    if (anchored) return plan.done >= relaxing::anchored_sweeps ? 0.0 : infinity;
    return gain_since(run, was);
  });
}

}  // namespace planish::detail
