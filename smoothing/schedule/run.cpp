#include "smoothing/schedule/run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "smoothing/schedule/parameters.hpp"

namespace planish::detail {

RoundPlan::RoundPlan(int sweeps_done, int allowed)
    : done(sweeps_done),
      sweeps(std::min(allowed - done, std::clamp(done / 2, rounds::fewest_sweeps, rounds::most_sweeps))),
      relaxation(static_cast<float>(
          std::min(rounds::greatest_relaxation, 2 - 2 / (rounds::first_span + rounds::span_per_sweep * done)))),
      horizon(static_cast<double>(std::clamp(done, sweeps, rounds::longest_horizon)) / sweeps) {}

Run::Run(Engine& engine, const Options& options, const TargetTraits& target, const Survey& input,
         const Promises& promises, Progress progress)
    : engine_(engine),
      options_(options),
      target_(target),
      counts_(engine.counts()),
      now_(input),
      promises_(promises),
      progress_(std::move(progress)),
      fraction_(progress_.fraction) {}

double Run::for_tolerance(double work) const {
  return options_.tolerance == 0 ? infinity : work * std::max(1.0, lifting::tuned_tolerance / options_.tolerance);
}

void Run::settle() {
  floor_ = now_.worst_valid;
  last_pass_ = pass();  // that of untangling has no floor, and must never be repeated
  if (promises_.most_inverted > 0) promises_.least_mean = std::min(promises_.aimed_mean, mean() - promises::mean_loss);
  engine_.tell_target(TargetEvent::settled);
  if (target_.objective == Objective::cell_target) look();
}

void Run::checkpoint_mean() {
  if (promises_.least_mean > -infinity && keeps_mean()) engine_.checkpoint();
}

void Run::roll_back() {
  engine_.roll_back();
  counts_ = engine_.counts();
  look_afresh();
}

void Run::look_afresh() {
  engine_.tell_target(TargetEvent::untangled);
  look();
}

void Run::focus(Focus which) {
  engine_.focus(which);
  counts_ = engine_.counts();
}

Pass Run::pass() const {
  const double output_margin = counts_.rounding == OutputRounding::floats    ? rounding::float_output_share * floor_
                               : counts_.rounding == OutputRounding::doubles ? rounding::output_margin
                                                                             : 0;
  const double margin =
      std::max(output_margin, target_.objective == Objective::metric ? rounding::metric_margin_share * floor_
                                                                     : rounding::double_margin);
  return {.objective = target_.objective,
          .precision = Precision::float32,
          .method = options_.method,
          .in_double = {floor_, static_cast<float>(margin)},
          .in_float = {std::max(floor_, rounding::float_floor),
                       std::max(rounding::float_margin, static_cast<float>(output_margin))},
          .least_gain = static_cast<float>(options_.tolerance * rounds::sleep_share),
          .friction = target_.friction,
          .guards = promises_.guards};
}

void Run::wake_all() {
  engine_.wake(Wake::all, 0);
  now_.awake = counts_.free_nodes;
}

void Run::wake_only_below(double level) {
  engine_.wake(Wake::only_below, level);
  now_.awake = 0;  // not known until the next survey
}

void Run::round(Pass pass, int sweeps) {
  const Index awake_before = now_.awake;
  const int first = sweeps_;
  if (awake_before > rounds::dense_share * counts_.free_nodes && !pass.untangling.tangled_only) {
    // Only the last sweep keeps the flags, and sets them afresh.
    pass.sparse = false;
    sweep(pass, sweeps - 1);
    engine_.wake(Wake::all, 0);
    sweeps = 1;
  }
  pass.sparse = true;
  sweep(pass, sweeps);
  last_pass_ = pass;
  look();
  work_ += static_cast<double>(std::max(awake_before, now_.awake)) * (sweeps_ - first) +
           rounds::survey_work * counts_.free_nodes;
}

void Run::stride(const Pass& pass, const std::function<void(const Engine::Take&)>& judge) {
  engine_.stride(pass, sweeps_,
                 [&](const Engine::Take& take) { judge([&](double share) { return now_ = take(share); }); });
  work_ += rounds::stride_work * counts_.free_nodes;
}

Index Run::flip(const FlipRule& rule) {
  const Index flips = engine_.flip(rule);
  if (flips == 0) return 0;
  counts_ = engine_.counts();
  look();
  return flips;
}

bool Run::converge(const Budget& budget, const std::function<double(const RoundPlan&)>& make_round) {
  const int start = sweeps_;
  const double work_limit = work_ + budget.work;
  while (sweeps_ - start < budget.sweeps && left() > 0) {
    const RoundPlan plan(sweeps_ - start, budget.sweeps);
    const double gain = make_round(plan) * plan.horizon;
    if (gain == 0 || (options_.tolerance > 0 && gain < options_.tolerance)) return true;
    if (work_ > work_limit) return false;
  }
  cut_short();
  return true;
}

void Run::sweep(const Pass& pass, int count) {
  for (count = std::min(count, left()); count > 0 && left() > 0;) {
    const int to_report = options_.every - (progress_.sweep + sweeps_) % options_.every;
    const int batch = options_.on_progress ? std::min(count, to_report) : count;
    engine_.sweep(pass, batch);
    count -= batch;
    sweeps_ += batch;
    if (!options_.on_progress || batch < to_report) continue;
    fraction_ += std::max(0.0, goal_ - fraction_) * (1 - std::pow(rounds::progress_gap_kept, options_.every));
    fraction_ = std::max(fraction_, static_cast<double>(sweeps_) / options_.sweeps);
    if (!options_.on_progress({progress_.sweep + sweeps_, fraction_, progress_.snapshot, progress_.snapshot_cells}))
      stop_ = Stop::cancelled;
  }
}

void Run::cut_short(Stop reason) {
  if (stop_ == Stop::converged || stop_ == Stop::work_limit) stop_ = reason;
}

void Run::use_up_sweeps() {
  sweep(last_pass_, left());
  cut_short();
}

void Run::fill_in(Report& report) const {
  report.cells = counts_.cells + report.before.left_out;
  report.free_nodes = counts_.free_nodes + counts_.free_middles;
  report.colors = counts_.colors;
  report.sweeps = progress_.sweep + sweeps_;
  report.stop = stop_;
}

}  // namespace planish::detail
