// The step of Objective::denoise: straight to the place that the target has for the node, or as far as is safe.
//
// No energy leads there. Between a sheared thin cell and its target lies a valley so narrow that single nodes, going
// downhill, would leave it and lose the layer's heights.
#pragma once

#include "smoothing/move/objectives/shape.hpp"
#include "smoothing/move/scene.hpp"
#include "smoothing/move/steps/step.hpp"

namespace planish::detail {

/// The shape measure only guards the move.
template <class P>
class ObjectiveOf<Objective::denoise, P> : public ObjectiveOf<Objective::shape, P> {
 public:
  using ObjectiveOf<Objective::shape, P>::ObjectiveOf;
};

template <class P>
class DenoisingStep : public StepBase<P> {
 public:
  using R = typename P::Number;
  using Wide = typename P::Wide;
  using Mask = MaskOf<R>;
  using StepBase<P>::StepBase;

  template <class O>
  PLANISH_INLINE PatchScore<R> begin(const O& objective, Mask& open) {
    const Scene& scene = this->patch.scene();
    open = both(open, this->patch.where([&](Index node) PLANISH_INLINE_LAMBDA {
      return scene.mesh.has_left(node, scene.target.places);
    }));
    return evaluate_at_rest(objective);
  }

  /// The whole way, a half, or a quarter; the rest has to wait for the neighbours.
  static PLANISH_INLINE int attempts() { return 3; }
  [[nodiscard]] PLANISH_INLINE Vec2<Wide> offset(int attempt) const {
    const Scene& scene = this->patch.scene();
    const Vec2<Wide> place = vector_by_lane<Wide>([&](int l) PLANISH_INLINE_LAMBDA {
      return scene.target.places[scene.mesh.input_node(this->patch.nodes()[l])];
    });
    return Wide(1.0 / (1 << attempt)) * (place - this->patch.at());
  }

  static PLANISH_INLINE Mask better(const R& /*cost*/, const R& /*best*/) { return Mask(true); }
  static PLANISH_INLINE Mask matters(const Vec2<R>& /*way*/, const R& /*cost*/, const R& /*best*/) {
    return Mask(true);
  }
};

}  // namespace planish::detail
