// Reads the caller's metric, in any of its layouts, as plane tensors in working coordinates.
#pragma once

#include "mesh/chart.hpp"

namespace planish::detail {

/// Among xx yy zz xy yz xz.
PLANISH_INLINE int mixed_component(const Chart& chart) { return chart.second == chart.first + 1 ? 3 + chart.first : 5; }

PLANISH_INLINE Tensor plane_tensor(const double* m, int components, const Chart& chart) {
  const int a = chart.first;
  const int b = chart.second;
  if (components == 1) {
    const double size = m[0] * chart.scale;
    const double entry = size > 0 ? 1 / (size * size) : 0.0;
    return {entry, 0, entry};
  }
  const Tensor tensor = components == 3   ? Tensor{m[0], m[1], m[2]}
                        : components == 4 ? Tensor{m[0], (m[1] + m[2]) / 2, m[3]}
                        : components == 6 ? Tensor{m[a], m[mixed_component(chart)], m[b]}
                                          : Tensor{m[4 * a], (m[3 * a + b] + m[3 * b + a]) / 2, m[4 * b]};
  return (1 / chart.scale) * ((1 / chart.scale) * tensor);
}

/// The reverse, for 6 components. Those across the plane are 0.
PLANISH_INLINE void write_space_tensor(const Tensor& tensor, const Chart& chart, double* m) {
  const Tensor given = chart.scale * (chart.scale * tensor);
  for (int k = 0; k < 6; ++k) m[k] = 0;
  m[chart.first] = given.xx;
  m[mixed_component(chart)] = given.xy;
  m[chart.second] = given.yy;
}

/// Refuses a tensor that is not positive definite. `by_id` places the caller's nodes in `out`.
template <class Exec>
void gather_metric(Exec& exec, const MeshView& mesh, const Chart& chart, const Index* by_id, Tensor* out) {
  const int components = mesh.metric_components;
  const auto loan = exec.borrow(mesh.metric, mesh.node_count, components);
  const Rows<const double> source = loan.rows;
  const Index bad = first_where(exec, "gather metric", mesh.node_count, [=] PLANISH_HD(Index node) {
    const Tensor m = plane_tensor(source[node], components, chart);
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
double metric_demand(Exec& exec, const CellTable& cells, const Point* points, const Tensor* tensors) {
  const double sum = ordered_sum(exec, "metric demand", cells.count, [=] PLANISH_HD(Index cell) {
    const Outline outline = cells.outline(cell, points);
    return outline.area() * root(determinant(cells.mean_tensor(cell, tensors))) / (outline.size == 3 ? root3 / 4 : 1);
  });
  return sum / cells.count;
}

}  // namespace planish::detail
