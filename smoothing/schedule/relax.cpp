#include <algorithm>
#include <cmath>

#include "smoothing/schedule/phases.hpp"

namespace planish::detail {
namespace {

/// Anchors make the error fall by a steady factor each sweep, whatever the mesh; this many leave none that matters.
constexpr int anchored_sweeps = 40;

/// The relative gain of a round that began at `was`.
double gain_since(const Run& run, const Survey& was) {
  // Measured over the nodes that were awake, lest a large part that needs nothing hide a small one that does.
  const double awake_share = static_cast<double>(was.awake) / run.layout().free_nodes;
  const double mean = (run.now().total.value() - was.total.value()) / std::abs(was.total.value()) / awake_share;
  if (run.options().method == Method::optimize) return mean;
  return std::max(std::abs(mean), run.now().worst_valid / was.worst_valid - 1);
}

}  // namespace

double relax(Run& run, int sweeps) {
  const int start = run.sweeps();
  const bool anchored = run.measure() == Measure::reference;
  const double tolerance = run.options().tolerance;
  double best_mean = run.mean();
  run.head_for(run.options().method == Method::optimize && !anchored ? 0.5 : 1);
  run.wake_all();
  for (int done = 0; done < sweeps && run.left() > 0; done = run.sweeps() - start) {
    const Pace pace(done, sweeps);
    Pass pass = run.pass();
    pass.relaxation = anchored ? 1.3F : pace.relaxation;
    const Survey was = run.now();
    run.round(pass, pace.sweeps);
    best_mean = std::max(best_mean, run.mean());
    const bool settled = anchored ? done >= anchored_sweeps : gain_since(run, was) * pace.horizon < tolerance;
    if (run.now().awake == 0 || (settled && tolerance > 0)) return best_mean;
  }
  run.cut_short();
  return best_mean;
}

}  // namespace planish::detail
