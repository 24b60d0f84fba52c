#include "apps/benchmark/suite.hpp"

#include "apps/benchmark/machine.hpp"
#include "apps/benchmark/timings.hpp"
#include "apps/benchmark/vtk_baseline.hpp"
#include "mesh/threads.hpp"
#include "smoothing/cpu/sweep.hpp"

namespace planish::benchmark {
namespace {

using Emit = std::function<void(const Row&)>;

void time_methods(Subject& subject, const Plan& plan, Options options, bool with_metric, const Emit& emit) {
  for (const Method method : {Method::optimize, Method::laplacian, Method::midpoint}) {
    options.method = method;
    const std::string row = label(options) + " sweep, " + std::string(name(method)) + (with_metric ? ", metric" : "");
    emit(time_sweep(subject, row, options, {.block_size = plan.block_size}, with_metric, plan.repeats));
  }
}

void compare_with_vtk(Subject& subject, const Plan& plan, const Emit& emit) {
  // Kept on a surface, each iteration is some hundred times slower, so it gets the filter's own default.
  const VtkSmoothing vtk = smooth_with_vtk(subject, subject.dimension() == 3 ? 20 : 100);
  emit({"vtkSmoothPolyDataFilter",
        {{"ms", 1e3 * vtk.seconds}, {"worst", vtk.quality.worst}, {"mean", vtk.quality.mean}}});
  const auto compare = [&](const std::string& row, const Options& options) {
    CallTiming call = time_whole_call(subject, row, options, plan.repeats);
    call.row.figures.emplace_back("times_vtk", vtk.seconds / call.seconds);
    emit(call.row);
  };
  Options options{.backend = Backend::cpu, .threads = 1};
  compare("cpu x1 call, against VTK", options);
  options.sweeps = sweeps_to_pass(subject, options, vtk.quality);
  if (options.sweeps > 0) compare("cpu x1 call, capped to pass VTK", options);
}

}  // namespace

std::vector<Options> configurations(const Plan& plan) {
  std::vector<Options> all;
  for (const std::string& word : plan.backends) {
    const Options options{.backend = parse<Backend>(word), .device = plan.device};
    if (options.backend == Backend::cuda) all.push_back(options);
    for (const int threads : options.backend == Backend::cpu ? plan.threads : std::vector<int>{}) {
      all.emplace_back(options).threads = detail::Threads(threads).count();
    }
  }
  return all;
}

std::string label(const Options& options) {
  return options.backend == Backend::cuda ? "cuda" : "cpu x" + std::to_string(options.threads);
}

void run_suite(Subject& subject, const Plan& plan, const Emit& emit) {
  std::string digest;
  for (const Options& options : configurations(plan)) {
    if (plan.wants("call")) {
      const CallTiming call = time_whole_call(subject, label(options) + " call", options, plan.repeats);
      emit(call.row);
      if (!digest.empty() && digest != call.digest) throw Error(call.row.name + " gives other coordinates");
      digest = call.digest;
    }
    if (plan.wants("sweep")) time_methods(subject, plan, options, false, emit);
    if (plan.wants("metric") && subject.has_metric()) time_methods(subject, plan, options, true, emit);
    if (plan.wants("device") && options.backend == Backend::cuda) {
      emit(time_device_copy(plan.device));
      emit(time_resident_calls(subject, options, plan.repeats));
    }
  }
  if (plan.wants("scalar")) {
    for (const detail::InstructionSet& set : detail::instruction_sets()) {
      emit(time_sweep(subject, "cpu x1 sweep, optimize, " + std::string(set.name),
                      {.backend = Backend::cpu, .threads = 1}, {.instruction_set = set.name}, false, plan.repeats));
    }
  }
  if (plan.wants("vtk") && subject.mesh().order == 1) compare_with_vtk(subject, plan, emit);
}

}  // namespace planish::benchmark
