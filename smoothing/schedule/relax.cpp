#include <algorithm>
#include <cmath>
#include <cstdint>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

/// The relative gain of a round that began at `was`.
double gain_since(const Run& run, const Survey& was) {
  const double mean = (run.now().total.value() - was.total.value()) / std::abs(was.total.value());
  if (run.options().method == Method::optimize) return mean;
  return std::max(std::abs(mean), run.now().worst_valid / was.worst_valid - 1);
}

}  // namespace

void denoise(Run& run, StageNotes& notes) {
  Pass pass = run.pass();
  pass.objective = Objective::denoise;
  pass.method = Method::optimize;  // whose guards it keeps
  run.wake_all();
  run.round(pass, std::min(relaxing::denoising_sweeps, (run.left() + 1) / 2));
  run.engine().tell_target(TargetEvent::denoised);
  run.look();
  notes.denoised = true;
}

void relax(Run& run, StageNotes& notes) {
  const bool can_lift = run.options().method == Method::optimize;
  notes.will_lift = can_lift && run.left() >= lifting::fewest_sweeps;
  notes.best_mean = run.mean();
  const auto share = static_cast<int>(std::int64_t{run.left()} * relaxing::fifths_before_lifting / 5);
  run.head_for(can_lift ? relaxing::progress_goal_before_lifting : 1);
  run.wake_all();
  const int kept_back = notes.will_lift ? run.left() - share : 0;
  travel(run, notes, kept_back);
  notes.best_mean = std::max(notes.best_mean, run.mean());
  run.converge({.sweeps = run.left() - kept_back}, [&](const RoundPlan& plan) {
    Pass pass = run.pass();
    pass.relaxation =
        run.target().keeps_model() ? std::min(plan.relaxation, relaxing::local_relaxation) : plan.relaxation;
    const Survey was = run.now();
    run.round(pass, plan.sweeps);
    notes.best_mean = std::max(notes.best_mean, run.mean());
    return run.now().awake == 0 ? 0.0 : is_short_step(run) ? infinity : gain_since(run, was);
  });
}

}  // namespace planish::detail
