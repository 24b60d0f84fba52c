#include <algorithm>
#include <cmath>

#include "smoothing/schedule/phases.hpp"

namespace planish::detail {
namespace {

/// How much of the mean quality may be traded for the worst cell, when the trade can be held to that.
constexpr double mean_allowance = 0.002;
/// A lifted cell pulls on its nodes at most this many times harder than an ordinary one.
constexpr double greatest_pull = 1000;

/// A run of rounds at one power p = 2^squarings.
struct Stage {
  int squarings = 0;
  double least = 0;  ///< the quality to lift from is the worst cell's, kept between these two
  double most = 1;
  double pull = 0;        ///< of a cell of that quality
  bool for_mean = false;  ///< visit all nodes, and go on while the mean gains, not the worst cell
  int sweeps = 0;
  double work = 0;

  /// The ratio of two qualities whose pulls differ by this factor. Square roots round alike everywhere; pow does not.
  [[nodiscard]] double ratio(double factor) const {
    for (int i = 0; i < squarings; ++i) factor = std::sqrt(factor);
    return factor;
  }
};

void run_stage(Run& run, const Stage& stage) {
  const int start = run.sweeps();
  const double work_limit = run.work() + stage.work;
  const auto watched = [&] { return stage.for_mean ? run.mean() : run.now().worst_valid; };
  double level = 0;
  for (int done = 0; done < stage.sweeps && run.left() > 0; done = run.sweeps() - start) {
    const double worst = run.now().worst_valid;
    const double wanted = std::clamp(worst, stage.least, stage.most) * stage.ratio(stage.pull);
    if (wanted > level * stage.ratio(1.5)) {
      level = wanted;
      stage.for_mean ? run.wake_all() : run.wake_only_below(level);
    }
    const Pace pace(done, stage.sweeps);
    const double headroom = stage.ratio(greatest_pull);
    Pass pass = run.pass();
    pass.relaxation = pace.relaxation;
    pass.lift = {.squarings = stage.squarings,
                 .level = static_cast<float>(level),
                 .headroom = static_cast<float>(level > worst * headroom ? headroom : 0),
                 .cutoff = static_cast<float>(stage.ratio(1e-12))};
    const double was = watched();
    run.round(pass, pace.sweeps);
    const double gain = std::abs(watched() / was - 1) * pace.horizon * (stage.for_mean ? 2 : 1);
    if (run.now().awake == 0 || gain < run.options().tolerance || run.work() > work_limit) return;
  }
  run.cut_short();
}

/// The last few percent of the worst cell can cost much of the mean. Returns them in up to three steps, down to
/// `bottom`, for as long as that promises to bring the loss close to the allowance.
void give_back(Run& run, double best_mean, double bottom, double top, double work) {
  double gain = 1;
  for (int steps = 3; steps > 0 && run.left() > 0; --steps) {
    const double excess = best_mean - run.mean() - mean_allowance;
    if (excess <= 0 || excess > mean_allowance + 0.7 * gain * steps) return;  // each step gains less than the last
    const double level = std::lerp(std::min(bottom, top), top, (steps - 1) / 3.0);
    const double was = run.mean();
    run_stage(run, {.squarings = 8,
                    .least = level,
                    .most = level,
                    .pull = 5,
                    .for_mean = true,
                    .sweeps = run.left(),
                    .work = work});
    gain = run.mean() - was;
  }
}

}  // namespace

void lift(Run& run, double best_mean) {
  // Twice what relaxing took, which says how far changes have to travel, and more for a mesh too small for it to show.
  const double tolerance = run.options().tolerance;
  const double work = tolerance > 0 ? (4e6 + 2 * run.work()) * std::max(1.0, 1e-3 / tolerance) : infinity;
  const double work_limit = run.work() + work;
  double unlifted = 0;
  double gently_lifted = 0;
  double base = 0;
  bool isolated = true;
  for (int stages = 3; stages > 0 && run.left() > 0; --stages) {
    // The very worst cells may be unable to improve. While they stand apart, lift from those a little better.
    if (isolated) {
      const double next_worst = run.engine().quality_at(std::min(0.1, 0.002 + 8.0 / run.layout().cells));
      isolated = next_worst > 1.03 * run.now().worst_valid;
      base = isolated ? next_worst : 0;
    }
    if (stages == 3) unlifted = std::max(base, run.now().worst_valid);
    run.head_for(1.15 - 0.15 * stages);
    run_stage(run, {.squarings = 10 - 2 * stages,
                    .least = base,
                    .pull = 30,
                    .sweeps = run.left() / stages,
                    .work = (work_limit - run.work()) / stages});
    if (stages == 3) gently_lifted = run.now().worst_valid;
  }
  const double worst = run.now().worst_valid;
  if (isolated && unlifted > 1.1 * worst) return give_back(run, best_mean, unlifted, base, work / 3);
  // The gap to the highest worst cell halves with each doubling of p, so this lies between what p = 8 and 16 reach.
  give_back(run, best_mean, gently_lifted * std::sqrt(gently_lifted / worst), worst, work / 3);
}

}  // namespace planish::detail
