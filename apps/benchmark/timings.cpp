#include "apps/benchmark/timings.hpp"

#include <algorithm>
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

Row time_sweep(Subject& subject, const std::string& name, Options options, const detail::Tuning& tuning,
               bool with_metric, int repeats) {
  constexpr int sweeps = 3;
  options.target = Target::shape;
  detail::Job job(subject.fresh(with_metric), options, tuning);
  std::vector<double> times;
  detail::Survey after;
  int moved = 0;  // a middle that only follows its corners is no update
  const auto three_sweeps = [&](detail::Run& run) {
    run.look();  // as before any round, which decides what is in the cache
    run.settle();
    moved = run.counts().free_nodes + run.counts().bends;
    detail::Pass pass = run.pass();
    pass.relaxation = detail::RoundPlan(0, sweeps).relaxation;
    const detail::Stopwatch watch;
    run.engine().sweep(pass, sweeps);
    times.push_back(watch.seconds() / sweeps);
    after = run.engine().survey();
    if (after.inverted > run.now().inverted || after.worst < run.now().worst) throw Error(name + " harmed the mesh");
    run.engine().roll_back();  // so that each repeat starts from the same mesh
    run.engine().tell_target(detail::TargetEvent::untangled);
  };
  if (options.backend == Backend::cuda) job.smooth(false, three_sweeps);
  times.clear();
  Report report;
  for (int i = 0; i < repeats; ++i) report = job.smooth(false, three_sweeps);
  return {name,
          {{"ms", 1e3 * median(times)},
           {"G_updates_per_s", 1e-9 * static_cast<double>(moved) / median(times)},
           {"worst", after.worst},
           {"mean", after.total.value() / static_cast<double>(report.cells)}}};
}

int sweeps_to_pass(Subject& subject, Options options, const Quality& rival) {
  for (options.sweeps = 1; options.sweeps <= 50; ++options.sweeps) {
    const Quality reached = smooth(subject.fresh(), options).after;
    if (reached.worst >= rival.worst && reached.mean >= rival.mean) return options.sweeps;
  }
  return 0;
}

}  // namespace planish::benchmark
