#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "tests/support/meshes.hpp"

namespace planish::test {
namespace {

/// Whether a value in the middle of a level field stays at its node, and leaves the others level.
bool is_no_data(double value, Options options = {}, double fill = std::numeric_limits<double>::quiet_NaN()) {
  Mesh mesh = square(4, 0.5, 0.24);
  std::vector<double> depths(mesh.node_count(), 10);
  depths[12] = value;
  mesh.fields.push_back({"depth", 1, depths, fill});
  options.assess = true;
  const Report report = run(mesh, options);
  if (mesh.fields[0].values != depths) return false;
  CHECK(std::abs(report.change.fields.at(0)) < 1e-8);
  return true;
}

}  // namespace

TEST_CASE("the usual values for missing data do not spread") {
  for (const double value : {-99999.0, -9999.0, 1e30, -1e30, 1e300, double{1e30F}, double{9.96921e36F}}) {
    CHECK_MESSAGE(is_no_data(value), value);
  }
  for (const double value : {-9998.0, 9999.0, 0.0, 1e29}) CHECK_MESSAGE(!is_no_data(value), value);
}

TEST_CASE("a given value for missing data replaces the usual ones, and a field's own adds to them") {
  CHECK(is_no_data(0, {.no_data = 0}));
  CHECK(!is_no_data(1e-60, {.no_data = 0}));
  CHECK(!is_no_data(1e200, {.no_data = 1e300}));
  CHECK(!is_no_data(-9999, {.no_data = -1}));
  CHECK(is_no_data(-32767, {}, -32767));
  CHECK(is_no_data(-32767, {.no_data = -1}, -32767));
  CHECK(is_no_data(-9999, {}, -32767));
  CHECK(mentions(refusal(square(2, 0, 0), {.no_data = std::numeric_limits<double>::infinity()}), "a finite number"));
}

TEST_CASE("missing data is known after single precision") {
  CHECK(is_no_data(double{-999.9F}, {.no_data = -999.9}));
  CHECK(is_no_data(-999.9, {}, double{-999.9F}));
  CHECK(is_no_data(-999.900024, {.no_data = -999.9}));
  CHECK(!is_no_data(-999.91, {.no_data = -999.9}));
}

TEST_CASE("a missing height does not spread") {
  Mesh mesh = square(4, 0.5, 0.24);
  for (std::size_t node = 0; node < mesh.node_count(); ++node) mesh.points[3 * node + 2] = node == 12 ? -99999 : 10;
  const Mesh input = mesh;
  run(mesh, {.z_as_field = true});
  CHECK(largest_move(input, mesh) > 0);
  for (std::size_t node = 0; node < mesh.node_count(); ++node)
    CHECK(mesh.points[3 * node + 2] == input.points[3 * node + 2]);
}

}  // namespace planish::test
