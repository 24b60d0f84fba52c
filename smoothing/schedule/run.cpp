#include "smoothing/schedule/run.hpp"

#include <algorithm>
#include <cmath>

namespace planish::detail {

Pace::Pace(int done, int allowed)
    : sweeps(std::min(allowed - done, std::clamp(done / 2, 6, 100))),
      relaxation(static_cast<float>(std::min(1.92, 2 - 2 / (3.5 + 0.2 * done)))),
      horizon(static_cast<double>(std::clamp(done, sweeps, 200)) / sweeps) {}

Run::Run(Engine& engine, const Options& options, Measure measure, const Survey& input)
    : engine_(engine), options_(options), layout_(engine.layout()), measure_(measure), now_(input) {}

Pass Run::pass() const {
  // Single precision finds a quality to about 1e-6, so it serves while no cell is worse than this.
  constexpr double float_floor = 1e-3;
  const bool has_float = measure_ == Measure::shape || (measure_ == Measure::metric && layout_.plain);
  Pass pass{.method = options_.method, .least_gain = static_cast<float>(options_.tolerance * 1e-3)};
  if (has_float && now_.worst_valid > 2 * float_floor) {
    pass.kernel = measure_ == Measure::metric ? Kernel::metric_plain
                  : layout_.plain             ? Kernel::shape_plain
                                              : Kernel::shape_float;
    pass.floor = std::max(floor_, float_floor);
    pass.margin = 2e-6F;
  } else {
    pass.kernel = measure_ == Measure::metric ? Kernel::metric_double
                  : has_float                 ? Kernel::shape_double
                                              : Kernel::reference;
    pass.floor = floor_;
    // A stretched tensor loses digits to cancellation, and a latitude to its way back from the projection.
    pass.margin = static_cast<float>(measure_ == Measure::metric ? 1e-7 * floor_ : options_.lonlat ? 1e-9 : 1e-14);
  }
  return pass;
}

void Run::wake_all() {
  engine_.set_all_awake(true);
  now_.awake = layout_.free_nodes;
}

void Run::wake_only_below(double level) {
  engine_.set_all_awake(false);
  engine_.wake_below(level);
  now_.awake = 0;  // not known until the next survey
}

void Run::round(Pass pass, int sweeps) {
  const Index awake_before = now_.awake;
  const int first = sweeps_;
  if (awake_before > 0.8 * layout_.free_nodes && !pass.tangled_only) {
    // With most nodes awake, keeping the flags costs more than it saves. The last sweep sets them afresh.
    pass.sparse = false;
    sweep(pass, sweeps - 1);
    engine_.set_all_awake(true);
    sweeps = 1;
  }
  pass.sparse = true;
  sweep(pass, sweeps);
  last_pass_ = pass;
  look();
  work_ += static_cast<double>(std::max(awake_before, now_.awake)) * (sweeps_ - first) + 0.5 * layout_.free_nodes;
}

void Run::sweep(const Pass& pass, int count) {
  for (count = std::min(count, left()); count > 0 && left() > 0;) {
    const int batch = options_.on_progress ? std::min(count, options_.every - sweeps_ % options_.every) : count;
    engine_.sweep(pass, batch);
    count -= batch;
    sweeps_ += batch;
    if (!options_.on_progress || sweeps_ % options_.every != 0) continue;
    // No phase knows its length, so the estimate closes in on the phase's share.
    fraction_ += std::max(0.0, goal_ - fraction_) * (1 - std::pow(0.97, options_.every));
    fraction_ = std::max(fraction_, static_cast<double>(sweeps_) / options_.sweeps);
    const auto snapshot = [this](double* points, double* quality) { engine_.snapshot(points, quality); };
    if (!options_.on_progress({sweeps_, fraction_, snapshot})) stop_ = Stop::cancelled;
  }
}

void Run::cut_short() {
  if (stop_ == Stop::converged) stop_ = Stop::sweep_limit;
}

void Run::use_up_sweeps() {
  sweep(last_pass_, left());
  cut_short();
}

}  // namespace planish::detail
