// What the stages share: the count of sweeps and of work, the latest survey, the progress callback, and the rule by
// which a stage ends.
#pragma once

#include <algorithm>
#include <functional>

#include "smoothing/engine.hpp"
#include "smoothing/schedule/promises.hpp"

namespace planish::detail {

/// The length and the over-relaxation of a stage's next round of sweeps.
///
/// Over-relaxation is the momentum of a colour-by-colour sweep. Factors near 2 carry a change across n cells in about
/// n sweeps, not n squared, but damp noise slowly; so the factor starts low, and grows for as long as the stage lasts.
struct RoundPlan {
  int done;  ///< the stage's sweeps so far
  int sweeps;
  float relaxation;
  double horizon;  ///< multiplies the round's gain to estimate that of the stage's latter half

  RoundPlan(int sweeps_done, int allowed);
};

struct Budget {
  int sweeps = 0;
  double work = infinity;
};

class Run {
 public:
  /// `progress` has the functions that the callback gets, and how far earlier attempts of this call have come.
  Run(Engine& engine, const Options& options, const TargetTraits& target, const Survey& input, const Promises& promises,
      Progress progress);

  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const TargetTraits& target() const { return target_; }
  [[nodiscard]] const MeshCounts& counts() const { return counts_; }
  [[nodiscard]] const Survey& now() const { return now_; }
  [[nodiscard]] double mean() const { return now_.total.value() / greater(counts_.cells, 1); }
  [[nodiscard]] bool cancelled() const { return stop_ == Stop::cancelled; }
  [[nodiscard]] int left() const { return cancelled() ? 0 : options_.sweeps - sweeps_; }
  [[nodiscard]] double work() const { return work_; }  ///< roughly, the nodes visited
  /// A budget of work for the usual tolerance, raised in proportion for a smaller one.
  [[nodiscard]] double for_tolerance(double work) const;

  /// The mesh is as valid as it will get. Fixes the target, and from here on no cell falls below the present worst.
  void settle();
  /// From here on, no move takes a cell below this quality in the reported measure.
  void spare_cells_above(double quality) { floor_ = std::max(floor_, quality); }
  /// From here on, no move lowers the mean.
  void guard_mean() { promises_.guards.keep_mean = true; }
  [[nodiscard]] bool keeps_mean() const { return mean() >= promises_.least_mean; }
  /// Makes a checkpoint if the mean is promised, and kept.
  void checkpoint_mean();
  void roll_back();
  void focus(Focus which);

  /// The method's usual sweep.
  [[nodiscard]] Pass pass() const;

  void wake_all();
  void wake_only_below(double level);
  void sweep(const Pass& pass, int count);
  /// Sweeps, then surveys.
  void round(Pass pass, int sweeps);
  void round_like_last(int sweeps) { round(last_pass_, sweeps); }
  /// See Engine::stride.
  void stride(const Pass& pass, const std::function<void(const Engine::Take&)>& judge);
  void look() { now_ = engine_.survey(); }
  /// After nodes have moved with no regard for the target.
  void look_afresh();
  /// See Engine::flip.
  Index flip(const FlipRule& rule);

  /// The stopping rule. Calls `make_round`, which returns its relative gain, or 0 if there is no more to do, until the
  /// gain over the plan's horizon is under the tolerance, or the budget is spent. Returns false if its work was.
  bool converge(const Budget& budget, const std::function<double(const RoundPlan&)>& make_round);

  /// Tells the progress estimate that the coming sweeps lead up to this fraction of the whole.
  void head_for(double fraction) { goal_ = fraction; }
  /// Records that a stage ran out of sweeps, or of work, before it was done.
  void cut_short(Stop reason = Stop::sweep_limit);
  void use_up_sweeps();

  [[nodiscard]] double fraction() const { return fraction_; }
  void fill_in(Report& report) const;

 private:
  Engine& engine_;
  const Options& options_;
  TargetTraits target_;
  MeshCounts counts_;
  Survey now_;
  Promises promises_;
  Progress progress_;
  Pass last_pass_;
  double floor_ = 0;
  int sweeps_ = 0;
  double work_ = 0;
  double fraction_ = 0;
  double goal_ = 0;
  Stop stop_ = Stop::converged;
};

}  // namespace planish::detail
