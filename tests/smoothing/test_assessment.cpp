#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mesh/series.hpp"
#include "tests/support/meshes.hpp"

namespace planish::test {
using doctest::Approx;

namespace {

/// The ends of every cell's every side, both ways round.
std::vector<std::pair<int, int>> side_ends(const Mesh& mesh) {
  std::vector<std::pair<int, int>> ends;
  for (const Cell& cell : cells_of(mesh)) {
    for (std::size_t k = 0; k < cell.size(); ++k) {
      ends.emplace_back(cell[k], cell[(k + 1) % cell.size()]);
      ends.emplace_back(cell[(k + 1) % cell.size()], cell[k]);
    }
  }
  return ends;
}

std::vector<double> mean_over_sides(const Mesh& mesh, const std::function<double(int, int)>& term) {
  std::vector<double> sums(mesh.node_count());
  std::vector<double> counts(sums.size());
  for (const auto& [node, other] : side_ends(mesh)) {
    sums[node] += term(node, other);
    ++counts[node];
  }
  std::ranges::transform(sums, counts, sums.begin(), std::divides{});
  return sums;
}

std::vector<double> mean_edges(const Mesh& mesh) {
  return mean_over_sides(mesh, [&](int a, int b) { return distance(point(mesh, a), point(mesh, b)); });
}

double size_drift(const Mesh& before, const Mesh& after) {
  std::vector<double> change = mean_edges(after);
  std::ranges::transform(change, mean_edges(before), change.begin(),
                         [](double a, double b) { return std::log(a / b); });
  for (int pass = 0; pass < 4; ++pass) {
    change = mean_over_sides(before, [&](int a, int b) { return (change[a] + change[b]) / 2; });
  }
  for (double& value : change) value = std::abs(value);
  std::ranges::sort(change);
  const double rank = 0.99 * static_cast<double>(change.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::exp(std::lerp(change[below], change[below + 1], rank - std::floor(rank)));
}

double integral_of(const Mesh& mesh, const Field& field) {
  double sum = 0;
  for (const Cell& cell : cells_of(mesh)) {
    for (std::size_t k = 2; k < cell.size(); ++k) {
      const double mean = (field.values[cell[0]] + field.values[cell[k - 1]] + field.values[cell[k]]) / 3;
      sum += mean * area_of(mesh, {cell[0], cell[k - 1], cell[k]});
    }
  }
  return sum;
}

Mesh graded_square() {
  Mesh mesh = square(10, 0.5, 0.2);
  move_points(mesh, [](XY p) { return XY{std::pow(1.2, p[0]), std::pow(1.2, p[1])}; });
  return mesh;
}

}  // namespace

TEST_CASE("our exponential undoes our logarithm") {
  for (const double x : {1.0, 1.2, 1.9, 2.1, 1e3, 1e30}) {
    CHECK(detail::logarithm(x) == Approx(std::log(x)).epsilon(1e-14));
    CHECK(detail::exponential(std::log(x)) == Approx(x).epsilon(1e-12));
  }
}

TEST_CASE("the solver's measures of a trapezium and a triangle, at any scale and winding") {
  // The centroids are (7/9, 4/9) and (-2, 1/3), either side of the y axis.
  const std::vector<XY> points{{0, 0}, {2, 0}, {1, 1}, {0, 1}, {-6, 0}};
  for (const double scale : {1.0, 1e-100}) {
    for (const Cell& quad : {Cell{0, 1, 2, 3}, Cell{2, 1, 0, 3}}) {
      for (const Cell& triangle : {Cell{4, 0, 3}, Cell{3, 0, 4}}) {
        Mesh mesh = mesh_of(points, {quad, triangle});
        move_points(mesh, [=](XY p) { return XY{scale * p[0], scale * p[1]}; });
        mesh.cell_ids = {10, 20};
        const Quality found = measure(mesh, {.assess = true});
        CHECK(found.min_edge == scale);
        CHECK(found.max_area_ratio == Approx(2));
        CHECK(found.max_non_orthogonality == Approx(std::atan(1.0 / 25) * 180 / std::numbers::pi));
        CHECK(found.max_valence == 2);
        CHECK(found.target_min_cell == 20);
        CHECK(found.target_min_location[0] / scale == Approx(-2));
      }
    }
  }
}

TEST_CASE("assessing changes no result, and nothing is assessed unasked") {
  Mesh plain = graded_square();
  plain.fields.push_back({"one", 1, std::vector<double>(plain.node_count(), 1)});
  Mesh assessed = plain;
  const Report without = run(plain, {.sweeps = 20});
  const Report with = run(assessed, {.sweeps = 20, .assess = true});
  CHECK(plain.points == assessed.points);
  CHECK(without.after.min_edge == 0);
  CHECK(without.change.move == 0);
  CHECK(without.change.fields.empty());
  CHECK(plain.target_quality.empty());
  CHECK(with.after.min_edge == measure(assessed, {.assess = true}).min_edge);
  CHECK(with.before.max_area_ratio == measure(graded_square(), {.assess = true}).max_area_ratio);
  CHECK(assessed.target_quality[with.after.target_min_cell] == std::ranges::min(assessed.target_quality));
  CHECK(with.before.target_min_location[0] ==
        Approx(centre_of(graded_square(), cells_of(plain)[with.before.target_min_cell])[0]));
}

TEST_CASE("the change of places, sizes and fields is what a direct calculation finds") {
  for (const Boundary boundary : {Boundary::fixed, Boundary::slide}) {
    Mesh input = graded_square();
    Field bowl{"bowl", 1, {}};
    Field pair{"pair", 2, {}};
    for (std::size_t node = 0; node < input.node_count(); ++node) {
      bowl.values.push_back(std::pow(point(input, node)[0] - 3, 2));
      pair.values.insert(pair.values.end(), {0, bowl.values.back()});
    }
    input.fields = {bowl, pair, {"zero", 1, std::vector<double>(input.node_count())}};
    Mesh mesh = input;
    const Change change =
        run(mesh, {.target = Target::shape, .boundary = boundary, .sweeps = 30, .assess = true}).change;
    CHECK(change.size > 1.1);
    CHECK(change.size == Approx(size_drift(input, mesh)).epsilon(1e-6));
    CHECK(change.layer_height == 0);
    const double gain = integral_of(mesh, mesh.fields[0]) / integral_of(input, bowl) - 1;
    REQUIRE(change.fields.size() == 3);
    CHECK(change.fields[0] / gain == Approx(1).epsilon(1e-4));
    CHECK(change.fields[1] == change.fields[0]);
    CHECK(change.fields[2] == 0);
    if (boundary == Boundary::slide) continue;
    double move = 0;
    const std::vector<double> edges = mean_edges(input);
    for (std::size_t node = 0; node < edges.size(); ++node) {
      move = std::max(move, distance(point(input, node), point(mesh, node)) / edges[node]);
    }
    CHECK(change.move == Approx(move));
  }
}

TEST_CASE("a mesh that does not move has not changed") {
  Mesh mesh = graded_square();
  const Change change = run(mesh, {.sweeps = 0, .assess = true}).change;
  CHECK(change.move == 0);
  CHECK(change.size == 1);
}

TEST_CASE("the change of a kept layer is that of its cells at the boundary") {
  constexpr int side = 12;
  Mesh input = square(side, 1, 0.15);
  move_points(input, [](XY p) { return XY{p[0], 0.01 * p[1]}; });
  Mesh mesh = input;
  const Report report = run(mesh, {.target = Target::input, .assess = true});
  double largest = 0;
  for (const Cell& cell : cells_of(mesh)) {
    const double ratio = area_of(mesh, cell) / area_of(input, cell);
    if (std::ranges::any_of(cell, [&](int node) { return mesh.colors[node] < 0; })) {
      largest = std::max({largest, ratio, 1 / ratio});
    }
  }
  CHECK(largest > 1);
  CHECK(report.change.layer_height == Approx(largest));
}

}  // namespace planish::test
