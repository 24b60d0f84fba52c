// What the phases share: the count of sweeps and of work, the latest survey, and the progress callback.
#pragma once

#include "smoothing/engine.hpp"

namespace planish::detail {

/// The length and the over-relaxation of a phase's next round of sweeps.
///
/// Over-relaxation is the momentum of a colour-by-colour sweep. Factors near 2 carry a change across n cells in about
/// n sweeps, not n squared, but damp noise slowly; so the factor starts low, and grows for as long as the phase lasts.
struct Pace {
  int sweeps;
  float relaxation;
  double horizon;  ///< multiplies the round's gain to estimate that of the phase's latter half

  Pace(int done, int allowed);
};

class Run {
 public:
  Run(Engine& engine, const Options& options, Measure measure, const Survey& input);

  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Measure measure() const { return measure_; }
  [[nodiscard]] const Survey& now() const { return now_; }
  [[nodiscard]] double mean() const { return now_.total.value() / layout_.cells; }
  [[nodiscard]] int sweeps() const { return sweeps_; }
  [[nodiscard]] int left() const { return stop_ == Stop::cancelled ? 0 : options_.sweeps - sweeps_; }
  [[nodiscard]] double work() const { return work_; }  ///< roughly, the nodes visited
  [[nodiscard]] Stop stop() const { return stop_; }

  /// From here on, no cell falls below the present worst.
  void guard_worst() { floor_ = now_.worst_valid; }
  /// The method's usual sweep, in the quickest variant that is precise enough for the present worst cell.
  [[nodiscard]] Pass pass() const;

  void wake_all();
  void wake_only_below(double level);
  /// Sweeps, then surveys.
  void round(Pass pass, int sweeps);
  void look() { now_ = engine_.survey(); }

  /// Tells the progress estimate that the coming sweeps lead up to this fraction of the whole.
  void head_for(double fraction) { goal_ = fraction; }
  /// Records that a phase had to end before it was done.
  void cut_short();
  void use_up_sweeps();

 private:
  void sweep(const Pass& pass, int count);

  Engine& engine_;
  const Options& options_;
  Layout layout_;
  Measure measure_;
  Survey now_;
  Pass last_pass_;
  double floor_ = 0;
  int sweeps_ = 0;
  double work_ = 0;
  double fraction_ = 0;
  double goal_ = 0;
  Stop stop_ = Stop::converged;
};

}  // namespace planish::detail
