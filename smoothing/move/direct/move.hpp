// The direct move: the node move for curved surfaces, polygons and curved cells.
#pragma once

#include "smoothing/move/direct/landing.hpp"
#include "smoothing/move/direct/objective.hpp"
#include "smoothing/move/move.hpp"

namespace planish::detail {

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
