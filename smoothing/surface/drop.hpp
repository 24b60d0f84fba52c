// Puts a free node back on a curved input surface, or on the sphere.
#pragma once

#include "smoothing/move/scene.hpp"

namespace planish::detail {

struct Drop {
  Vector3 at;
  Barycentric in;
  bool landed;  ///< if not, a feature or the limit on moves is in the way
};

/// Along the normal of `axes`, from `start` plus an offset in their plane. `near` is the triangle that holds `start`.
PLANISH_INLINE Drop drop_onto_surface(const Scene& scene, Index node, const Vector3& start, const InputTriangle& near,
                                      const Axes& axes, const Point& offset) {
  const Placements& placements = scene.placements;
  const Positions input = scene.input.positions();
  const Index origin = scene.mesh.input_node(node);
  const Vector3 way = axes.in_space(offset);
  const Vector3 wanted = placements.land<true>(origin, {}, way, start + way).at;
  const bool spherical = scene.input.spherical;
  const Shadows seen =
      spherical ? scene.input.seen_from(scene.surface.globe.held(wanted), near) : Shadows{input, wanted, axes};
  const Barycentric in = scene.input.walk(near, {0, 0}, seen);
  const Index* corner = in.triangle.node;
  const Vector3 at = spherical ? seen.origin : in.blend(input[corner[0]], input[corner[1]], input[corner[2]]);
  return {placements.SinglePrecision::active() ? nearest_floats(at) : at, in,
          in.within(2 * InputView::inner_slack) && placements.MaxMove::allows(origin, at)};
}

/// After a move that has not measured the node's cells.
PLANISH_INLINE void give_up_slack(const Scene& scene, Index node) {
  const WorkingView& mesh = scene.mesh;
  std::uint8_t& has_slack = scene.surface.has_slack[mesh.input_node(node)];
  if (has_slack == 0) return;
  has_slack = 0;
  mesh.fans.for_each_corner(node, [&](Index corner) { mesh.facings[mesh.cells.cell_of(corner)].slack = 0; });
}

}  // namespace planish::detail
