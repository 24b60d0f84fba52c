// The small loops between sweeps. They are functions of their own because CUDA allows no loop body in a private one.
#pragma once

#include <array>

#include "mesh/chart.hpp"
#include "mesh/statistics.hpp"
#include "smoothing/resample.hpp"

namespace planish::detail {

template <class Exec>
Survey survey_mesh(Exec& exec, const Gauge& gauge, const std::uint8_t* awake, Index free_nodes) {
  const Index count = greater(gauge.cells.count, free_nodes);
  return exec.reduce("survey", count, Survey{}, [=] PLANISH_HD(Index i, Survey & survey) {
    if (i < gauge.cells.count) survey.add(gauge(i), gauge.movable(i));
    if (i < free_nodes) survey.awake += awake[i];
  });
}

/// With `movable_only`, cells that have no free node count as ideal.
template <class Exec>
void measure_cells(Exec& exec, const Gauge& gauge, bool movable_only, double* quality) {
  exec.for_each("cell quality", gauge.cells.count, [=] PLANISH_HD(Index cell) {
    quality[cell] = movable_only && !gauge.movable(cell) ? 1.0 : gauge(cell);
  });
}

template <class Exec>
void wake_cells(Exec& exec, const Gauge& gauge, double level, std::uint8_t* awake) {
  exec.for_each("wake cells", gauge.cells.count, [=] PLANISH_HD(Index cell) {
    if (gauge(cell) > level) return;
    for (int k = 0; k < gauge.cells.size(cell); ++k) atomic_store(awake + gauge.cells[cell][k], 1);
  });
}

template <class Exec>
Buffer<Exec, std::uint8_t> unmoved_nodes(Exec& exec, const Buffer<Exec, Point>& positions, const Point* origin) {
  auto flags = exec.template allocate<std::uint8_t>(positions.size());
  std::uint8_t* unmoved = flags.data();
  const Point* points = positions.data();
  exec.for_each("unmoved nodes", flags.size(),
                [=] PLANISH_HD(Index node) { unmoved[node] = same(points[node], origin[node]) ? 1 : 0; });
  return flags;
}

template <class Exec>
void split_colors(Exec& exec, const Buffer<Exec, Index>& colors, const Index* order, int splits) {
  Index* color = colors.data();
  exec.for_each("split colours", colors.size(), [=] PLANISH_HD(Index node) {
    if (color[node] != none) color[node] = color[node] * splits + order[node] % splits;
  });
}

template <class Exec>
void scale_tensors(Exec& exec, const Buffer<Exec, Tensor>& tensors, double factor) {
  Tensor* tensor = tensors.data();
  exec.for_each("scale metric", tensors.size(), [=] PLANISH_HD(Index node) { tensor[node] = factor * tensor[node]; });
}

template <class Exec>
void sample_tensors(Exec& exec, const Sampler& sampler, const Tensor* input, Tensor* out) {
  exec.for_each("sample metric", sampler.free_nodes, [=] PLANISH_HD(Index node) {
    const Point at = sampler.points[node];
    out[node] = same(at, sampler.input.points[node]) ? input[node]
                                                     : sampler.input.spot_in(sampler.homes[node], at).sample(input);
  });
}

/// The mean of a cell's corners, in the caller's coordinates.
template <class Exec>
std::array<double, 3> cell_centre(Exec& exec, const CellTable& cells, Index cell, const Point* plain,
                                  const Chart& chart, const Index* order, Rows<double> caller, int dimension) {
  const auto result = exec.template allocate<double>(3);
  double* centre = result.data();
  exec.for_each("cell centre", 3, [=] PLANISH_HD(Index axis) {
    double sum = 0;
    for (int k = 0; k < cells.size(cell) && axis < dimension; ++k) {
      const Point p = (1 / chart.scale) * plain[cells[cell][k]];
      sum += axis == chart.first ? p.x : axis == chart.second ? p.y : caller[order[cells[cell][k]]][axis];
    }
    centre[axis] = sum / cells.size(cell);
  });
  const auto values = exec.read(centre, 3);
  return {values[0], values[1], values[2]};
}

/// Longitudes and latitudes for projected positions. `start` holds those of `origin`.
template <class Exec>
void unproject_points(Exec& exec, const Chart& chart, Index nodes, const Point* points, const Point* origin,
                      const Point* start, bool single_precision, Point* out) {
  exec.for_each("unproject", nodes, [=] PLANISH_HD(Index node) {
    out[node] = chart.unproject(points[node], origin[node], start[node]);
    if (single_precision && out[node].y != start[node].y) out[node].y = static_cast<float>(out[node].y);
  });
}

template <class Exec>
void project_points(Exec& exec, const Chart& chart, Index nodes, const Point* plain, Point* out) {
  exec.for_each("project", nodes, [=] PLANISH_HD(Index node) { out[node] = chart.project(plain[node]); });
}

/// Leaves alone the coordinates that are already right, so a node that did not move keeps its bits.
template <class Exec>
void scatter_points(Exec& exec, const Chart& chart, Index nodes, const Index* rank, const Point* plain,
                    Rows<double> to) {
  exec.for_each("scatter points", nodes, [=] PLANISH_HD(Index node) {
    const Point now = plain[rank[node]];
    const Point was = chart.plain(to[node]);
    if (now.x != was.x) to[node][chart.first] = now.x / chart.scale;
    if (now.y != was.y) to[node][chart.second] = now.y / chart.scale;
  });
}

template <class Exec>
void copy_rows(Exec& exec, Index count, Rows<const double> from, Rows<double> to, int components) {
  exec.for_each("copy rows", count, [=] PLANISH_HD(Index i) {
    for (int k = 0; k < components; ++k) to[i][k] = from[i][k];
  });
}

template <class Exec>
void paint_nodes(Exec& exec, Index begin, Index end, const Index* order, Index color, Index* colors) {
  exec.for_each("paint nodes", end - begin, [=] PLANISH_HD(Index i) { colors[order[begin + i]] = color; });
}

}  // namespace planish::detail
