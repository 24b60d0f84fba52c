// Reads the caller's metric, in any of its layouts, as plane tensors in working coordinates.
#pragma once

#include "mesh/chart.hpp"

namespace planish::detail {

/// Among xx yy zz xy yz xz.
PLANISH_INLINE int mixed_component(const Chart& chart) { return chart.second == chart.first + 1 ? 3 + chart.first : 5; }

/// For 6 or 9 components.
PLANISH_INLINE Tensor tilted_tensor(const double* m, int components, const Axes& axes) {
  const bool full = components == 9;
  const double xy = full ? (m[1] + m[3]) / 2 : m[3], yz = full ? (m[5] + m[7]) / 2 : m[4],
               xz = full ? (m[2] + m[6]) / 2 : m[5];
  const auto image = [&](const Vector3& v) {
    return Vector3{dot({m[0], xy, xz}, v), dot({xy, m[full ? 4 : 1], yz}, v), dot({xz, yz, m[full ? 8 : 2]}, v)};
  };
  return {dot(axes.first, image(axes.first)), dot(axes.first, image(axes.second)),
          dot(axes.second, image(axes.second))};
}

/// For a mesh in degrees, the metres in a working unit at one of the caller's points; otherwise 1.
PLANISH_INLINE double metres_at(const double* point, const Chart& chart) {
  if (!chart.lonlat) return 1;
  const double latitude = point[chart.second];
  return metres_per_degree * (chart.projected() && has_projection(latitude) ? cosine_of_degrees(latitude) : 1);
}

PLANISH_INLINE Tensor plane_tensor(const double* m, int components, const Chart& chart) {
  const int a = chart.first;
  const int b = chart.second;
  if (components == 1) {
    const double size = m[0] * chart.scale;
    const double entry = size > 0 ? 1 / (size * size) : 0.0;
    return {entry, 0, entry};
  }
  const Tensor tensor = chart.tilted()    ? tilted_tensor(m, components, chart.axes)
                        : components == 3 ? Tensor{m[0], m[1], m[2]}
                        : components == 4 ? Tensor{m[0], (m[1] + m[2]) / 2, m[3]}
                        : components == 6 ? Tensor{m[a], m[mixed_component(chart)], m[b]}
                                          : Tensor{m[4 * a], (m[3 * a + b] + m[3 * b + a]) / 2, m[4 * b]};
  return (1 / chart.scale) * ((1 / chart.scale) * tensor);
}

/// The reverse, for 6 components. Those across the plane are 0.
PLANISH_INLINE void write_space_tensor(const Tensor& tensor, const Chart& chart, double* m) {
  const Tensor given = chart.scale * (chart.scale * tensor);
  const Point along[3] = {chart.axes.flat({1, 0, 0}), chart.axes.flat({0, 1, 0}), chart.axes.flat({0, 0, 1})};
  for (int k = 0; k < 3; ++k) {
    m[k] = 0 + length2(given, along[k]);  // never -0
    m[3 + k] = 0 + dot(along[k], given * along[(k + 1) % 3]);
  }
}

/// Refuses a tensor that is not positive definite. `by_id` places the caller's nodes in `out`.
template <class Exec>
void gather_metric(Exec& exec, const MeshView& mesh, Rows<double> points, const Chart& chart, const Index* by_id,
                   Tensor* out) {
  const int components = mesh.metric_components;
  const auto loan = exec.borrow(mesh.metric, mesh.node_count, components);
  const Rows<const double> source = loan.rows;
  const Index bad = first_where(exec, "gather metric", mesh.node_count, [=] PLANISH_HD(Index node) {
    const double unit = metres_at(points[node], chart);
    const Tensor m = (unit * unit) * plane_tensor(source[node], components, chart);
    out[by_id[node]] = m;
    return !(m.xx > 0 && determinant(m) > 0 && finite(determinant(m)));
  });
  if (bad != none) {
    throw MeshError("the metric at " + node_name(mesh, bad) +
                    (components == 1 ? " is not a positive edge length" : " is not positive definite"));
  }
}

/// How many cells the metric asks for, over how many the mesh has.
template <class Exec>
double metric_demand(Exec& exec, const Topology<Exec>& topology, const Positions& positions, const Tensor* tensors) {
  const CellTable cells = topology.cells();
  const double sum = ordered_sum(exec, "metric demand", cells.count, [=] PLANISH_HD(Index cell) {
    if (cells.is_ghost(cell)) return 0.0;
    return cells.area(cell, positions) * root(determinant(cells.mean_tensor(cell, tensors))) /
           (cells.is_triangle(cell) ? root3 / 4 : 1);
  });
  return sum / topology.counted_cells();
}

}  // namespace planish::detail
