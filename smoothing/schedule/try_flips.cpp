#include <algorithm>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

/// Lifts round the flips of a trial, and then lets flips for quality follow them. Returns whether the worst cell rose.
bool lifts_above(Run& run, double worst, double below) {
  const double work = trying::lifting_work * run.counts().free_nodes;
  const auto rose = [&] { return run.now().worst_valid > worst * trying::least_rise; };
  lift_locally(run, worst, work);
  if (rose()) return true;
  FlipRule rule = flip_rule(run, FlipAim::quality, flipping::for_quality.passes);
  rule.below = below * trying::follower_window;
  if (run.flip(rule) > 0) lift_locally(run, worst, work);
  return rose();
}

}  // namespace

bool try_flips(Run& run, double least_mean) {
  least_mean = std::max(least_mean, run.mean() - lifting::mean_allowance);
  const double first_worst = run.now().worst_valid;
  const double last_start = run.work() + trying::work - trying::lifting_work * run.counts().free_nodes;
  const auto can_go_on = [&] {
    return run.counts().free_nodes > 0 && run.work() <= last_start && run.left() >= trying::sweeps &&
           wants_lifting(run);
  };
  double window = trying::first_window;
  for (int trial = 0, failures = 0; failures < trying::most_failures && window <= trying::widest_window && can_go_on();
       ++trial) {
    const double worst = run.now().worst_valid;
    run.spare_cells_above(worst);
    run.engine().checkpoint();
    FlipRule rule = flip_rule(run, FlipAim::trial, 1);
    rule.below = worst * (1 + window);
    rule.salt = trial;
    if (run.flip(rule) == 0) {
      window *= trying::widening;
    } else if (lifts_above(run, worst, rule.below) && run.mean() >= least_mean && run.keeps_mean()) {
      failures = 0;
      window = trying::first_window;
    } else {
      ++failures;
      run.roll_back();
    }
  }
  return run.now().worst_valid > first_worst;
}

}  // namespace planish::detail
