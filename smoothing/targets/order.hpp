// Whether a node is orderly: where a mesher would have put it in a structured grid or a layer.
#pragma once

#include "smoothing/targets/columns.hpp"

namespace planish::detail {

/// A node is orderly within this share of a cell's height. Meshers keep to that along a curved wall, and less noise is
/// not worth moving a wall's cells for.
inline constexpr double order_slack = 0.04;
/// Among millions of noisy quads, some neighbours keep to that by chance. Only those within this share count as
/// evidence.
inline constexpr double telling_slack = 0.008;
/// The greatest cotangent that passes for a right angle: 14 degrees off, as in a layer with a dozen cells to the
/// circle.
inline constexpr double right_angle_slack = 0.25;
/// A rectangle is oblong from this ratio of its sides, just under one step of a layer's usual growth.
inline constexpr double oblong_ratio = 1.19;

/// A flag a node. Several nodes may set the same one.
struct OrderMarks {
  std::uint8_t* orderly;
  std::uint8_t* built;  ///< orderly in a way that chance does not explain; halves of squares are better smoothed

  PLANISH_INLINE void set(Index node, bool as_built) const {
    atomic_store(orderly + node, 1);
    if (as_built) atomic_store(built + node, 1);
  }
};

PLANISH_INLINE bool is_rectangular(const Spokes& quad) {
  return magnitude(dot(quad.first_axis(), quad.second_axis())) <
         right_angle_slack * cross(quad.first_axis(), quad.second_axis());
}

PLANISH_INLINE bool is_longer_than(const Spokes& quad, double ratio) {
  const double first = dot(quad.first_axis(), quad.first_axis());
  const double second = dot(quad.second_axis(), quad.second_axis());
  return greater(first, second) > ratio * ratio * lesser(first, second);
}

/// By what share a quad's short sides differ, if it could be a layer's cell; its long ones differ as the wall curves.
PLANISH_INLINE double taper_of_layer_cell(const Spokes& quad) {
  if (!is_rectangular(quad)) return infinity;
  const Point a = quad.first_axis();
  const Point b = quad.second_axis();
  const Point taper = quad.opposite - quad.next - quad.previous;
  const bool a_is_long = is_shorter(b, a);
  if (magnitude(cross(a_is_long ? b : a, taper)) > right_angle_slack * cross(a, b)) return infinity;
  return magnitude(cross(a_is_long ? a : b, taper)) / cross(a, b);
}

/// Two triangles that are the halves of a layer's cell make its nodes orderly. The ends of their diagonal count as
/// evidence, and so do the other two, which may have no diagonal of their own, if the match is telling.
template <class Points>
PLANISH_FUNCTION void find_order_in_halves(const WorkingView& mesh, const Points& points, Index node,
                                           const Corner& joined, const OrderMarks& marks) {
  const Spokes quad = spokes_of(points, node, joined);
  const double taper = taper_of_layer_cell(quad);
  if (!(taper < order_slack)) return;
  const auto set = [&](Index each, bool counts) { marks.set(each, counts && quads_at(mesh, each) == 0); };
  const bool oblong = is_longer_than(quad, oblong_ratio);
  set(node, oblong);
  set(joined.next, oblong && taper < telling_slack);
  set(joined.previous, oblong && taper < telling_slack);
}

/// By what share the edge between two quads differs from those beside it.
PLANISH_INLINE double unevenness(const Spokes& one, const Spokes& other) {
  const double beside = (length(one.opposite - one.next) + length(other.opposite - other.previous)) / 2;
  return magnitude(beside / length(one.previous) - 1);
}

/// A node with four quads is judged by its column, and one with two by the edge between them, if that stands on a wall.
/// Skewed quads count only if they are long.
template <class Points>
PLANISH_INLINE void find_order(const WorkingView& mesh, const Points& points, Index node, const OrderMarks& marks) {
  int quads = 0;
  bool well_formed = true;
  double miss = infinity;
  for_each_pair_at(mesh, node, [&](const Corner& one, const Corner& other) {
    const bool alike = one.previous == other.next && (one.opposite == none) == (other.opposite == none);
    if (one.opposite != none) {
      const Spokes quad = spokes_of(points, node, one);
      ++quads;
      well_formed &= is_rectangular(quad) || (quad.is_valid() && is_longer_than(quad, oblong_ratio * oblong_ratio));
      const bool on_wall = mesh.roles[node] != Role::free || mesh.roles[one.previous] != Role::free;
      if (alike && on_wall) miss = unevenness(quad, spokes_of(points, node, other));
    } else if (alike) {
      find_order_in_halves(mesh, points, node, {one.next, one.previous, other.previous}, marks);
    }
  });
  if (!well_formed) return;
  if (quads != 2)
    miss = has_four_quads(mesh, node) ? fit_among_quads(mesh, points, points, node).miss_in_heights() : infinity;
  if (miss < order_slack) marks.set(node, miss < telling_slack);
}

}  // namespace planish::detail
