// Objective::untangle: the inverse mean ratio with softened areas, which is finite for inverted cells too.
#pragma once

#include "smoothing/move/objectives/shape.hpp"

namespace planish::detail {

/// Sliding nodes stay while their cells may be inverted.
template <class P, class R = typename P::Number>
PLANISH_INLINE MaskOf<R> may_untangle(const P& patch, const Pass& pass) {
  const MaskOf<R> open =
      !patch.where([&](Index node) PLANISH_INLINE_LAMBDA { return patch.scene().mesh.slides(node); });
  if (!pass.untangling.tangled_only) return open;
  return both(open, !(evaluate_at_rest(ObjectiveOf<Objective::shape, P>(patch, pass)).worst < R(infinity)));
}

/// The size of a corner, for the mean that a softening is a share of. That is so that it means the same in a thin layer
/// and in a far field.
template <class R>
PLANISH_INLINE R corner_size(const Vec2<R>& next, const Vec2<R>& previous) {
  constexpr double flattest = 1e-8;  // of an edge squared, so that a patch of flat cells has a size too
  return greater(magnitude(cross(next, previous)), R(flattest) * dot(next, next));
}

template <class R>
PLANISH_INLINE Softening<R> softening_for(const Untangling& asked, const R& mean_size) {
  return {R(asked.softening) * mean_size, mean_size, R(asked.evenness) / (mean_size * mean_size)};
}

template <class P>
class ObjectiveOf<Objective::untangle, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using Mask = MaskOf<R>;
  using ObjectiveBase<P>::ObjectiveBase;

  PLANISH_INLINE Mask admit() {
    const Mask open = may_untangle(this->patch, this->pass);
    if (any(open)) soften();
    return open;
  }

  template <bool Slopes>
  PLANISH_INLINE void add_triangle(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    add_triangle_shape(s, trial.at, softening_, score);
  }
  template <bool Slopes>
  PLANISH_INLINE void add_quad(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    add_quad_shape(s, trial.at, softening_, score);
  }

  /// There is no floor.
  [[nodiscard]] PLANISH_INLINE R safe_limit(const PatchScore<R>& /*start*/) const { return R(infinity); }

 private:
  PLANISH_INLINE void soften() {
    R sum = R(0.0);
    const auto add = [&](int /*k*/, const Sector<R>& s) PLANISH_INLINE_LAMBDA {
      sum = pick(s.live, sum + corner_size(s.next.at, s.previous.at), sum);
    };
    this->patch.for_each_cell(add, add);
    softening_ = softening_for(this->pass.untangling, sum / this->patch.sizes());
  }

  Softening<R> softening_;
};

}  // namespace planish::detail
