#include "apps/benchmark/timings.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "apps/benchmark/machine.hpp"
#include "smoothing/job.hpp"
#include "smoothing/schedule/run.hpp"
#include "smoothing/stopwatch.hpp"

namespace planish::benchmark {

CallTiming time_whole_call(Subject& subject, const std::string& name, const Options& options, int repeats) {
  std::vector<std::pair<double, Report>> calls;
  double peak = 0;
  for (int i = options.backend == Backend::cuda ? -1 : 0; i < repeats; ++i) {
    const MeshView view = subject.fresh();
    const PeakMemory memory(options);
    const detail::Stopwatch watch;
    const Report report = smooth(view, options);
    if (i >= 0) calls.emplace_back(watch.seconds(), report);
    peak = std::max(peak, memory.bytes());
  }
  std::sort(calls.begin(), calls.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  const auto& [seconds, report] = calls[calls.size() / 2];
  subject.verify(report);
  const auto nodes = static_cast<double>(subject.nodes());
  const std::string digest = subject.digest();
  return {{name,
           {{"ms", 1e3 * seconds},
            {"transfer_ms", 1e3 * report.seconds.transfer},
            {"setup_ms", 1e3 * report.seconds.setup},
            {"smooth_ms", 1e3 * report.seconds.smooth},
            {"ns_per_node", 1e9 * seconds / nodes},
            {"sweeps", static_cast<double>(report.sweeps)},
            {"colors", static_cast<double>(report.colors)},
            {"worst", report.after.worst},
            {"mean", report.after.mean},
            {"inverted", static_cast<double>(report.after.inverted)},
            {"peak_bytes_per_node", peak / nodes},
            {"digest", digest}}},
          seconds,
          digest};
}

Row time_sweep(Subject& subject, const std::string& name, const Options& options, const detail::Tuning& tuning,
               bool with_metric, int repeats) {
  constexpr int sweeps = 3;
  std::optional<detail::DeviceScope> scope;
  if (options.backend == Backend::cuda) scope.emplace(options.device);
  detail::Job job(subject.fresh(with_metric), options, tuning);
  detail::Engine& engine = job.engine();
  std::vector<double> times;
  detail::Survey after;
  for (int i = scope ? -1 : 0; i < repeats; ++i) {
    engine.load();
    const detail::Survey before = engine.survey();
    detail::Run run(engine, options, with_metric ? detail::Measure::metric : detail::Measure::shape, before);
    run.guard_worst();
    detail::Pass pass = run.pass();
    pass.relaxation = detail::Pace(0, sweeps).relaxation;
    const detail::Stopwatch watch;
    engine.sweep(pass, sweeps);
    if (i >= 0) times.push_back(watch.seconds() / sweeps);
    after = engine.survey();
    if (after.inverted > before.inverted || after.worst < before.worst) throw Error(name + " harmed the mesh");
  }
  const detail::Layout layout = engine.layout();
  return {name,
          {{"ms", 1e3 * median(times)},
           {"G_updates_per_s", 1e-9 * layout.free_nodes / median(times)},
           {"worst", after.worst},
           {"mean", after.total.value() / layout.cells}}};
}

int sweeps_to_pass(Subject& subject, Options options, const Quality& rival) {
  for (options.sweeps = 1; options.sweeps <= 50; ++options.sweeps) {
    const Quality reached = smooth(subject.fresh(), options).after;
    if (reached.worst >= rival.worst && reached.mean >= rival.mean) return options.sweeps;
  }
  return 0;
}

}  // namespace planish::benchmark
