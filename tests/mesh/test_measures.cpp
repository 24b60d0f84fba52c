#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "mesh/mercator.hpp"
#include "tests/support/meshes.hpp"

namespace planish::test {
using doctest::Approx;

TEST_CASE("the shape measure and the angles of known cells") {
  const Quality right = measure(mesh_of({{0, 0}, {1, 0}, {0, 1}}, {{0, 1, 2}}));
  CHECK(right.min == Approx(std::sqrt(3) / 2));
  CHECK(right.min_angle == Approx(45));
  CHECK(right.max_angle == Approx(90));
  CHECK(right.worst == 1);  // no cell has a free node
  CHECK(measure(mesh_of({{0, 0}, {2, 0}, {2, 1}, {0, 1}}, {{0, 1, 2, 3}})).min == Approx(0.8));
}

TEST_CASE("a quad with a positive area and one negative corner is inverted") {
  const Quality dart = measure(mesh_of({{0, 0}, {2, 0}, {0.8, 0.8}, {0, 2}}, {{0, 1, 2, 3}}));
  CHECK(dart.inverted == 1);
  CHECK(dart.min == Approx(2 * -0.8 / (2 * 2.08)));
  CHECK(dart.max_angle > 180);
  CHECK(dart.inverted_cells == std::vector<std::int64_t>{0});
}

TEST_CASE("the metric measure counts shape and size in the metric") {
  Mesh cell = mesh_of({{0, 0}, {4, 0}, {2, std::sqrt(3) / 2}}, {{0, 1, 2}});
  cell.metric = {1.0 / 16, 0, 1, 1.0 / 16, 0, 1, 1.0 / 16, 0, 1};
  CHECK(measure(cell).min == Approx(1));
  CHECK(measure(cell).min_angle == Approx(60));
  CHECK(measure(cell, {.metric_scale = 2}).min == Approx(std::pow(0.75, 3)));
  CHECK(measure(cell, {.metric_scale = 0.5}).min == Approx(std::pow(0.75, 3)));

  Mesh quad = mesh_of({{0, 0}, {2, 0}, {2, 2}, {0, 2}}, {{0, 1, 2, 3}});
  quad.metric = {1, 1, 1, 1};
  quad.metric_components = 1;
  CHECK(measure(quad).min == Approx(std::pow(0.75, 3)));
  CHECK(measure(quad, {.fit_metric = true}).min == Approx(1));
}

TEST_CASE("a report's figures are those of the cells") {
  Mesh mesh = square(30, 0.4, 0.24);
  const Quality found = quality(mesh, {.backend = backend()});
  const std::vector<Cell> cells = cells_of(mesh);
  std::vector<double> q;
  double sum = 0;
  std::array<std::size_t, 20> bins{};
  for (const Cell& cell : cells) {
    sum += q.emplace_back(shape_of(mesh, cell));
    ++bins[std::min(19, static_cast<int>(20 * q.back()))];
    CHECK(mesh.quality[q.size() - 1] == Approx(q.back()).epsilon(1e-12));
  }
  CHECK(found.min_cell == std::ranges::min_element(q) - q.begin());
  CHECK(found.min_location[1] == Approx(centre_of(mesh, cells[found.min_cell])[1]));
  CHECK(found.mean == Approx(sum / q.size()).epsilon(1e-9));
  CHECK(found.histogram == bins);
  std::ranges::sort(q);
  const double rank = 0.01 * static_cast<double>(q.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  CHECK(found.p1 == Approx(std::lerp(q[below], q[below + 1], rank - below)).epsilon(1e-6));
}

TEST_CASE("our Mercator projection is the usual one, and comes back") {
  for (const double latitude : {-89.9, -61.0, -0.001, 0.0, 12.5, 45.0, 80.0}) {
    const double unit = detail::radians_per_degree;
    CHECK(detail::mercator(latitude) == Approx(std::asinh(std::tan(latitude * unit)) / unit).epsilon(1e-12));
    CHECK(detail::latitude_of(detail::mercator(latitude), latitude / 2) == Approx(latitude).epsilon(1e-13));
  }
}

}  // namespace planish::test
