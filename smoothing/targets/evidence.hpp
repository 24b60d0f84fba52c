// What each node's surroundings say about how the mesh was meant: which way it is stretched, and whether it is orderly.
//
// Design is coherent and noise is not. So each node takes a sample from its own cells, and the samples are averaged
// over a few rings of neighbours: design survives that, and noise cancels.
#pragma once

#include <utility>

#include "smoothing/targets/order.hpp"
#include "smoothing/targets/outlook.hpp"

namespace planish::detail {

/// Cells are stretched on purpose from this many times as long as wide. Half a square is already 1.7, and a mesher that
/// aims at regular cells leaves patches of triangles at 2, and of quads at 1.7.
inline constexpr double stretched_triangle_ratio = 2.5;
inline constexpr double stretched_quad_ratio = 2;
/// The legs of right triangles are alike on average unless the triangles are the halves of oblongs.
inline constexpr double stretched_legs_ratio = 1.42;
/// The halves of rectangles keep this mean Legs::rightness under 10% of noise; a mesher's regular triangles have less.
inline constexpr double rightness_of_halves = 0.75;
/// Averages over some thirty nodes, which is enough for no patch among 10^8 noisy nodes to pass for design.
inline constexpr int evidence_rounds = 3;

struct alignas(16) Evidence {
  /// Its direction has twice the angle of the cells' long axis, and its length is 1 where they count as stretched.
  float stretch_x, stretch_y;
  float order;    ///< the share of nodes that OrderMarks has as `built`
  float lattice;  ///< the share that have as many cells as in a structured grid

  [[nodiscard]] PLANISH_INLINE Point stretch() const { return {stretch_x, stretch_y}; }
};

/// A mean of evidence, in single precision because a round is limited by memory.
struct EvidenceMean {
  Evidence sum;
  float count = 1;

  PLANISH_INLINE void add(const Evidence& more) {
    sum = {sum.stretch_x + more.stretch_x, sum.stretch_y + more.stretch_y, sum.order + more.order,
           sum.lattice + more.lattice};
    ++count;
  }
  [[nodiscard]] PLANISH_INLINE Evidence mean() const {
    const float share = 1 / count;
    return {share * sum.stretch_x, share * sum.stretch_y, share * sum.order, share * sum.lattice};
  }
};

/// As in Evidence, from the sum of the outer products of a cell's edges.
PLANISH_INLINE Point stretch_of(const Tensor& spread, double ratio) {
  const double unit = (ratio * ratio + 1) / (ratio * ratio - 1);
  return (unit / trace(spread)) * Point{spread.xx - spread.yy, 2 * spread.xy};
}
PLANISH_INLINE Point stretch_of(const Spokes& cell) {
  if (!cell.is_triangle) return stretch_of(outer(cell.first_axis()) + outer(cell.second_axis()), stretched_quad_ratio);
  return stretch_of(outer(cell.next) + outer(cell.previous) + outer(cell.previous - cell.next),
                    stretched_triangle_ratio);
}

/// A triangle's two shorter edges.
struct Legs {
  Point a, b;

  PLANISH_INLINE explicit Legs(const Spokes& triangle) {
    // By index, since a processor cannot foresee which edge is the longest.
    const Point edges[3] = {triangle.next, triangle.previous, triangle.previous - triangle.next};
    const int longer = is_shorter(edges[1], edges[0]) ? 0 : 1;
    a = edges[1 - longer];
    b = edges[is_shorter(edges[2], edges[longer]) ? 2 : longer];
  }
  /// 1 at a right angle, and 0 from 60 or 120 degrees on.
  [[nodiscard]] PLANISH_INLINE double rightness() const {
    return greater(1 - 4 * dot(a, b) * dot(a, b) / (dot(a, a) * dot(b, b)), 0.0);
  }
};

/// Whether the node's cells are rectangles that were cut in two.
template <class Points>
PLANISH_INLINE bool among_halves(const WorkingView& mesh, const Points& points, Index node) {
  double rightness = 0;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    if (corner.opposite == none) rightness += Legs(spokes_of(points, node, corner)).rightness();
  });
  return rightness > rightness_of_halves * mesh.fans.size(node);
}

/// A triangle with a right angle may be half of a layer's cell, and then its two legs tell more than its shape does.
/// This is their stretch, times their rightness, or else the cell's own if that is more.
PLANISH_INLINE Point sampled_stretch(const Spokes& cell) {
  const Point own = stretch_of(cell);
  if (!cell.is_triangle) return own;
  const Legs two(cell);
  const Point legs = two.rightness() * stretch_of(outer(two.a) + outer(two.b), stretched_legs_ratio);
  if (dot(legs, legs) <= dot(own, own)) return own;
  // No more than the thinnest quad gives, lest a few slivers outweigh their surroundings.
  const double most = stretch_of(Tensor{1, 0, 0}, stretched_quad_ratio).x;
  return at_most(legs, most);
}

template <class Points>
PLANISH_INLINE Point stretch_of_polygon(const CellTable& cells, const Points& points, Index cell) {
  Tensor spread{0, 0, 0};
  for (Index side = cells.corner(cell, 0), end = side + cells.size(cell); side < end; ++side)
    spread = spread + outer(points[cells.stored_wedge(side).next] - points[cells.node_at(side)]);
  return trace(spread) > 0 ? stretch_of(spread, stretched_quad_ratio) : Point{0, 0};
}

/// Of any cell. An inverted triangle or quad has none, if `valid_only`.
template <class Points>
PLANISH_INLINE Point sampled_stretch(const CellTable& cells, const Points& points, Index cell, bool valid_only) {
  if (cells.is_polygon(cell)) return stretch_of_polygon(cells, points, cell);
  const Spokes spokes = spokes_of(cells, points, cell);
  return !valid_only || spokes.is_valid() ? sampled_stretch(spokes) : Point{0, 0};
}

/// Whether a cell is longer than an oblong rectangle, or than half of one.
template <class Points>
PLANISH_INLINE bool is_stretched(const CellTable& cells, const Points& points, Index cell) {
  const Point own =
      cells.is_polygon(cell) ? stretch_of_polygon(cells, points, cell) : stretch_of(spokes_of(cells, points, cell));
  const Point least = stretch_of({{oblong_ratio, 0}, {oblong_ratio, 1}, {0, 1}, cells.is_triangle(cell)});
  return dot(own, own) > dot(least, least);
}

/// What a cell gives to each of its nodes.
struct alignas(8) CellSample {
  float stretch_x, stretch_y;
};

/// A node's own sample, but for its order.
template <class Outlook>
PLANISH_INLINE Evidence sample_node(const WorkingView& mesh, const Outlook& outlook, const CellSample* samples,
                                    Index node) {
  float x = 0;
  float y = 0;
  int cells = 0;
  mesh.fans.for_each_corner(node, [&](Index corner) {
    const Index cell = mesh.cells.cell_of(corner);
    const CellSample sample = outlook.from_cell(samples[cell], cell, node);
    x += sample.stretch_x;
    y += sample.stretch_y;
    ++cells;
  });
  const int quads = quads_at(mesh, node);
  const float share = 1.0F / static_cast<float>(greater(cells, 1));
  // A grid of triangles has 6 at a node, or 4 and 8 if its diagonals alternate; with any others, its right angles tell.
  // At a boundary, and where quads meet triangles, no count is the wrong one.
  const bool lattice =
      mesh.roles[node] != Role::free ||
      (quads == 0 ? cells % 2 == 0 || among_halves(mesh, outlook.of_node(node), node) : quads < cells || cells == 4);
  return {share * x, share * y, 0, lattice ? 1.0F : 0.0F};
}

/// Order and lattice spread only among quads at a node that has some, so a layer one quad high is as sure as any.
template <class Outlook>
PLANISH_INLINE Evidence averaged(const WorkingView& mesh, const Outlook& outlook, const Evidence* evidence,
                                 Index node) {
  EvidenceMean all{evidence[node]};
  EvidenceMean quads = all;
  const bool closed = mesh.roles[node] == Role::free;
  for_each_cell_at(mesh, node, [&](const Corner& corner) {
    all.add(outlook.from_node(evidence[corner.next], corner.next, node));
    if (!closed) all.add(outlook.from_node(evidence[corner.previous], corner.previous, node));
    if (corner.opposite == none) return;
    quads.add(evidence[corner.next]);
    quads.add(evidence[corner.previous]);
  });
  const Evidence mean = all.mean();
  return quads.count > 1 ? Evidence{mean.stretch_x, mean.stretch_y, quads.mean().order, quads.mean().lattice} : mean;
}

template <class Exec, class Outlook>
Buffer<Exec, Evidence> gather_evidence(Exec& exec, const Topology<Exec>& topology, const WorkingView& mesh,
                                       const Outlook& outlook, const OrderMarks& marks) {
  const Index nodes = topology.node_count;
  auto samples = exec.template allocate<CellSample>(mesh.cells.count);
  CellSample* sample = samples.data();
  exec.for_each("sample cells", samples.size(), [=] PLANISH_HD(Index cell) {
    const Point stretch = sampled_stretch(mesh.cells, outlook.of_cell(cell), cell, true);
    sample[cell] = {static_cast<float>(stretch.x), static_cast<float>(stretch.y)};
  });
  auto evidence = exec.template allocate<Evidence>(nodes);
  Evidence* from = evidence.data();
  exec.for_each("sample nodes", nodes,
                [=] PLANISH_HD(Index node) { from[node] = sample_node(mesh, outlook, sample, node); });
  samples = {};
  auto spare = exec.template allocate<Evidence>(nodes);
  exec.for_each("find order", nodes,
                [=] PLANISH_HD(Index node) { find_order(mesh, outlook.of_node(node), node, marks); });
  exec.for_each("order of nodes", nodes, [=] PLANISH_HD(Index node) {
    if (marks.built[node] != 0) from[node].order = 1;
  });
  topology.halo.share(exec, from);
  for (int round = 0; round < evidence_rounds; ++round) {
    Evidence* to = spare.data();
    exec.for_each("average evidence", nodes,
                  [=] PLANISH_HD(Index node) { to[node] = averaged(mesh, outlook, from, node); });
    topology.halo.share(exec, to);
    std::swap(evidence, spare);
    from = evidence.data();
  }
  return evidence;
}

}  // namespace planish::detail
