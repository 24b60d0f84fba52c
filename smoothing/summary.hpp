// The figures that a report gives of the working mesh.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "smoothing/plane_points.hpp"

namespace planish::detail {

template <class Exec>
struct Summary {
  Quality quality;
  Survey survey;
  Angles angles;
  Buffer<Exec, double> cell_qualities;
};

/// The mean of a cell's corners, in the caller's coordinates.
template <class Exec>
std::array<double, 3> cell_centre(Workspace<Exec>& workspace, const Topology<Exec>& topology, const Point* plane_points,
                                  Index cell) {
  const Chart chart = workspace.input.chart();
  const CellTable cells = topology.cells();
  const Index* ids = topology.ids.data();
  const Rows<double> caller = workspace.caller_points.rows;
  const int dimension = workspace.caller.dimension;
  const auto result = workspace.exec.template allocate<double>(3);
  double* centre = result.data();
  workspace.exec.for_each("cell centre", 3, [=] PLANISH_HD(Index axis) {
    double sum = 0;
    for (int k = 0; k < cells.size(cell) && axis < dimension; ++k) {
      const Point p = (1 / chart.scale) * plane_points[cells[cell][k]];
      sum += axis == chart.first ? p.x : axis == chart.second ? p.y : caller[ids[cells[cell][k]]][axis];
    }
    centre[axis] = sum / cells.size(cell);
  });
  const auto values = workspace.exec.read(centre, 3);
  return {values[0], values[1], values[2]};
}

template <class Exec>
Summary<Exec> summarize(Workspace<Exec>& workspace) {
  constexpr std::size_t named_inverted_cells = 10;
  Exec& exec = workspace.exec;
  const CellQuality measure = workspace.mesh.quality();
  const Index count = measure.cells.count;
  auto values = exec.template allocate<double>(count);
  const Extremes found = find_extremes(exec, measure, values.data());
  const auto bins = quality_histogram(exec, values.data(), count);
  Summary<Exec> summary{{}, found.survey, found.angles, {}};
  Quality& q = summary.quality;
  q.min = found.min;
  q.worst = found.survey.worst;
  q.p1 = std::max(q.min, quantile(exec, values.data(), count, bins, 0.01));
  q.mean = found.survey.total.value() / count;
  q.inverted = found.survey.inverted;
  q.min_angle = degrees_of(std::min(found.angles.triangles, found.angles.quads));
  q.max_angle = degrees_of(found.angles.greatest);
  for (int bin = 0; bin < quality_bins; ++bin) q.histogram[bin * q.histogram.size() / quality_bins] += bins[bin];
  q.min_cell = id_of(workspace.caller.cell_ids, found.min_cell);
  q.min_location =
      cell_centre(workspace, *workspace.mesh.topology, PlanePoints<Exec>(workspace).data(), found.min_cell);
  for (const Index cell : first_inverted(exec, values.data(), count, std::min(q.inverted, named_inverted_cells))) {
    q.inverted_cells.push_back(id_of(workspace.caller.cell_ids, cell));
  }
  summary.cell_qualities = std::move(values);
  return summary;
}

}  // namespace planish::detail
