#include <doctest/doctest.h>

#include "tests/support/meshes.hpp"

namespace planish::test {
namespace {

/// Quads 1 wide, and a metric that asks for this edge length.
Mesh asking_for(double length) {
  Mesh mesh = square(5, 1, 0.2);
  mesh.metric.assign(mesh.node_count(), length);
  mesh.metric_components = 1;
  return mesh;
}

}  // namespace

TEST_CASE("a far metric is fitted exactly as on request, and that is said") {
  for (const double length : {0.01, 0.7, 1.42, 3.0}) {
    CAPTURE(length);
    Mesh far = asking_for(length);
    Mesh fitted = far;
    const Quality measured = measure(far, {.fit_far_metric = true});
    const Report report = run(far, {.fit_far_metric = true});
    CHECK(run(fitted, {.fit_metric = true, .fit_far_metric = true}).diagnostics.empty());
    CHECK(far.points == fitted.points);
    CHECK(warns_of(report, Code::metric_fitted));
    CHECK(!warns_of(report, Code::metric_mismatch));
    CHECK(measured.mean == report.before.mean);
    CHECK(measured.diagnostics == report.diagnostics);
  }
  CHECK(mentions(measure(asking_for(1.5), {.fit_far_metric = true}).diagnostics.at(0).message, " times fewer cells"));
}

TEST_CASE("a metric within a factor of two of the cell count, once scaled, is taken as it is") {
  for (const double length : {0.72, 1.4}) {
    const Quality found = measure(asking_for(length), {.fit_far_metric = true});
    CHECK(found.diagnostics.empty());
    CHECK(found.mean == measure(asking_for(length)).mean);
  }
  CHECK(measure(asking_for(10), {.metric_scale = 0.12, .fit_far_metric = true}).diagnostics.empty());
  CHECK(measure(square(2, 1, 0), {.fit_far_metric = true}).diagnostics.empty());
  CHECK(measure(asking_for(10)).diagnostics.at(0).code == Code::metric_mismatch);
}

}  // namespace planish::test
