// The direct move: the node move for curved surfaces, polygons and curved cells, and for orthogonality.
#pragma once

#include "smoothing/move/direct/landing.hpp"
#include "smoothing/move/direct/objective.hpp"
#include "smoothing/move/direct/orthogonal.hpp"
#include "smoothing/move/move.hpp"

namespace planish::detail {

PLANISH_INLINE void move_directly(const Scene& scene, const Pass& pass, Index node) {
  const DirectPatch patch(scene, pass, node);
  if (pass.objective == Objective::orthogonal) {
    OrthogonalObjective objective(patch);
    return move_patch<DirectLanding, StepOf<Method::optimize, DirectPatch>>(patch, objective, pass);
  }
  DirectObjective objective(patch);
  if (pass.method == Method::laplacian)
    return move_patch<DirectLanding, StepOf<Method::laplacian, DirectPatch>>(patch, objective, pass);
  if (pass.method == Method::midpoint)
    return move_patch<DirectLanding, StepOf<Method::midpoint, DirectPatch>>(patch, objective, pass);
  move_patch<DirectLanding, StepOf<Method::optimize, DirectPatch>>(patch, objective, pass);
}

}  // namespace planish::detail
