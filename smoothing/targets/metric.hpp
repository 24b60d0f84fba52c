// Target::metric: cells with edges of length 1 in the caller's metric.
#pragma once

#include <cmath>
#include <string>

#include "mesh/metric.hpp"
#include "mesh/warn.hpp"
#include "smoothing/resample.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// `demand` is the number of cells that the metric asks for, over the number that there are.
inline void warn_of_demand(double demand, Report& report) {
  constexpr double far_off = 4;  // edges are then twice or half as long as asked, and no cell can score over 0.42
  const bool mismatched = demand > far_off || (demand > 0 && demand < 1 / far_off);
  if (!mismatched) return;
  const double times = demand > 1 ? demand : 1 / demand;
  warn(report, Code::metric_mismatch,
       "the metric asks for " + (times >= 1e6 ? "over a million" : std::to_string(std::lround(times))) + " times " +
           (demand > 1 ? "more" : "fewer") + " cells than the mesh has, and smoothing cannot change their number");
}

struct MetricTarget : TargetSource {
  static constexpr TargetTraits traits{.name = Target::metric, .objective = Objective::metric};

  template <class Exec>
  static void loaded(Workspace<Exec>& workspace) {
    Exec& exec = workspace.exec;
    const InputMesh<Exec>& input = workspace.input;
    const Options& options = workspace.options;
    auto tensors = exec.template allocate<Tensor>(input.topology().node_count);
    Tensor* tensor = tensors.data();
    gather_metric(exec, workspace.caller, input.chart(), input.topology().by_id.data(), tensor);
    const double demand = metric_demand(exec, input.topology().cells(), input.points(), tensor);
    const double factor =
        options.fit_metric && demand > 0 ? 1 / demand : 1 / (options.metric_scale * options.metric_scale);
    exec.for_each("scale metric", factor != 1 ? tensors.size() : 0,
                  [=] PLANISH_HD(Index node) { tensor[node] = factor * tensor[node]; });
    warn_of_demand(demand * factor, workspace.report);

    workspace.mesh.metric = copy_of(exec, tensors);
    workspace.target.metric = workspace.arena.keep(std::move(tensors));
    start_locating(exec, input, workspace.mesh);
  }

  template <class Exec>
  static void untangled(Workspace<Exec>& workspace) {
    const WorkingMesh<Exec>& mesh = workspace.mesh;
    const Sampler sampler =
        locate_nodes(workspace.exec, workspace.input, workspace.input.points(), workspace.mesh, mesh.points.data());
    const Tensor* input = workspace.target.metric;
    Tensor* out = mesh.metric.data();
    workspace.exec.for_each("sample metric", sampler.free_nodes, [=] PLANISH_HD(Index node) {
      out[node] = sampler.has_moved(node) ? sampler.coordinates(node).sample(input) : input[sampler.input_node(node)];
    });
  }
};

}  // namespace planish::detail
