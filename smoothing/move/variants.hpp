// The compiled variants of the move: a row of `kernels` with a method.
#pragma once

#include <type_traits>

#include "smoothing/move/kernels.hpp"
#include "smoothing/move/objectives/cell_target.hpp"
#include "smoothing/move/objectives/metric.hpp"
#include "smoothing/move/objectives/orthogonal.hpp"
#include "smoothing/move/objectives/reference.hpp"
#include "smoothing/move/objectives/shadow.hpp"
#include "smoothing/move/objectives/shape.hpp"
#include "smoothing/move/objectives/untangle.hpp"
#include "smoothing/move/steps/denoise.hpp"
#include "smoothing/move/steps/laplacian.hpp"
#include "smoothing/move/steps/midpoint.hpp"
#include "smoothing/move/steps/newton.hpp"

namespace planish::detail {

template <int Row, Method M>
struct Variant {
  using Scalar = std::conditional_t<kernels[Row].precision == Precision::float32, float, double>;
  static constexpr Objective objective = kernels[Row].objective;
  static constexpr FanKind fan = kernels[Row].fan;
  static constexpr bool simple = fan != FanKind::any;
  static constexpr bool has_metric = objective == Objective::metric;
  static constexpr bool has_planes = objective == Objective::shadow;
  static constexpr bool has_rest = objective == Objective::reference || objective == Objective::orthogonal;
  /// By Pass::guards.
  static constexpr bool guarded = M == Method::optimize && !has_metric && !has_rest && objective != Objective::untangle;
  static constexpr int channels = has_metric ? 5 : has_rest ? 4 : 2;  ///< numbers kept for each neighbour
  static constexpr int width = fan == FanKind::triangles ? 1 : 2;     ///< neighbours kept for each cell
  template <class P>
  using Step = std::conditional_t<objective == Objective::denoise, DenoisingStep<P>, StepOf<M, P>>;

  /// The cells that a node keeps in scratch memory if there is room for `most`, and the numbers that those take.
  static constexpr PLANISH_INLINE int kept_cells(int most) { return fan == FanKind::quads ? 4 : most; }
  static constexpr PLANISH_INLINE int scratch_size(int most) { return kept_cells(most) * width * channels; }
};

/// Calls run(std::integral_constant<Method, method>{}).
template <class Run>
void with_method(Method method, Run run) {
  switch (method) {
    case Method::optimize:
      return run(std::integral_constant<Method, Method::optimize>{});
    case Method::laplacian:
      return run(std::integral_constant<Method, Method::laplacian>{});
    case Method::midpoint:
      return run(std::integral_constant<Method, Method::midpoint>{});
  }
}

/// Whether a row is compiled for a method.
template <int Row, Method M>
inline constexpr bool is_compiled = kernels[Row].any_method || M == Method::optimize;

}  // namespace planish::detail
