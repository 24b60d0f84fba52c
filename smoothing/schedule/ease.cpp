// A solver takes the nodes' velocity from the difference of two steps, so the least jump in the result is a large
// error. This stage therefore decides nothing: it has no stopping rule and no floor, and its last sweeps fade out.
#include <algorithm>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {

void ease(Run& run, StageNotes& notes) {
  using namespace easing;
  const double tolerance = run.options().tolerance;
  const double distortion = notes.untangled ? 1 : 1 - run.now().worst_valid / run.mean();
  const double wanted = tolerance > 0 ? sweeps_per_tolerance * (distortion / tolerance - 1) : infinity;
  if (wanted > run.left()) run.cut_short();
  const double sweeps = std::min<double>(wanted, run.left());
  run.head_for(1);
  Pass pass = run.pass();
  pass.least_gain = 0;
  int done = 0;
  for (; done < sweeps && run.left() > 0; ++done) {
    if (done % level_sweeps == 0) {
      if (done > 0) run.look();
      const double worst = std::min(run.now().worst_valid, good_likeness * run.mean());
      pass.lift = {.on = true,
                   .squarings = squarings,
                   .level = static_cast<float>(worst * Lift::ratio(squarings, lifting::pull)),
                   .cutoff = static_cast<float>(Lift::ratio(squarings, lifting::least_pull))};
    }
    pass.relaxation = static_cast<float>(relaxation * std::min(1.0, (sweeps - done) / fading_sweeps));
    run.sweep(pass, 1);
  }
  if (done > 0) run.look();
}

}  // namespace planish::detail
