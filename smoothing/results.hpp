// Writes the results to the caller's arrays.
#pragma once

#include <vector>

#include "mesh/metric.hpp"
#include "smoothing/assessment.hpp"
#include "smoothing/new_fields.hpp"
#include "smoothing/plane_points.hpp"
#include "smoothing/remap.hpp"

namespace planish::detail {

/// To an array that the caller may not have asked for.
template <class Exec, class Values>
void deliver(Exec& exec, const Values& values, ElementOf<Values>* to) {
  if (to != nullptr && values.size() > 0) exec.deliver(values.data(), values.size(), to);
}

/// Leaves alone the coordinates that are already right, so a node that did not move keeps its bits.
template <class Exec>
void write_points(Workspace<Exec>& workspace, const Point* plane, const typename Exec::template Loan<double>& loan) {
  const Chart chart = workspace.input.chart();
  const Index* by_id = workspace.mesh.topology->by_id.data();
  const Rows<double> to = loan.rows;
  const SpacePoints in_space(workspace, {plane, workspace.mesh.heights.data()});
  workspace.exec.for_each("scatter points", workspace.caller.node_count, [=] PLANISH_HD(Index id) {
    if (chart.spherical()) {
      const Vector3 now = in_space(by_id[id], id);
      if (same(now, chart.in_space(to[id]))) return;
      const Point degrees = chart.globe.degrees_at(now);
      to[id][chart.first] = degrees.x;
      to[id][chart.second] = degrees.y;
      return;
    }
    if (chart.form != Form::level) {
      const Vector3 now = in_space(by_id[id], id), was = chart.in_space(to[id]);
      if (bits_of(now.x) != bits_of(was.x)) to[id][0] = now.x / chart.scale;
      if (bits_of(now.y) != bits_of(was.y)) to[id][1] = now.y / chart.scale;
      if (bits_of(now.z) != bits_of(was.z)) to[id][2] = now.z / chart.scale;
      return;
    }
    const Point now = plane[by_id[id]];
    const Point was = chart.in_plane(to[id]);
    if (bits_of(now.x) != bits_of(was.x)) to[id][chart.first] = chart.globe.wrapped(now.x / chart.scale);
    if (bits_of(now.y) != bits_of(was.y)) to[id][chart.second] = now.y / chart.scale;
  });
  workspace.exec.give_back(loan);
}

/// In the caller's order and units.
template <class Exec>
Buffer<Exec, double> space_tensors(Workspace<Exec>& workspace) {
  const Chart chart = workspace.input.chart();
  const Index* by_id = workspace.mesh.topology->by_id.data();
  const Tensor* metric = workspace.mesh.metric.data();
  auto values = workspace.exec.template allocate<double>(6 * workspace.caller.node_count);
  const Rows<double> to{values.data(), 6};
  workspace.exec.for_each("scatter metric", workspace.caller.node_count,
                          [=] PLANISH_HD(Index id) { write_space_tensor(metric[by_id[id]], chart, to[id]); });
  return values;
}

/// All that can fail comes first, so that a failure leaves the caller's arrays as they were.
template <class Exec>
void store_results(Workspace<Exec>& workspace, const Buffer<Exec, double>& before, const Buffer<Exec, double>& after,
                   const Assessment<Exec>& assessment) {
  Exec& exec = workspace.exec;
  const MeshView& caller = workspace.caller;
  const auto nodes = static_cast<Index>(caller.node_count);
  const PlanePoints<Exec> plane(workspace);
  const bool travel = caller.reference != nullptr;
  const bool has_heights = !travel && workspace.options.z_as_field && caller.dimension == 3;
  const Rows<double> z{workspace.caller_points.rows.data + 2, workspace.caller_points.rows.stride};
  const bool remaps = workspace.options.flip && !caller.cell_fields.empty();
  std::vector<Buffer<Exec, double>> fields, cell_fields;
  Buffer<Exec, double> heights;
  if (travel) {
    if (workspace.options.assess && !caller.fields.empty()) resample_fields<Exec>(workspace, plane.data(), nullptr);
  } else if (has_heights || remaps || !caller.fields.empty()) {
    const Resampler<Exec> resampler(workspace, plane.data());
    fields = resample_fields(workspace, plane.data(), &resampler);
    if (remaps) cell_fields = remap_cell_fields(workspace, resampler.sampler());
    const NoData missing = workspace.missing_in({});
    if (has_heights) heights = resampler({z.data, z.stride}, 1, missing);
  }
  const Topology<Exec>& topology = *workspace.mesh.topology;
  const auto colors =
      caller.colors != nullptr ? node_colors(exec, topology, topology.ids.data()) : Buffer<Exec, Index>();
  if (caller.colors != nullptr) paint_middles(exec, topology, colors.data());
  const auto cells =
      workspace.options.flip ? workspace.layout.connectivity(exec, topology) : Buffer<Exec, std::int32_t>();
  const bool gives_metric = caller.adapt.values != nullptr && caller.adapted_metric != nullptr;
  const auto metric = gives_metric ? space_tensors(workspace) : Buffer<Exec, double>();
  exec.finish();

  if (has_heights) copy_rows(exec, nodes, {heights.data(), 1}, z, 1);
  write_points(workspace, plane.data(), workspace.caller_points);
  for (std::size_t i = 0; i < fields.size(); ++i) deliver(exec, fields[i], caller.fields[i].values);
  for (std::size_t i = 0; i < cell_fields.size(); ++i) deliver(exec, cell_fields[i], caller.cell_fields[i].values);
  deliver(exec, cells, static_cast<std::int32_t*>(caller.new_connectivity));
  deliver(exec, metric, caller.adapted_metric);
  deliver(exec, colors, caller.colors);
  deliver(exec, before, caller.quality_before);
  deliver(exec, after, caller.quality);
  if (workspace.options.assess) {
    deliver(exec, assessment.before.size() > 0 ? assessment.before : before, caller.target_quality_before);
    deliver(exec, assessment.after.size() > 0 ? assessment.after : after, caller.target_quality);
  }
  exec.finish();
}

}  // namespace planish::detail
