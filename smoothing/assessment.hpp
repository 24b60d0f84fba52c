// The figures that Options::assess adds to a report.
#pragma once

#include "smoothing/targets/target_quality.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// Each cell's quality against its target. Empty without Options::assess.
template <class Exec>
struct Assessment {
  Buffer<Exec, double> before, after;
};

/// Adds to the figures of a mesh, and returns each cell's quality against its target.
template <class Exec>
Buffer<Exec, double> assess(Workspace<Exec>& workspace, const CellQuality& reported, Quality& figures) {
  if (!workspace.options.assess) return {};
  const TargetQuality measure{reported, workspace.target.cells};
  auto values = workspace.exec.template allocate<double>(reported.cells.count);
  double* quality = values.data();
  const Survey found =
      workspace.exec.reduce("target quality", values.size(), Survey{}, [=] PLANISH_HD(Index cell, Survey & survey) {
        survey.add(quality[cell] = measure(cell), measure.reported.cells.is_movable(cell));
      });
  figures.target_worst = found.worst;
  figures.target_mean = found.total.value() / reported.cells.count;
  return values;
}

template <class Exec>
Buffer<Exec, double> assess_input(Workspace<Exec>& workspace, Quality& figures) {
  return assess(workspace, {workspace.input.topology().cells(), workspace.input.points(), workspace.target.metric},
                figures);
}

/// Completes the workspace's report.
template <class Exec>
Assessment<Exec> assess_result(Workspace<Exec>& workspace) {
  Report& report = workspace.report;
  return {assess_input(workspace, report.before), assess(workspace, workspace.mesh.quality(), report.after)};
}

}  // namespace planish::detail
