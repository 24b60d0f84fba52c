// Method::midpoint: tries the point halfway to each edge neighbour, and keeps the one with the best worst cell.
#pragma once

#include "smoothing/move/steps/step.hpp"

namespace planish::detail {

template <class P>
class StepOf<Method::midpoint, P> : public StepBase<P> {
 public:
  using R = typename P::Number;
  using Wide = typename P::Wide;
  using Mask = MaskOf<R>;
  using StepBase<P>::StepBase;

  [[nodiscard]] PLANISH_INLINE int attempts() const { return this->patch.longest(); }
  [[nodiscard]] PLANISH_INLINE Vec2<Wide> offset(int attempt) const { return Wide(0.5) * this->patch.edge(attempt); }

  PLANISH_INLINE Mask advance(int attempt, const Mask& open, const Mask& /*taken*/) {
    return both(open, R(static_cast<float>(attempt + 1)) < this->patch.sizes());
  }
};

}  // namespace planish::detail
