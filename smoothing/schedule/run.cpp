#include "smoothing/schedule/run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/warn.hpp"
#include "smoothing/schedule/parameters.hpp"

namespace planish::detail {

RoundPlan::RoundPlan(int sweeps_done, int allowed)
    : done(sweeps_done),
      sweeps(std::min(allowed - done, std::clamp(done / 2, rounds::fewest_sweeps, rounds::most_sweeps))),
      relaxation(static_cast<float>(
          std::min(rounds::greatest_relaxation, 2 - 2 / (rounds::first_span + rounds::span_per_sweep * done)))),
      horizon(static_cast<double>(std::clamp(done, sweeps, rounds::longest_horizon)) / sweeps) {}

Run::Run(Engine& engine, const Options& options, const TargetTraits& target, const MeshCounts& counts,
         const Survey& input, Snapshot snapshot)
    : engine_(engine),
      options_(options),
      target_(target),
      counts_(counts),
      now_(input),
      snapshot_(std::move(snapshot)) {}

Pass Run::pass() const {
  Pass pass{.objective = target_.objective,
            .method = options_.method,
            .floor = floor_,
            .least_gain = static_cast<float>(options_.tolerance * rounds::sleep_share)};
  const bool has_float = find_kernel(pass.objective, Precision::float32, counts_.node_kind) != none;
  if (has_float && now_.worst_valid > 2 * rounding::float_floor) {
    pass.precision = Precision::float32;
    pass.floor = std::max(floor_, rounding::float_floor);
    pass.margin = rounding::float_margin;
  } else if (pass.objective == Objective::metric) {
    pass.margin = static_cast<float>(rounding::metric_margin_share * floor_);
  } else {
    pass.margin = static_cast<float>(options_.lonlat ? rounding::lonlat_margin : rounding::double_margin);
  }
  return pass;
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

void Run::reconnect(const Integers& connectivity) {
  counts_ = engine_.reconnect(connectivity);
  look();
}

void Run::converge(const Budget& budget, const std::function<double(const RoundPlan&)>& make_round) {
  const int start = sweeps_;
  const double work_limit = work_ + budget.work;
  while (sweeps_ - start < budget.sweeps && left() > 0) {
    const RoundPlan plan(sweeps_ - start, budget.sweeps);
    const double gain = make_round(plan) * plan.horizon;
    if (now_.awake == 0 || (options_.tolerance > 0 && gain < options_.tolerance) || work_ > work_limit) return;
  }
  cut_short();
}

void Run::sweep(const Pass& pass, int count) {
  for (count = std::min(count, left()); count > 0 && left() > 0;) {
    const int batch = options_.on_progress ? std::min(count, options_.every - sweeps_ % options_.every) : count;
    engine_.sweep(pass, batch);
    count -= batch;
    sweeps_ += batch;
    if (!options_.on_progress || sweeps_ % options_.every != 0) continue;
    fraction_ += std::max(0.0, goal_ - fraction_) * (1 - std::pow(rounds::progress_gap_kept, options_.every));
    fraction_ = std::max(fraction_, static_cast<double>(sweeps_) / options_.sweeps);
    if (!options_.on_progress({sweeps_, fraction_, snapshot_})) stop_ = Stop::cancelled;
  }
}

void Run::cut_short() {
  if (stop_ == Stop::converged) stop_ = Stop::sweep_limit;
}

void Run::use_up_sweeps() {
  sweep(last_pass_, left());
  cut_short();
}

void Run::fill_in(Report& report) const {
  report.cells = counts_.cells;
  report.free_nodes = counts_.free_nodes;
  report.colors = counts_.colors;
  report.sweeps = sweeps_;
  report.stop = stop_;
  if (now_.mendable > 0 && options_.max_move > 0) {
    warn(report, Code::move_limited, "the limit on moves also limits untangling, and may be why cells stay inverted");
  }
}

}  // namespace planish::detail
