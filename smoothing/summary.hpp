// The figures that a report gives of the working mesh.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "mesh/quantile.hpp"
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
std::array<double, 3> cell_centre(Workspace<Exec>& workspace, const Topology<Exec>& topology,
                                  const Positions& positions, Index cell) {
  const Chart chart = workspace.input.chart();
  const CellTable cells = topology.cells();
  const Index* ids = topology.ids.data();
  const Rows<double> caller = workspace.caller_points.rows;
  const int dimension = workspace.caller.dimension;
  const SpacePoints in_space(workspace, positions);
  const auto result = workspace.exec.template allocate<double>(3);
  double* centre = result.data();
  workspace.exec.for_each("cell centre", 3, [=] PLANISH_HD(Index axis) {
    Vector3 sum{0, 0, 0};
    for (int k = 0; k < cells.size(cell); ++k) {
      const Index node = cells[cell][k];
      const Point p = positions.points[node];
      sum = sum + (1 / chart.scale) * (chart.form == Form::level ? Vector3{p.x, p.y, 0} : in_space(node, ids[node]));
    }
    const Vector3 mean{sum.x / cells.size(cell), sum.y / cells.size(cell), sum.z / cells.size(cell)};
    centre[axis] = axis == 0 ? mean.x : axis == 1 ? mean.y : mean.z;
    if (chart.form != Form::level && !chart.lonlat) return;
    const Point p = chart.spherical() ? chart.globe.degrees_at(mean) : Point{chart.globe.wrapped(mean.x), mean.y};
    double across = 0;
    for (int k = 0; k < cells.size(cell) && axis < dimension; ++k) across += caller[ids[cells[cell][k]]][axis];
    centre[axis] = axis == chart.first ? p.x : axis == chart.second ? p.y : across / cells.size(cell);
  });
  const auto values = workspace.exec.read(centre, 3);
  return {values[0], values[1], values[2]};
}

struct LowestCell {
  double quality = infinity;
  std::int64_t id = INT64_MAX;
  std::array<double, 3> location{};

  void merge(const LowestCell& other) {
    if (std::pair(other.quality, other.id) < std::pair(quality, id)) *this = other;
  }
};

/// Of the whole mesh, from that of this rank's own cells.
template <class Exec>
LowestCell lowest_cell(Workspace<Exec>& workspace, const Topology<Exec>& topology, const Positions& positions,
                       const LeastAt& own) {
  LowestCell lowest;
  if (own.index != last_index) {
    lowest.quality = own.value;
    lowest.id = id_of(workspace.caller.cell_ids, own.index);
    lowest.location = cell_centre(workspace, topology, positions, own.index);
  }
  return merged(workspace.exec.seams, lowest);
}

template <class Exec>
void add_orthogonality(Workspace<Exec>& workspace, Quality& figures) {
  const Topology<Exec>& topology = *workspace.mesh.topology;
  const Positions positions = workspace.mesh.positions();
  const auto centres = workspace.exec.template allocate<Point>(topology.cells().corner_range());
  const CentreTable table{topology.cells(), workspace.twins(topology, positions), centres.data()};
  update_centres(workspace.exec, table, positions);
  const Orthogonality found = measure_orthogonality(workspace.exec, table);
  figures.max_cosine = cosine_for(found.worst_tangent());
  figures.mean_cosine = found.mean();
  figures.skewed_edges = found.skewed;
}

/// A mesh whose cells are all left out has nothing to better, and counts as ideal.
template <class Exec>
Summary<Exec> summarize(Workspace<Exec>& workspace) {
  constexpr std::size_t named_inverted_cells = 10;
  Exec& exec = workspace.exec;
  const CellQuality measure = workspace.mesh.quality();
  const Index count = measure.cells.count;
  auto values = exec.template allocate<double>(count);
  const Extremes own = find_extremes(exec, measure, values.data());
  const Extremes found = merged(exec.seams, own);
  const Topology<Exec>& topology = *workspace.mesh.topology;
  const Index counted = topology.counted_cells();
  Summary<Exec> summary{
      {.left_out = static_cast<std::size_t>(topology.left_out), .surface = workspace.input.chart().faceted()},
      found.survey,
      found.angles,
      {}};
  Quality& q = summary.quality;
  if (workspace.options.target == Target::orthogonal || workspace.caller.orthogonal) add_orthogonality(workspace, q);
  if (counted == 0) {
    q.min = q.worst = q.p1 = q.mean = 1;
    summary.cell_qualities = std::move(values);
    return summary;
  }

  const CountedQuality in_figures{measure.cells, values.data()};
  auto bins = quality_histogram(exec, in_figures, count);
  const LowestCell lowest =
      lowest_cell(workspace, topology, {PlanePoints<Exec>(workspace).data(), measure.heights}, own.lowest);
  q.min = lowest.quality;
  q.min_cell = lowest.id;
  q.min_location = lowest.location;
  q.worst = found.survey.worst;
  q.p1 = std::max(q.min, quantile(exec, in_figures, count, bins, counted, 0.01));
  q.mean = found.survey.total.value() / counted;
  q.inverted = found.survey.inverted;
  q.min_angle = degrees_of_key(std::min(found.angles.triangles, found.angles.quads));
  q.max_angle = degrees_of_key(found.angles.greatest);
  bins.back().value -= merged(exec.seams, Count{count}).value - counted;
  for (int bin = 0; bin < quality_bins; ++bin) q.histogram[bin * q.histogram.size() / quality_bins] += bins[bin].value;
  q.inverted_cells =
      first_inverted(exec, workspace.caller, measure.cells, values.data(), std::min(q.inverted, named_inverted_cells));
  summary.cell_qualities = std::move(values);
  return summary;
}

}  // namespace planish::detail
