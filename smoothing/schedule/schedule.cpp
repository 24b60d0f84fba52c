#include "smoothing/schedule/schedule.hpp"

#include <algorithm>
#include <string>

#include "mesh/warn.hpp"
#include "smoothing/schedule/phases.hpp"

namespace planish::detail {
namespace {

Target choose_target(Engine& engine, const Options& options, Report& report) {
  if (options.target != Target::automatic) return options.target;
  // A hundredth of the cells is a feature of the mesh. So is a wall layer, however small its share.
  const Stretching stretched = engine.count_stretched();
  if (stretched.cells < std::max(engine.layout().cells / 100, 16) && stretched.in_layers < 16) return Target::shape;
  if (options.sweeps > 0) {
    warn(report, Code::stretching_kept,
         std::to_string(stretched.cells) + " cells look stretched on purpose, so sizes and stretching are kept");
  }
  return Target::input;
}

}  // namespace

void run_schedule(Engine& engine, const Options& options, bool has_metric, const Survey& input, Report& report) {
  report.target = has_metric ? Target::metric : choose_target(engine, options, report);
  const bool keeps_input = report.target == Target::input;
  const bool perfect = input.worst > 1 - 1e-9 && options.tolerance > 0;
  if (engine.layout().free_nodes == 0 || perfect) return;

  Run run(engine, options, has_metric ? Measure::metric : keeps_input ? Measure::reference : Measure::shape, input);
  if (input.mendable > 0 && run.left() > 0) untangle(run);
  run.guard_worst();
  if (keeps_input && run.left() > 0) engine.adopt_reference();

  // Under a tight cap, every sweep is better spent on the mean.
  const bool lifts = options.method == Method::optimize && !keeps_input && run.left() >= 16;
  const double best_mean = relax(run, lifts ? run.left() * 3 / 5 : run.left());
  if (lifts && run.now().worst < 1 - options.tolerance) lift(run, best_mean);
  if (options.tolerance == 0) run.use_up_sweeps();
  if (run.now().mendable > 0 && options.max_move > 0) {
    warn(report, Code::move_limited, "the limit on moves also limits untangling, and may be why cells stay inverted");
  }
  report.sweeps = run.sweeps();
  report.stop = run.stop();
}

}  // namespace planish::detail
