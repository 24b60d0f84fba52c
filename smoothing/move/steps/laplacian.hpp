// Method::laplacian: to the centre of the edge neighbours, unless the node's worst cell would suffer.
#pragma once

#include "smoothing/move/scene.hpp"
#include "smoothing/move/steps/step.hpp"

namespace planish::detail {

template <class P>
class StepOf<Method::laplacian, P> : public StepBase<P> {
 public:
  using R = typename P::Number;
  using Mask = MaskOf<R>;
  using StepBase<P>::StepBase;

  static PLANISH_INLINE int attempts() { return 1; }

  /// A sliding node counts only its neighbours on the boundary.
  [[nodiscard]] PLANISH_INLINE Point offset(int l, int /*attempt*/) const {
    const WorkingView& mesh = this->patch.scene().mesh;
    const auto c = this->patch.centre(l);
    if (!P::simple && mesh.slides(c.node)) {
      const BoundaryNeighbours ends = mesh.boundary_neighbours[c.node];
      return 0.5 * ((mesh.points[ends.node[0]] - c.place.at) + (mesh.points[ends.node[1]] - c.place.at));
    }
    Point sum{0, 0};
    for (int k = 0; k < c.size; ++k) sum = sum + this->patch.edge(l, k);
    return (1.0 / c.size) * sum;
  }

  static PLANISH_INLINE Mask better(const R& cost, const R& best) { return !(best < cost); }
  /// The worst cell may gain nothing, so the way itself is what counts.
  [[nodiscard]] PLANISH_INLINE Mask matters(const Vec2<R>& way, const R& /*cost*/, const R& best) const {
    return R(this->pass.least_gain) * best < dot(way, way) * best;
  }
};

}  // namespace planish::detail
