#include <algorithm>
#include <cmath>
#include <iterator>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

constexpr int power_count = static_cast<int>(std::size(lifting::powers));
static_assert(lifting::powers[power_count - 1].squarings <= Lift::most_squarings);

/// The qualities at which cells are good enough. A quad's is never the higher.
struct Goal {
  double triangles, quads;
};

Goal goal_of(const Run& run) {
  const Options& options = run.options();
  if (options.only_below > 0) return {options.only_below, options.only_below};
  if (run.target().keeps_model()) return {lifting::good_triangle, lifting::good_quad};
  return {1 - options.tolerance, 1 - options.tolerance};
}

/// The worst valid cell, but for quads that are good enough.
double worst_to_lift(const Run& run) {
  return run.now().worst_valid < goal_of(run).quads ? run.now().worst_valid : run.now().worst_triangle;
}

/// A run of rounds at one power p = 2^squarings.
struct LiftPhase {
  int squarings = 0;
  double least = 0;  ///< the quality to lift from is the worst cell's, kept between these two
  double most = 1;
  double pull = 0;        ///< of a cell of that quality
  bool for_mean = false;  ///< visit all nodes, and go on while the mean gains, not the worst cell
  bool strides = false;   ///< take one before each later round, for as long as they pay
  Budget budget;

  [[nodiscard]] double ratio(double factor) const { return Lift::ratio(squarings, factor); }
};

/// Returns false if the work ran out.
bool run_phase(Run& run, const LiftPhase& phase) {
  const Goal goal = goal_of(run);
  const auto watched = [&] { return phase.for_mean ? run.mean() : worst_to_lift(run); };
  const auto wanted = [&] {
    return std::min(goal.triangles, std::clamp(worst_to_lift(run), phase.least, phase.most)) * phase.ratio(phase.pull);
  };
  double level = 0;
  bool strides = phase.strides;
  const auto level_rises = [&] { return wanted() > level * phase.ratio(lifting::pull_step); };
  return run.converge(phase.budget, [&](const RoundPlan& plan) {
    if (level_rises()) {
      level = wanted();
      phase.for_mean ? run.wake_all() : run.wake_only_below(level);
    }
    const double headroom = phase.ratio(lifting::greatest_pull);
    Pass pass = run.pass();
    pass.relaxation = plan.relaxation;
    pass.lift = {.on = true,
                 .squarings = phase.squarings,
                 .level = static_cast<float>(level),
                 .quad_level = static_cast<float>(goal.quads * phase.ratio(phase.pull)),
                 .headroom = static_cast<float>(level > worst_to_lift(run) * headroom ? headroom : 0),
                 .cutoff = static_cast<float>(phase.ratio(lifting::least_pull))};
    const double was = watched();
    const bool strode = strides && plan.done > 0 && stride_for_worst(run, pass);
    strides = strode || (strides && plan.done == 0);
    if (strode) pass.relaxation = travelling::relaxation;
    run.round(pass, strode ? std::min(plan.sweeps, rounds::fewest_sweeps) : plan.sweeps);
    if ((run.now().awake == 0 && !level_rises()) || !(phase.for_mean || wants_lifting(run))) return 0.0;
    return std::abs(watched() / was - 1) * (phase.for_mean ? lifting::give_back_gain_weight : 1);
  });
}

/// The last few percent of the worst cell can cost much of the mean. Returns them in steps, down to `bottom`, for as
/// long as that promises to bring the loss close to the allowance.
void give_back(Run& run, double best_mean, double bottom, double top, double work) {
  double gain = 1;
  for (int steps = lifting::give_back_steps; steps > 0 && run.left() > 0; --steps) {
    const double excess = best_mean - run.mean() - lifting::mean_allowance;
    if (excess <= 0 || excess > lifting::mean_allowance + lifting::give_back_decay * gain * steps) return;
    const double level = std::lerp(std::min(bottom, top), top, (steps - 1.0) / lifting::give_back_steps);
    const double was = run.mean();
    run_phase(run, {.squarings = lifting::powers[power_count - 1].squarings,
                    .least = level,
                    .most = level,
                    .pull = lifting::give_back_pull,
                    .for_mean = true,
                    .budget = {run.left(), work / lifting::give_back_steps}});
    gain = run.mean() - was;
  }
}

double allowed_work(const Run& run, bool far) {
  return run.for_tolerance(far ? lifting::far_base_work + lifting::far_work_factor * run.work()
                               : lifting::base_work + lifting::work_factor * run.work());
}

double next_worst(const Run& run) {
  const double share = lifting::stuck_share + lifting::stuck_cells / run.counts().cells;
  return run.engine().quality_at(std::min(lifting::greatest_stuck_share, share));
}

}  // namespace

bool wants_lifting(const Run& run) { return worst_to_lift(run) < goal_of(run).triangles; }

void lift_locally(Run& run, double from, double work) {
  constexpr int phases = power_count - lifting::first_local_power;
  for (int i = lifting::first_local_power; i < power_count && run.left() > 0; ++i) {
    run_phase(run, {.squarings = lifting::powers[i].squarings,
                    .least = from,
                    .pull = lifting::pull,
                    .budget = {run.left(), work / phases}});
  }
}

void lift(Run& run, StageNotes& notes) {
  const double work = allowed_work(run, notes.travelled_far);
  const double work_limit = run.work() + work;
  const int first = run.target().keeps_model() ? lifting::first_local_power : 0;
  double gently_lifted = 0;
  double base = 0;
  bool isolated = true;
  bool converged = true;
  for (int i = first; i < power_count && run.left() > 0 && wants_lifting(run); ++i) {
    // The very worst cells may be unable to improve. While they stand apart, lift from those a little better.
    if (isolated) {
      const double next = next_worst(run);
      isolated = next > lifting::apart * worst_to_lift(run);
      base = isolated ? next : 0;
    }
    // A low power that ran out of work on its far way has not shown what it can reach.
    const bool gentle = i == first || (notes.travelled_far && !converged);
    const bool strides = i == first && notes.travelled_far;
    const int phases_left = power_count - i;
    const double work_left = work_limit - run.work();
    run.head_for(lifting::powers[i].progress_goal);
    converged = run_phase(run, {.squarings = lifting::powers[i].squarings,
                                .least = base,
                                .pull = lifting::pull,
                                .strides = strides,
                                .budget = {run.left() / phases_left,
                                           strides ? lifting::striding_share * work_left : work_left / phases_left}});
    if (gentle) gently_lifted = worst_to_lift(run);
  }
  if (!converged) run.cut_short(Stop::work_limit);
  if (run.options().only_below > 0) return;
  // The gap to the highest worst cell halves with each doubling of p, so this lies a little under what the first
  // reached.
  const double worst = worst_to_lift(run);
  give_back(run, notes.best_mean, gently_lifted * std::sqrt(gently_lifted / worst), worst, work);
}

}  // namespace planish::detail
