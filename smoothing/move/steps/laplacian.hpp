// Method::laplacian: to the centre of the edge neighbours, unless the node's worst cell would suffer.
#pragma once

#include "smoothing/move/scene.hpp"
#include "smoothing/move/steps/step.hpp"

namespace planish::detail {

template <class P>
class StepOf<Method::laplacian, P> : public StepBase<P> {
 public:
  using R = typename P::Number;
  using Wide = typename P::Wide;
  using Mask = MaskOf<R>;
  using StepBase<P>::StepBase;

  static PLANISH_INLINE int attempts() { return 1; }

  /// A sliding node counts only its neighbours on the boundary.
  [[nodiscard]] PLANISH_INLINE Vec2<Wide> offset(int /*attempt*/) const {
    const WorkingView& mesh = this->patch.scene().mesh;
    return vector_by_lane<Wide>([&](int l) PLANISH_INLINE_LAMBDA {
      const Index node = this->patch.nodes()[l];
      if (!P::simple && mesh.slides(node)) {
        const BoundaryNeighbours ends = mesh.boundary_neighbours[node];
        return 0.5 * (this->patch.way(l, ends.node[0]) + this->patch.way(l, ends.node[1]));
      }
      Point sum{0, 0};
      for (int k = 0; k < this->patch.size(l); ++k) sum = sum + this->patch.way(l, *this->patch.links(l, k));
      return (1.0 / this->patch.size(l)) * sum;
    });
  }

  static PLANISH_INLINE Mask better(const R& cost, const R& best) { return !(best < cost); }
  /// The worst cell may gain nothing, so the way itself is what counts.
  [[nodiscard]] PLANISH_INLINE Mask matters(const Vec2<R>& way, const R& /*cost*/, const R& best) const {
    return R(this->pass.least_gain) * best < dot(way, way) * best;
  }
};

}  // namespace planish::detail
