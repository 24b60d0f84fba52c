// The compiled variants of the move: a row of `kernels` with a method.
#pragma once

#include <type_traits>

#include "smoothing/move/objectives/cell_target.hpp"
#include "smoothing/move/objectives/metric.hpp"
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
  static constexpr Method method = M;
  static constexpr bool simple = kernels[Row].nodes == NodeKind::simple;
  static constexpr bool has_metric = objective == Objective::metric;
  static constexpr bool guarded =
      M == Method::optimize && !has_metric && objective != Objective::untangle;  ///< by Pass::guards
  static constexpr int channels = has_metric ? 5 : 2;                            ///< numbers kept for each neighbour
  static constexpr int width = simple ? 1 : 2;                                   ///< neighbours kept for each cell
  template <class P>
  using Step = std::conditional_t<objective == Objective::denoise, DenoisingStep<P>, StepOf<M, P>>;

  /// The scratch numbers that a node needs to keep `cells` of its cells, and to pass the others through.
  static constexpr PLANISH_INLINE int scratch_size(int cells) { return (cells * width + 1) * channels; }
};

/// Calls run(Variant<row, method>{}).
template <int Row = 0, class Run>
void with_variant(int row, Method method, Run run) {
  if constexpr (Row < kernel_count) {
    if (row != Row) return with_variant<Row + 1>(row, method, run);
    if constexpr (kernels[Row].objective == Objective::untangle || kernels[Row].objective == Objective::denoise) {
      // Each has one step, whatever the method.
      run(Variant<Row, Method::optimize>{});
    } else {
      switch (method) {
        case Method::optimize:
          return run(Variant<Row, Method::optimize>{});
        case Method::laplacian:
          return run(Variant<Row, Method::laplacian>{});
        case Method::midpoint:
          return run(Variant<Row, Method::midpoint>{});
      }
    }
  }
}

}  // namespace planish::detail
