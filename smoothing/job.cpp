#include "smoothing/job.hpp"

#include <utility>

#include "mesh/arguments.hpp"
#include "mesh/threads.hpp"
#include "mesh/warn.hpp"
#include "smoothing/combinations.hpp"
#include "smoothing/stopwatch.hpp"

namespace planish::detail {
namespace {

/// The sizes at which the GPU is the quicker; docs/performance.md has the measurements.
bool repays_gpu(const MeshView& mesh, const Options& options) {
  constexpr std::size_t metric_cost = 4;      // in nodes without one
  constexpr std::size_t launch_cost = 2'000;  // the nodes that a core smooths while a call's kernels are launched
  constexpr std::size_t start_cost = 30'000;  // those that the CPU smooths while CUDA starts,
  constexpr std::size_t per_thread = 45'000;  // and more for each thread
  const std::size_t work = mesh.node_count * (has_metric(mesh) ? metric_cost : 1);
  if (device_started(options.device)) return work >= launch_cost;
  return options.sweeps > 0 && work >= start_cost + per_thread * Threads(options.threads).count();
}

}  // namespace

Job::Job(MeshView mesh, Options options, const Tuning& tuning) : mesh_(std::move(mesh)), options_(std::move(options)) {
  options_.lonlat = options_.lonlat || mesh_.lonlat;
  validate(options_);
  check_arguments(mesh_);
  check_combination(mesh_, options_);
  const Stopwatch watch;
  if (mesh_.memory == Memory::device) {
    options_.backend = Backend::cuda;
    options_.device = device_holding(mesh_, options_.flip);
  }
  if (options_.backend == Backend::automatic) {
    try {
      options_.backend = repays_gpu(mesh_, options_) ? Backend::cuda : Backend::cpu;
      // A rank cannot start its set-up again, since the others would not.
      if (tuning.seams == nullptr) start_pipeline(tuning);
      if (!pipeline_ && options_.backend == Backend::cuda) start_device(options_.device);
    } catch (const DeviceError& error) {
      options_.backend = Backend::cpu;
      gpu_failure_ = error.what();
    }
  }
  if (!pipeline_) start_pipeline(tuning);
  setup_seconds_ = watch.seconds();
}

Job::~Job() {
  std::optional<DeviceScope> scope;
  try {
    enter(scope);
  } catch (const DeviceError&) {
    // The device is gone, as when the process ends. The pipeline finds that out too, and lets go quietly.
    scope.reset();
  }
  pipeline_.reset();
}

void Job::enter(std::optional<DeviceScope>& scope) const {
  if (options_.backend == Backend::cuda) scope.emplace(options_.device);
}

void Job::start_pipeline(const Tuning& tuning) {
  std::optional<DeviceScope> scope;
  enter(scope);
  pipeline_ = scope ? make_cuda_pipeline(mesh_, options_, tuning) : make_cpu_pipeline(mesh_, options_, tuning);
}

Report Job::smooth(bool reread, const Schedule& schedule) {
  std::optional<DeviceScope> scope;
  enter(scope);
  Report report;
  report.nodes = mesh_.node_count;
  report.backend = options_.backend;
  report.method = options_.method;
  if (!gpu_failure_.empty()) warn(report, Code::gpu_unavailable, "running on the CPU: " + gpu_failure_);
  report = pipeline_->smooth(report, schedule, reread);
  report.seconds.setup += std::exchange(setup_seconds_, 0);
  return report;
}

Quality Job::measure() {
  std::optional<DeviceScope> scope;
  enter(scope);
  return pipeline_->measure();
}

}  // namespace planish::detail
