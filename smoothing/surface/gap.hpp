// How far a cell is from the curved input surface, either way.
//
// Seen along the cell's normal, both are piecewise linear. So they are farthest apart at a node of the input, or where
// one of its edges passes a side of the cell, and those are the ends of the input's edges as the cell clips them.
#pragma once

#include "smoothing/working_view.hpp"

namespace planish::detail {

/// A move whose cells are measured keeps to this share of the limit. The rest is for nodes that slide off a feature's
/// corner, and for rounding.
inline constexpr double measured_deviation_share = 0.97;
/// One that goes by a bound keeps to this share of that. It does not see that the cell's normal turns, or that the cell
/// comes over smaller ones.
inline constexpr double bounded_deviation_share = 0.6;

/// Numbered as the input's nodes. All null in a plane.
struct SurfaceData {
  const float* sizes = nullptr;  ///< the lesser of the mean edge length at the node, and that of the mesh
  /// No cell that has a node in this one's fan, and is no wider than this, can be too far from the input.
  const float* safe_widths = nullptr;
  double allowed = 0;  ///< the distance that a move may leave, in sizes
};

struct Gap {
  double greatest = 0;      ///< in sizes
  double slack = infinity;  ///< the least distance to spare for moves that go by a bound; may be negative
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

/// Of the triangle abc. It is not measured if that has no area, is beyond a feature from `near`, or covers more of the
/// input than there is room to list.
PLANISH_OUTLINED Gap gap_of_triangle(const InputView& input, const SurfaceData& surface, Index near, const Vector3& a,
                                     const Vector3& b, const Vector3& c) {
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

  Gap gap;
  Index list[room];
  list[0] = centre.triangle.id;
  for (int i = 0, count = 1; i < count; ++i) {
    const InputTriangle triangle = input.whole(list[i]);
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
      for (const double t : shares) add(p.height + t * (q.height - p.height), p.size + t * (q.size - p.size));
      if (place < count || next == none) continue;
      if (count == room) return unknown;
      list[count++] = next;
    }
  }
  return gap;
}

/// A quad is two triangles, as in the input.
PLANISH_INLINE Gap gap_of_cell(const WorkingView& mesh, const InputView& input, const SurfaceData& surface,
                               Index cell) {
  const Index* at = mesh.cells[cell];
  const Positions positions = mesh.positions();
  Gap gap;
  for (int k = 2; k < mesh.cells.size(cell); ++k) {
    gap.merge(gap_of_triangle(input, surface, triangle_near(mesh, cell), positions[at[0]], positions[at[k - 1]],
                              positions[at[k]]));
  }
  return gap;
}

}  // namespace planish::detail
