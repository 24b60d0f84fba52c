// The shape that each cell was built with, estimated as its own shape less the noise.
#pragma once

#include <utility>

#include "smoothing/targets/stretch.hpp"
#include "smoothing/targets/target.hpp"

namespace planish::detail {

/// Averages over some five cells each way: enough to cancel noise, and little beside the curvature of a layer.
inline constexpr int blur_rounds = 30;
/// The weight of a neighbour across a long edge, so that a layer's rows still see a little of each other.
inline constexpr double cross_layer_weight = 0.1;
/// Neighbours with a greater mismatch belong to another feature, and are not averaged in.
inline constexpr double unlike_neighbour = 3;
/// A cell with a greater mismatch to its average differs by more than noise, and keeps its own shape.
inline constexpr double unlike_average = 2;
/// Triangles less than this many times as long as wide were meant to be equilateral; from the second, they were not.
inline constexpr double equilateral_ratio = 1.5;
inline constexpr double stretched_ratio = 2;

/// A quad's two mean edge vectors; or, in `spread`, a triangle's, scaled to determinant 1.
struct Form {
  Point axis[2];
  Tensor spread;
  double padding = 0;  ///< so that copying a Form reads no byte that was never written
};

PLANISH_INLINE Tensor unimodular(const Tensor& m) {
  return determinant(m) > 0 ? (1 / root(determinant(m))) * m : Tensor{1, 0, 1};
}

/// The elongation of one unimodular spread as seen from another.
PLANISH_INLINE double mismatch(const Tensor& a, const Tensor& b) { return contract(adjugate(a), b) / 2; }

PLANISH_INLINE Form form_of(const Outline& cell) {
  return {{0.5 * (cell.edge[0] - cell.edge[2]), 0.5 * (cell.edge[1] - cell.edge[3])}, unimodular(spread_of(cell))};
}

/// Each axis is averaged only along the row of quads that share it, which leaves any graded spacing of rows as it is.
PLANISH_INLINE Form blur_quad(const CellGraph& graph, const Form* forms, Index cell) {
  Form form = forms[cell];
  PLANISH_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const Point own = form.axis[axis];
    for (int side = axis; side < 4; side += 2) {
      const Index twin = graph.neighbour(cell, side);
      if (twin == none) continue;
      const Point other = forms[graph.cells.cell_of(twin)].axis[graph.cells.place_of(twin) % 2];
      // An axis runs with sides 0 and 1 and against 2 and 3; cells wound alike run along their shared side oppositely.
      const bool wound_alike = graph.cells.is_reversed(cell) == graph.cells.is_reversed(graph.cells.cell_of(twin));
      const double sign = ((side < 2) == (graph.cells.place_of(twin) < 2)) == wound_alike ? -1 : 1;
      form.axis[axis] = form.axis[axis] + (1.0 / 3) * (sign * other - own);
    }
  }
  form.spread = unimodular(outer(form.axis[0]) + outer(form.axis[1]));
  return form;
}

/// Neighbours across short edges count most, so a layer is averaged along itself. Unlike ones do not count.
PLANISH_INLINE Form blur_triangle(const CellGraph& graph, const Form* forms, Index cell) {
  const Outline outline = graph.cells.stored_outline(cell, graph.points);
  const Point* e = outline.edge;
  const double shortest = lesser(dot(e[0], e[0]), lesser(dot(e[1], e[1]), dot(e[2], e[2])));
  Form form = forms[cell];
  Tensor sum = form.spread;
  for (int side = 0; side < 3; ++side) {
    const Index twin = graph.neighbour(cell, side);
    if (twin == none || !(shortest > 0) ||
        mismatch(form.spread, forms[graph.cells.cell_of(twin)].spread) > unlike_neighbour)
      continue;
    sum = sum + (cross_layer_weight + shortest / dot(e[side], e[side])) * forms[graph.cells.cell_of(twin)].spread;
  }
  form.spread = unimodular(sum);
  return form;
}

PLANISH_INLINE CellTarget target_of(const Outline& cell, Tensor spread) {
  const Tensor own = unimodular(spread_of(cell));
  if (mismatch(own, spread) > unlike_average) spread = own;
  if (cell.size == 3) {
    constexpr double from = elongation_at(equilateral_ratio);
    constexpr double to = elongation_at(stretched_ratio);
    const double kept = lesser(greater((elongation(spread) - from) / (to - from), 0.0), 1.0);
    spread = unimodular(kept * spread + (1 - kept) * Tensor{1, 0, 1});
  }
  return {adjugate(spread), cell.area()};
}

template <class Exec>
Buffer<Exec, CellTarget> denoised_cells(Exec& exec, const CellGraph& graph) {
  const Index count = graph.cells.count;
  auto forms = exec.template allocate<Form>(count);
  auto blurred = exec.template allocate<Form>(count);
  Form* form = forms.data();
  exec.for_each("cell forms", count,
                [=] PLANISH_HD(Index cell) { form[cell] = form_of(graph.cells.stored_outline(cell, graph.points)); });
  for (int round = 0; round < blur_rounds; ++round) {
    Form* next = blurred.data();
    exec.for_each("blur forms", count, [=] PLANISH_HD(Index cell) {
      next[cell] = graph.cells.size(cell) == 4 ? blur_quad(graph, form, cell) : blur_triangle(graph, form, cell);
    });
    std::swap(forms, blurred);
    form = forms.data();
  }
  auto targets = exec.template allocate<CellTarget>(count);
  CellTarget* target = targets.data();
  exec.for_each("cell targets", count, [=] PLANISH_HD(Index cell) {
    target[cell] = target_of(graph.cells.outline(cell, graph.points), form[cell].spread);
  });
  return targets;
}

}  // namespace planish::detail
