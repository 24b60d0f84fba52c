// Target::input: the shape that each cell was built with, estimated as its own shape less the noise.
#pragma once

#include <utility>

#include "smoothing/move/scene.hpp"
#include "smoothing/stretch.hpp"

namespace planish::detail {

/// The mesh whose cells are taken as the reference.
struct Draft {
  CellTable cells;
  const Point* points;
  const Index* twins;

  [[nodiscard]] PLANISH_INLINE Index neighbour(Index cell, int side) const {
    const Index twin = twins[4 * cell + side];
    return twin != none && cells.size(cell_of(twin)) == cells.size(cell) ? twin : none;
  }
};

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
PLANISH_INLINE Form blur_quad(const Draft& draft, const Form* forms, Index cell) {
  Form form = forms[cell];
  PLANISH_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const Point own = form.axis[axis];
    for (int side = axis; side < 4; side += 2) {
      const Index twin = draft.neighbour(cell, side);
      if (twin == none) continue;
      const Point other = forms[cell_of(twin)].axis[place_of(twin) % 2];
      // An axis runs with sides 0 and 1 and against 2 and 3; cells wound alike run along their shared side oppositely.
      const bool wound_alike =
          ((draft.cells.flags[cell] ^ draft.cells.flags[cell_of(twin)]) & CellTable::reversed) == 0;
      const double sign = ((side < 2) == (place_of(twin) < 2)) == wound_alike ? -1 : 1;
      form.axis[axis] = form.axis[axis] + (1.0 / 3) * (sign * other - own);
    }
  }
  form.spread = unimodular(outer(form.axis[0]) + outer(form.axis[1]));
  return form;
}

/// Neighbours across short edges count most, so a layer is averaged along itself. Unlike ones do not count.
PLANISH_INLINE Form blur_triangle(const Draft& draft, const Form* forms, Index cell) {
  const Outline outline = draft.cells.stored_outline(cell, draft.points);
  const Point* e = outline.edge;
  const double shortest = lesser(dot(e[0], e[0]), lesser(dot(e[1], e[1]), dot(e[2], e[2])));
  Form form = forms[cell];
  Tensor sum = form.spread;
  for (int side = 0; side < 3; ++side) {
    const Index twin = draft.neighbour(cell, side);
    if (twin == none || !(shortest > 0) || mismatch(form.spread, forms[cell_of(twin)].spread) > 3) continue;
    sum = sum + (0.1 + shortest / dot(e[side], e[side])) * forms[cell_of(twin)].spread;
  }
  form.spread = unimodular(sum);
  return form;
}

PLANISH_INLINE Reference reference_of(const Outline& cell, Tensor spread) {
  const Tensor own = unimodular(spread_of(cell));
  if (mismatch(own, spread) > 2) spread = own;  // too unlike to be noise
  if (cell.size == 3) {
    // Triangles less than 1.5 times as long as wide were meant to be equilateral; from 2 times, they were not.
    const double kept =
        lesser(greater((elongation(spread) - elongation_at(1.5)) / (elongation_at(2) - elongation_at(1.5)), 0.0), 1.0);
    spread = unimodular(kept * spread + (1 - kept) * Tensor{1, 0, 1});
  }
  return {adjugate(spread), cell.area()};
}

template <class Exec>
Buffer<Exec, Reference> find_references(Exec& exec, const Draft& draft) {
  const Index count = draft.cells.count;
  auto forms = exec.template allocate<Form>(count);
  auto blurred = exec.template allocate<Form>(count);
  Form* form = forms.data();
  exec.for_each("cell forms", count,
                [=] PLANISH_HD(Index cell) { form[cell] = form_of(draft.cells.stored_outline(cell, draft.points)); });
  for (int round = 0; round < 30; ++round) {
    Form* next = blurred.data();
    exec.for_each("blur forms", count, [=] PLANISH_HD(Index cell) {
      next[cell] = draft.cells.size(cell) == 4 ? blur_quad(draft, form, cell) : blur_triangle(draft, form, cell);
    });
    std::swap(forms, blurred);
    form = forms.data();
  }
  auto references = exec.template allocate<Reference>(count);
  Reference* reference = references.data();
  exec.for_each("references", count, [=] PLANISH_HD(Index cell) {
    reference[cell] = reference_of(draft.cells.outline(cell, draft.points), form[cell].spread);
  });
  return references;
}

PLANISH_INLINE double thickness_of(const Outline& cell) {
  double longest = 0;
  for (const Point& edge : cell.edge) longest = greater(longest, dot(edge, edge));
  return magnitude(cell.area()) / root(longest);
}

/// A long quad is clean if its thickness is the geometric mean of its two neighbours' along the layer, or their
/// arithmetic mean, as in a fan. A long triangle is clean if it is as thick as the other half of its quad, which lies
/// across one of its long sides, or if the cells across both are equally thick, as in a fan.
PLANISH_INLINE bool is_clean(const Draft& draft, Index cell) {
  const Outline outline = draft.cells.stored_outline(cell, draft.points);
  int shortest = 0;
  for (int side = 1; side < outline.size; ++side) {
    if (dot(outline.edge[side], outline.edge[side]) < dot(outline.edge[shortest], outline.edge[shortest]))
      shortest = side;
  }
  double ratio[2] = {1, 1};
  for (int k = 0; k < 2; ++k) {
    const Index twin = draft.neighbour(cell, outline.size == 4 ? shortest ^ (2 * k) : (shortest + 1 + k) % 3);
    if (twin != none)
      ratio[k] = thickness_of(draft.cells.stored_outline(cell_of(twin), draft.points)) / thickness_of(outline);
  }
  constexpr double noise = 0.04;
  const auto near = [](double value, double ideal, double limit) { return magnitude(value - ideal) < limit; };
  if (outline.size == 4) return near(ratio[0] * ratio[1], 1, noise) || near(ratio[0] + ratio[1], 2, noise);
  // Noisy neighbours often agree by chance, so the fan's test is the stricter.
  return near(ratio[0], 1, noise) || near(ratio[1], 1, noise) || near(ratio[0], ratio[1], noise / 4);
}

struct LayerVote {
  Index lead[2] = {0, 0};  ///< of clean over noisy cells, among triangles and among quads
  PLANISH_INLINE void merge(const LayerVote& other) {
    lead[0] += other.lead[0];
    lead[1] += other.lead[1];
  }
};

/// Layers with no noise to remove are held exactly as they are. So are cells too thin for their shape to be measured
/// in a reference.
template <class Exec>
Buffer<Exec, std::uint8_t> find_held_nodes(Exec& exec, const Draft& draft, Index nodes) {
  const CellTable cells = draft.cells;
  const LayerVote vote =
      exec.reduce("layer vote", cells.count, LayerVote{}, [=] PLANISH_HD(Index cell, LayerVote & votes) {
        if (elongation(spread_of(cells.outline(cell, draft.points))) < elongation_at(3)) return;
        votes.lead[cells.size(cell) - 3] += is_clean(draft, cell) ? 1 : -1;
      });
  auto flags = exec.template zeros<std::uint8_t>(nodes);
  std::uint8_t* held = flags.data();
  exec.for_each("hold layers", cells.count, [=] PLANISH_HD(Index cell) {
    const double stretch = elongation(spread_of(cells.outline(cell, draft.points)));
    const bool in_clean_layer =
        vote.lead[cells.size(cell) - 3] > 0 && stretch > elongation_at(cells.size(cell) == 4 ? 1.5 : 2.5);
    if (!in_clean_layer && stretch < 1e6) return;
    for (int k = 0; k < cells.size(cell); ++k) atomic_store(held + cells[cell][k], 1);
  });
  return flags;
}

}  // namespace planish::detail
