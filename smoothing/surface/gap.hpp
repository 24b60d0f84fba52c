// How far a cell is from the curved input surface, either way.
//
// Seen along the cell's normal, both are piecewise linear. So they are farthest apart at a node of the input, or where
// one of its edges passes a side of the cell, and those are the ends of the input's edges as the cell clips them.
#pragma once

#include "smoothing/surface/data.hpp"
#include "smoothing/working_view.hpp"

namespace planish::detail {

/// A move whose cells are measured keeps to this share of the limit. The rest is for nodes that slide off a feature's
/// corner, and for rounding.
inline constexpr double measured_deviation_share = 0.97;
/// One that goes by a cell's slack keeps to this share of that. It does not see that the cell's normal turns, or that
/// the cell comes over smaller ones.
inline constexpr double bounded_deviation_share = 0.6;

struct Gap {
  double greatest = 0;      ///< in sizes
  double slack = infinity;  ///< the least distance to spare for later moves; may be negative
  bool measured = true;

  PLANISH_INLINE void merge(const Gap& other) {
    greatest = greater(greatest, other.greatest);
    slack = lesser(slack, other.slack);
    measured = measured && other.measured;
  }

  [[nodiscard]] PLANISH_INLINE bool is_within(const SurfaceData& surface) const {
    return measured && greatest <= surface.allowed;
  }
};

/// An input triangle from which the way to a cell crosses no feature.
PLANISH_INLINE Index triangle_near(const WorkingView& mesh, Index cell) {
  for (int k = 0; k < mesh.cells.size(cell); ++k) {
    if (mesh.roles[mesh.cells[cell][k]] == Role::free) return mesh.containing_triangles[mesh.cells[cell][k]].id;
  }
  return mesh.cells.corner(cell, 0);
}

/// An input node, as a triangle of the working mesh sees it.
struct NodeOverTriangle {
  /// The triangle is shrunk by this share, so that an edge that only touches it leads nowhere.
  static constexpr double inset = 1e-9;

  double weight[3];
  double height, size;

  /// Over a ridge between two cells lies a wedge that is over neither. If this node could be in one, of up to 60
  /// degrees, its distance from the triangle counts for the end of its edge that is `over` the triangle.
  [[nodiscard]] PLANISH_INLINE double with_wedge(double over, const double (&altitudes)[3]) const {
    constexpr double greatest_rise = 1.3;  // of a slope of 30 degrees across such a wedge; a steeper one is a cliff
    double beside = 0;
    for (int k = 0; k < 3; ++k) beside = greater(beside, -weight[k] * altitudes[k]);
    if (!(beside > 0 && root3 * beside < magnitude(height))) return magnitude(over);
    return greater(magnitude(over), lesser(root(beside * beside + height * height), greatest_rise * magnitude(over)));
  }

  /// Narrows the shares of the way to another node to those over the triangle. Returns whether any are left.
  [[nodiscard]] PLANISH_INLINE bool clip(const NodeOverTriangle& other, double (&share)[2]) const {
    for (int k = 0; k < 3; ++k) {
      const double here = weight[k] - inset, there = other.weight[k] - inset;
      if (here < 0 && there < 0) return false;
      if (here < 0) share[0] = greater(share[0], here / (here - there));
      if (there < 0) share[1] = lesser(share[1], here / (here - there));
    }
    return share[0] <= share[1];
  }
};

/// What to do with an input triangle that is steeper than 45 degrees to the cell. Along the cell's normal, it seems
/// farther than it is.
enum class Cliffs {
  measured,  ///< which is safe for a move
  skipped,   ///< for a cell that a bound has let come a little over one
};

/// Of the anticlockwise triangle abc. It is not measured if that has no area, is beyond a feature from `near`, or
/// covers more of the input than there is room to list.
PLANISH_OUTLINED Gap gap_of_triangle(const InputView& input, const SurfaceData& surface, Index near, const Vector3& a,
                                     const Vector3& b, const Vector3& c, Cliffs cliffs) {
  constexpr int room = 96;
  constexpr Gap unknown{0, 0, false};
  const Vector3 normal = cross(b - a, c - a);
  if (!(dot(normal, normal) > 0)) return unknown;
  const Shadows shadows{input.positions(), a + (1.0 / 3) * ((b - a) + (c - a)), Axes::round(unit(normal))};
  const Barycentric centre = input.walk(input.whole(near), {0, 0}, shadows);
  if (!centre.within(InputView::edge_slack)) return unknown;

  const double per_area2 = 1 / dot(normal, normal);
  const Vector3 towards_b = per_area2 * cross(c - a, normal), towards_c = per_area2 * cross(normal, b - a);
  const auto over = [&](Index node) {
    const Vector3 way = shadows.positions[node] - a;
    const double of_b = dot(way, towards_b), of_c = dot(way, towards_c);
    return NodeOverTriangle{{1 - of_b - of_c, of_b, of_c}, dot(way, shadows.axes.normal), surface.sizes[node]};
  };

  const double altitudes[3] = {1 / length(towards_b + towards_c), 1 / length(towards_b), 1 / length(towards_c)};

  Gap gap;
  Index list[room];
  list[0] = centre.triangle.id;
  for (int i = 0, count = 1; i < count; ++i) {
    const InputTriangle triangle = input.whole(list[i]);
    if (cliffs == Cliffs::skipped) {
      const Vector3 theirs = input.normal(triangle);
      if (root(2.0) * dot(theirs, shadows.axes.normal) < length(theirs)) continue;
    }
    const NodeOverTriangle at[3] = {over(triangle.node[0]), over(triangle.node[1]), over(triangle.node[2])};
    const double room_here =
        bounded_deviation_share * surface.allowed * lesser(at[0].size, lesser(at[1].size, at[2].size));
    const auto add = [&](double height, double size) {
      gap.merge({magnitude(height) / size, room_here - magnitude(height)});
    };
    if (i == 0)
      add(centre.blend(at[0].height, at[1].height, at[2].height), centre.blend(at[0].size, at[1].size, at[2].size));
    for (int k = 0; k < 3; ++k) {
      const NodeOverTriangle &p = at[(k + 1) % 3], &q = at[(k + 2) % 3];
      double shares[2] = {0, 1};
      if (!p.clip(q, shares)) continue;
      const Index next = input.across(triangle.id, k);
      int place = 0;
      while (place < count && list[place] != next) ++place;
      if (place < i) continue;  // the edge has been measured from there
      for (int end = 0; end < 2; ++end) {
        const double t = shares[end];
        add((end == 0 ? p : q).with_wedge(p.height + t * (q.height - p.height), altitudes),
            p.size + t * (q.size - p.size));
      }
      if (place < count || next == none) continue;
      if (count == room) return unknown;
      list[count++] = next;
    }
  }
  return gap;
}

/// A quad is two triangles, as in the input. `cells` need not be the mesh's yet. The sphere has no gaps.
PLANISH_INLINE Gap gap_of_cell(const InputView& input, const SurfaceData& surface, Index near, const CellTable& cells,
                               const Positions& positions, Index cell, Cliffs cliffs = Cliffs::measured) {
  const Index* at = cells[cell];
  const int turn = cells.is_reversed(cell) ? 1 : 0;
  Gap gap;
  for (int k = 2; k < cells.size(cell) && !input.spherical; ++k)
    gap.merge(gap_of_triangle(input, surface, near, positions[at[0]], positions[at[k - 1 + turn]],
                              positions[at[k - turn]], cliffs));
  return gap;
}

}  // namespace planish::detail
