// The figures that Options::assess adds to a report.
#pragma once

#include "smoothing/change.hpp"
#include "smoothing/solver_measures.hpp"
#include "smoothing/summary.hpp"
#include "smoothing/targets/target_quality.hpp"

namespace planish::detail {

/// Each cell's quality against its target. Empty without Options::assess, or if that is its reported quality.
template <class Exec>
struct Assessment {
  Buffer<Exec, double> before, after;
};

struct TargetSurvey {
  Survey survey;
  LeastAt lowest;

  PLANISH_INLINE void merge(const TargetSurvey& other) {
    survey.merge(other.survey);
    lowest.merge(other.lowest);
  }
};

/// Adds to the figures of a mesh, and returns its part of an Assessment.
template <class Exec>
Buffer<Exec, double> assess(Workspace<Exec>& workspace, const Topology<Exec>& topology, const CellQuality& reported,
                            const Point* plane_points, Quality& figures) {
  Exec& exec = workspace.exec;
  const SolverMeasures solver = merged(exec.seams, solver_measures(exec, topology, reported.positions(), plane_points));
  figures.min_edge = root(solver.min_edge2) / workspace.input.chart().scale;
  figures.max_area_ratio = solver.max_area_ratio;
  figures.max_non_orthogonality = degrees_of_key(solver.max_skew);
  figures.max_valence = solver.max_valence;

  if (!workspace.target.has_cell_targets() || topology.counted_cells() == 0) {
    figures.target_worst = figures.worst;
    figures.target_mean = figures.mean;
    figures.target_min_cell = figures.min_cell;
    figures.target_min_location = figures.min_location;
    return {};
  }
  const CellTable cells = reported.cells;
  auto values = cell_qualities(exec, TargetQuality{reported, workspace.target}, cells.count);
  const double* quality = values.data();
  const auto found =
      exec.reduce("target quality", values.size(), TargetSurvey{}, [=] PLANISH_HD(Index cell, TargetSurvey & partial) {
        if (!cells.is_counted(cell)) return;
        partial.survey.add(quality[cell], cells.is_movable(cell), cells.is_triangle(cell));
        partial.lowest.add(quality[cell], cell);
      });
  const Survey survey = merged(exec.seams, found.survey);
  const LowestCell lowest = lowest_cell(workspace, topology, {plane_points, reported.heights}, found.lowest);
  figures.target_worst = survey.worst;
  figures.target_mean = survey.total.value() / topology.counted_cells();
  figures.target_min_cell = lowest.id;
  figures.target_min_location = lowest.location;
  return values;
}

template <class Exec>
Buffer<Exec, double> assess_input(Workspace<Exec>& workspace, Quality& figures) {
  if (!workspace.options.assess) return {};
  const InputMesh<Exec>& input = workspace.input;
  return assess(workspace, input.topology(), input.quality(workspace.target.metric), input.plane_points(), figures);
}

/// Completes the workspace's report, but for the change of the fields.
template <class Exec>
Assessment<Exec> assess_result(Workspace<Exec>& workspace) {
  if (!workspace.options.assess) return {};
  Report& report = workspace.report;
  measure_change(workspace, report.change);
  const PlanePoints<Exec> plane(workspace);
  return {assess_input(workspace, report.before),
          assess(workspace, *workspace.mesh.topology, workspace.mesh.quality(), plane.data(), report.after)};
}

}  // namespace planish::detail
