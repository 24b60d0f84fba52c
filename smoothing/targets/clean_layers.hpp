// Finds the layers that have no noise to remove.
#pragma once

#include "smoothing/targets/stretch.hpp"

namespace planish::detail {

/// Thicknesses in a layer that a mesher built follow each other to within this share.
inline constexpr double layer_noise = 0.04;
/// A clean layer is held out to the cells that are this many times as long as wide. Half a square is already 1.7.
inline constexpr double held_quad_ratio = 1.5;
inline constexpr double held_triangle_ratio = 2.5;
/// Past this elongation, a cell's shape cannot be measured in its target without losing all digits.
inline constexpr double greatest_elongation = 1e6;

PLANISH_INLINE double thickness_of(const Outline& cell) {
  double longest = 0;
  for (const Point& edge : cell.edge) longest = greater(longest, dot(edge, edge));
  return magnitude(cell.area()) / root(longest);
}

/// A long quad is clean if its thickness is the geometric mean of its two neighbours' along the layer, or their
/// arithmetic mean, as in a fan. A long triangle is clean if it is as thick as the other half of its quad, which lies
/// across one of its long sides, or if the cells across both are equally thick, as in a fan.
PLANISH_INLINE bool is_clean(const CellGraph& graph, Index cell) {
  const Outline outline = graph.cells.stored_outline(cell, graph.points);
  int shortest = 0;
  for (int side = 1; side < outline.size; ++side) {
    if (dot(outline.edge[side], outline.edge[side]) < dot(outline.edge[shortest], outline.edge[shortest]))
      shortest = side;
  }
  double ratio[2] = {1, 1};
  for (int k = 0; k < 2; ++k) {
    const Index twin = graph.neighbour(cell, outline.size == 4 ? shortest ^ (2 * k) : (shortest + 1 + k) % 3);
    if (twin != none)
      ratio[k] =
          thickness_of(graph.cells.stored_outline(graph.cells.cell_of(twin), graph.points)) / thickness_of(outline);
  }
  const auto near = [](double value, double ideal, double limit) { return magnitude(value - ideal) < limit; };
  if (outline.size == 4) return near(ratio[0] * ratio[1], 1, layer_noise) || near(ratio[0] + ratio[1], 2, layer_noise);
  // Noisy neighbours often agree by chance, so the fan's test is the stricter.
  return near(ratio[0], 1, layer_noise) || near(ratio[1], 1, layer_noise) || near(ratio[0], ratio[1], layer_noise / 4);
}

struct LayerVote {
  Index lead[2] = {0, 0};  ///< of clean over noisy cells, among triangles and among quads
  PLANISH_INLINE void merge(const LayerVote& other) {
    lead[0] += other.lead[0];
    lead[1] += other.lead[1];
  }
};

/// Layers with no noise to remove are held exactly as they are. So are cells too thin for their shape to be measured
/// in a target.
template <class Exec>
Buffer<Exec, std::uint8_t> find_held_nodes(Exec& exec, const CellGraph& graph, Index nodes) {
  const CellTable cells = graph.cells;
  const LayerVote vote =
      exec.reduce("layer vote", cells.count, LayerVote{}, [=] PLANISH_HD(Index cell, LayerVote & votes) {
        if (elongation(spread_of(cells.outline(cell, graph.points))) < elongation_at(long_ratio)) return;
        votes.lead[cells.size(cell) - 3] += is_clean(graph, cell) ? 1 : -1;
      });
  const double triangles_held_above = vote.lead[0] > 0 ? elongation_at(held_triangle_ratio) : infinity;
  const double quads_held_above = vote.lead[1] > 0 ? elongation_at(held_quad_ratio) : infinity;
  auto flags = exec.template zeros<std::uint8_t>(nodes);
  std::uint8_t* held = flags.data();
  exec.for_each("hold layers", cells.count, [=] PLANISH_HD(Index cell) {
    const double stretch = elongation(spread_of(cells.outline(cell, graph.points)));
    if (stretch <= (cells.is_triangle(cell) ? triangles_held_above : quads_held_above) && stretch < greatest_elongation)
      return;
    for (int k = 0; k < cells.size(cell); ++k) atomic_store(held + cells[cell][k], 1);
  });
  return flags;
}

}  // namespace planish::detail
