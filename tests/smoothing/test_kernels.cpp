// Which kernel moves which node.
#include <doctest/doctest.h>

#include "smoothing/move/kernels.hpp"

namespace planish::detail {

TEST_CASE("simple nodes keep their kernels, whatever else is in the mesh") {
  constexpr unsigned all_kinds = (1U << node_kinds) - 1;
  for (const Objective objective : {Objective::shape, Objective::cell_target}) {
    const KernelChoice choice({.objective = objective, .precision = Precision::float32}, all_kinds);
    const Kernel& triangles = kernels[choice.row(NodeKind::triangles)];
    const Kernel& quads = kernels[choice.row(NodeKind::quads)];
    const Kernel& precise = kernels[choice.row(NodeKind::precise)];
    CHECK((triangles.fan == FanKind::triangles && triangles.precision == Precision::float32));
    CHECK((quads.fan == FanKind::quads && quads.precision == Precision::float32));
    CHECK((precise.objective == objective && precise.precision == Precision::float64));
    CHECK(choice.row(NodeKind::held) == no_kernel);
  }
  const KernelChoice in_metric({.objective = Objective::metric, .precision = Precision::float32}, all_kinds);
  CHECK(kernels[in_metric.row(NodeKind::triangles)].fan == FanKind::triangles);
}

}  // namespace planish::detail
