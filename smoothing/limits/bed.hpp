// What a shallow-water solver feels of a bed. Water stands up to the datum.
#pragma once

#include <algorithm>

#include "mesh/fields.hpp"
#include "smoothing/field_change.hpp"
#include "smoothing/limits/drift.hpp"

namespace planish::detail {

inline constexpr double gravity = 9.81;

/// Null if the mesh has none.
inline const FieldView* bed_of(const MeshView& mesh) {
  const auto found = std::ranges::find_if(mesh.fields, is_bed<FieldView>);
  return found != mesh.fields.end() ? &*found : nullptr;
}

/// In the caller's order: 0 on land, and NaN where the bed is missing.
template <class Exec>
Buffer<Exec, double> water_depths(Workspace<Exec>& workspace, const FieldView& bed, Rows<const double> values) {
  auto depths = workspace.exec.template allocate<double>(workspace.caller.node_count);
  double* depth = depths.data();
  const NoData missing = workspace.missing_in(bed);
  const double down = bed.kind == FieldKind::depth ? 1 : -1;
  workspace.exec.for_each("water depths", depths.size(), [=] PLANISH_HD(Index i) {
    depth[i] = missing(*values[i]) ? not_a_number : greater(down * *values[i], 0.0);
  });
  return depths;
}

/// The time that a wave takes along the edge where that is least, at the depth of its deeper end.
template <class Exec>
double least_time_step(Workspace<Exec>& workspace, const Topology<Exec>& topology, const Positions& positions,
                       const Point* plane_points, const double* depth) {
  const Chart chart = workspace.input.chart();
  const CellTable cells = topology.cells();
  const Index* ids = topology.ids.data();
  const double unit = chart.lonlat ? metres_per_degree : 1 / chart.scale;
  const double quickest = greatest_magnitude(workspace.exec, "time step", cells.count, [=] PLANISH_HD(Index cell) {
    double most = 0;
    cells.for_each_side(cell, [&](Index side) {
      const Index from = cells.node_at(side), to = cells.stored_wedge(side).next;
      const double shrinkage =
          chart.projected() ? cosine_of_degrees((plane_points[from].y + plane_points[to].y) / 2) : 1;
      for (const Index end : {from, to}) {
        if (depth[ids[end]] > 0)
          most = greater(most, root(gravity * depth[ids[end]]) / (shrinkage * positions.distance(from, to)));
      }
    });
    return most;
  });
  return unit / quickest;
}

/// Returns the input's water depths.
template <class Exec>
Buffer<Exec, double> assess_bed(Workspace<Exec>& workspace, const FieldView& bed, Rows<const double> values,
                                Quality& figures) {
  const InputMesh<Exec>& input = workspace.input;
  auto depths = water_depths(workspace, bed, values);
  figures.min_time_step =
      least_time_step(workspace, input.topology(), input.positions(), input.plane_points(), depths.data());
  return depths;
}

/// Completes the workspace's report. With no sampler, the bed has travelled with its nodes.
template <class Exec>
void assess_bed_change(Workspace<Exec>& workspace, const FieldView& bed, Rows<const double> before,
                       Rows<const double> after, const FieldChange<Exec>& integrals, const Point* plane_points,
                       const Sampler* sampler) {
  Exec& exec = workspace.exec;
  Report& report = workspace.report;
  const auto old_depths = assess_bed(workspace, bed, before, report.before),
             new_depths = water_depths(workspace, bed, after);
  const double *was = old_depths.data(), *now = new_depths.data();
  report.after.min_time_step =
      least_time_step(workspace, *workspace.mesh.topology, workspace.mesh.positions(), plane_points, now);
  report.change.volume = integrals.of({was, 1}, {now, 1}, 1, {not_a_number, not_a_number});
  report.change.wet_dry = count_where(exec, "wet and dry", old_depths.size(),
                                      [=] PLANISH_HD(Index i) { return (was[i] > 0) != (now[i] > 0); });
  if (sampler != nullptr)
    report.change.depth =
        greatest_drift(workspace, *sampler, {before, after, 1, {workspace.options.no_data, bed.fill_value}});
}

}  // namespace planish::detail
