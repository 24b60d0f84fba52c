// The direct move: the node move for curved surfaces, polygons and curved cells.
#pragma once

#include "smoothing/move/direct/landing.hpp"
#include "smoothing/move/direct/objective.hpp"
#include "smoothing/move/move.hpp"

namespace planish::detail {

/// A move on a surface reads many arrays, one after the other. Asking for them all at once hides their latency.
PLANISH_INLINE void prefetch_surface_patch(const Scene& scene, Index node) {
  constexpr int most = 8;
  const WorkingView& mesh = scene.mesh;
  const Slot first = mesh.fans.begin[node], last = mesh.fans.begin[node + 1] - 1;
  const InputTriangle triangle = mesh.containing_triangles[node];
  Index other[most], corner[most];
  PLANISH_UNROLL
  for (int k = 0; k < most; ++k) {
    other[k] = *mesh.fans.link(lesser(first + k, last));
    corner[k] = mesh.fans.corners[lesser(first + k, last)];
  }
  PLANISH_UNROLL
  for (int k = 0; k < most; ++k) {
    prefetch(mesh.points + other[k]);
    prefetch(mesh.heights + other[k]);
    prefetch(mesh.facings + mesh.cells.cell_of(corner[k]));
  }
  PLANISH_UNROLL
  for (const Index vertex : triangle.node) {
    prefetch(scene.input.points + vertex);
    prefetch(scene.input.heights + vertex);
  }
  prefetch(scene.input.twins + triangle.id);
  prefetch(scene.surface.safe_widths + triangle.node[0]);
}

/// `Row` is `direct_row` or `surface_row`.
template <int Row>
PLANISH_INLINE void move_directly(const Scene& scene, const Pass& pass, Index node) {
  constexpr bool simple = Row == surface_row;
  using P = DirectPatch<simple>;
  using L = DirectLanding<simple>;
  const P patch(scene, pass, node);
  DirectObjective<simple> objective(patch);
  if constexpr (!simple) {
    if (pass.method == Method::laplacian) return move_patch<L, StepOf<Method::laplacian, P>>(patch, objective, pass);
    if (pass.method == Method::midpoint) return move_patch<L, StepOf<Method::midpoint, P>>(patch, objective, pass);
  }
  move_patch<L, StepOf<Method::optimize, P>>(patch, objective, pass);
}

}  // namespace planish::detail
