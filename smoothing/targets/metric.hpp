// Target::metric: cells with edges of length 1 in the caller's metric, or in one that is built from a field.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "mesh/metric.hpp"
#include "mesh/warn.hpp"
#include "smoothing/adapt/adapted_metric.hpp"
#include "smoothing/focus.hpp"
#include "smoothing/resample.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

// A metric's demand is the number of cells that it asks for, over the number that there are.

/// Cells cannot be added or removed, so beyond this demand they would be distorted to get their edges' lengths right.
inline constexpr double far_demand = 2;
/// Edges are then twice or half as long as asked, and no cell can score over 0.42.
inline constexpr double mismatched_demand = 4;

inline bool is_off_by(double demand, double factor) { return demand > factor || (demand > 0 && demand < 1 / factor); }

inline std::string describe_demand(double demand) {
  const double times = demand > 1 ? demand : 1 / demand;
  const long tenths = std::lround(10 * std::min(times, 1e6));
  const std::string number = times >= 1e6  ? "over a million"
                             : times >= 10 ? std::to_string(std::lround(times))
                                           : std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
  return "the metric asks for " + number + " times " + (demand > 1 ? "more" : "fewer") + " cells than the mesh has";
}

/// What the options multiply the tensors of a metric with this demand by.
inline double metric_factor(double demand, const Options& options, Report& report) {
  if (options.fit_metric && demand > 0) return 1 / demand;
  const double factor = 1 / (options.metric_scale * options.metric_scale);
  const double asked = demand * factor;
  if (options.fit_far_metric && is_off_by(asked, far_demand)) {
    warn(report, Code::metric_fitted, describe_demand(asked) + ", so it is scaled to fit their number");
    return 1 / demand;
  }
  if (is_off_by(asked, mismatched_demand)) {
    warn(report, Code::metric_mismatch, describe_demand(asked) + ", and smoothing cannot change their number");
  }
  return factor;
}

struct MetricTarget : TargetSource {
  static constexpr TargetTraits traits{.name = Target::metric, .objective = Objective::metric};

  template <class Exec>
  static void loaded(Workspace<Exec>& workspace) {
    Exec& exec = workspace.exec;
    const InputMesh<Exec>& input = workspace.input;
    const bool adapts = workspace.caller.adapt.values != nullptr;
    auto tensors = adapts ? adapted_metric(workspace) : exec.template allocate<Tensor>(input.topology().node_count);
    Tensor* tensor = tensors.data();
    if (!adapts)
      gather_metric(exec, workspace.caller, workspace.caller_points.rows, input.chart(), input.topology().by_id.data(),
                    tensor);
    const double demand = metric_demand(exec, input.topology(), input.positions(), tensor);
    const double factor =
        metric_factor(demand, adapts ? Options{.fit_metric = true} : workspace.options, workspace.report);
    exec.for_each("scale metric", factor != 1 ? tensors.size() : 0,
                  [=] PLANISH_HD(Index node) { tensor[node] = factor * tensor[node]; });

    workspace.mesh.metric = copy_of(exec, tensors);
    workspace.target.metric = workspace.arena.keep(std::move(tensors));
    start_locating(exec, input, workspace.mesh);
  }

  template <class Exec>
  static void untangled(Workspace<Exec>& workspace) {
    const WorkingMesh<Exec>& mesh = workspace.mesh;
    if (workspace.target.kept_cells != nullptr && workspace.report.before.inverted > 0) {
      release_moved_nodes(workspace);
      flag_held_cells(workspace.exec, mesh.view(), workspace.target.kept_cells);
    }
    const Sampler sampler =
        locate_nodes(workspace.exec, workspace.input, workspace.input.points(), workspace.mesh, mesh.points.data());
    const Tensor* input = workspace.target.metric;
    Tensor* out = mesh.metric.data();
    workspace.exec.for_each("sample metric", sampler.free_nodes, [=] PLANISH_HD(Index node) {
      out[node] = sampler.has_moved(node) ? sampler.coordinates(node).sample(input) : input[sampler.input_node(node)];
    });
    mesh.topology->halo.share(workspace.exec, out);
  }
};

}  // namespace planish::detail
