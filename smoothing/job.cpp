#include "smoothing/job.hpp"

#include <cmath>
#include <utility>

#include "mesh/arguments.hpp"
#include "mesh/warn.hpp"
#include "smoothing/cpu/threads.hpp"
#include "smoothing/schedule/schedule.hpp"
#include "smoothing/stopwatch.hpp"

namespace planish::detail {
namespace {

/// The sizes at which the GPU is the quicker; docs/performance.md has the measurements.
bool repays_gpu(const MeshView& mesh, const Options& options) {
  const std::size_t work = mesh.node_count * (mesh.metric != nullptr ? 4 : 1);
  if (device_started(options.device)) return work >= 2'000;
  const int threads = Threads(options.threads).count();
  return options.sweeps > 0 && work >= 30'000 + 45'000 * static_cast<std::size_t>(threads);
}

void check_combination(const MeshView& mesh, const Options& options) {
  need(mesh.metric == nullptr || !options.lonlat, "a metric cannot be combined with longitudes and latitudes",
       Code::metric_with_lonlat);
  need(mesh.metric != nullptr || (!options.fit_metric && options.metric_scale == 1), "there is no metric to scale",
       Code::metric_missing);
  need(mesh.memory != Memory::device || options.backend != Backend::cpu,
       "the arrays are on a GPU, but the back end is cpu");
}

std::string short_number(double value) {
  if (value >= 1e6) return "over a million";
  return std::to_string(std::lround(value));
}

void warn_of_metric(double demand, const Summary& before, Report& report) {
  if (demand > 4 || (demand > 0 && demand < 0.25)) {
    warn(report, Code::metric_mismatch,
         "the metric asks for " + short_number(demand > 1 ? demand : 1 / demand) + " times " +
             (demand > 1 ? "more" : "fewer") + " cells than the mesh has, and smoothing cannot change their number");
  }
  if (before.survey.inverted > 0) {
    warn(report, Code::tangled_input,
         "the input is tangled: where it covers a point twice, the metric comes from one layer");
  }
}

/// Every move keeps this promise by itself; this is the check that it was kept.
bool harmed(const Quality& before, const Quality& after) {
  return after.inverted > before.inverted || (before.inverted == 0 && after.worst < before.worst);
}

}  // namespace

Job::Job(MeshView mesh, Options options, const Tuning& tuning) : mesh_(std::move(mesh)), options_(std::move(options)) {
  validate(options_);
  check_arguments(mesh_);
  check_combination(mesh_, options_);
  const Stopwatch watch;
  if (mesh_.memory == Memory::device) {
    options_.backend = Backend::cuda;
    options_.device = device_holding(mesh_);
  }
  if (options_.backend == Backend::automatic) {
    try {
      options_.backend = repays_gpu(mesh_, options_) ? Backend::cuda : Backend::cpu;
      start_engine(tuning);
    } catch (const DeviceError& error) {
      options_.backend = Backend::cpu;
      gpu_failure_ = error.what();
    }
  }
  if (!engine_) start_engine(tuning);
  setup_seconds_ = watch.seconds();
}

void Job::enter(std::optional<DeviceScope>& scope) const {
  if (options_.backend == Backend::cuda) scope.emplace(options_.device);
}

void Job::start_engine(const Tuning& tuning) {
  std::optional<DeviceScope> scope;
  enter(scope);
  engine_ = scope ? make_cuda_engine(mesh_, options_, tuning) : make_cpu_engine(mesh_, options_, tuning);
}

Report Job::smooth(bool reread) {
  std::optional<DeviceScope> scope;
  enter(scope);
  const Stopwatch watch;
  if (reread) engine_->read_points();
  const double demand = engine_->load();
  const double loaded = watch.seconds();
  const double transfer_in = engine_->transfer_seconds() - reported_transfer_;

  const Layout layout = engine_->layout();
  Report report;
  report.nodes = mesh_.node_count;
  report.cells = layout.cells;
  report.free_nodes = layout.free_nodes;
  report.colors = layout.colors;
  report.backend = options_.backend;
  report.method = options_.method;
  if (!gpu_failure_.empty()) warn(report, Code::gpu_unavailable, "running on the CPU: " + gpu_failure_);

  const Summary before = engine_->summarize(Moment::before);
  report.before = before.quality;
  if (mesh_.metric != nullptr) warn_of_metric(demand, before, report);
  run_schedule(*engine_, options_, mesh_.metric != nullptr, before.survey, report);
  engine_->settle();
  report.after = engine_->summarize(Moment::after).quality;
  if (harmed(report.before, report.after)) {
    warn(report, Code::left_unchanged, "rounding would have lowered the worst cell, so the mesh is left as it came");
    engine_->load();
    engine_->summarize(Moment::before);
    report.after = engine_->summarize(Moment::after).quality;
  }
  if (before.survey.inverted > 0 && report.sweeps > 0 && !mesh_.fields.empty()) {
    warn(report, Code::tangled_input,
         "the input is tangled: where it covers a point twice, fields come from one layer");
  }
  engine_->store();

  const double transfer = engine_->transfer_seconds() - std::exchange(reported_transfer_, engine_->transfer_seconds());
  report.seconds = {.transfer = transfer,
                    .setup = std::exchange(setup_seconds_, 0) + loaded - transfer_in,
                    .smooth = watch.seconds() - loaded - (transfer - transfer_in)};
  return report;
}

Quality Job::measure() {
  std::optional<DeviceScope> scope;
  enter(scope);
  engine_->load();
  const Summary summary = engine_->summarize(Moment::after);
  engine_->store_quality();
  return summary.quality;
}

}  // namespace planish::detail
