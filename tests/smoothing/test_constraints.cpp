#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/meshes.hpp"

namespace planish::test {
using doctest::Approx;

namespace {

constexpr int side = 12;
constexpr int row = side + 1;

/// A grid whose columns and rows crowd towards one corner, so that its boundary nodes want to slide.
Mesh crowded_square() {
  Mesh mesh = square(side, 0.5, 0.2);
  move_points(mesh, [](XY p) { return XY{p[0] * (side + 2 * p[0]) / (3 * side), p[1] * (side + p[1]) / (2 * side)}; });
  return mesh;
}

double region_area(const Mesh& mesh, std::int64_t region) {
  const std::vector<Cell> cells = cells_of(mesh);
  double sum = 0;
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    sum += mesh.regions[cell] == region ? area_of(mesh, cells[cell]) : 0;
  return sum;
}

/// From a point to the polyline of the mesh's bottom row.
double distance_to_bottom(const Mesh& mesh, int columns, const XY& p) {
  double least = 1e9;
  for (int node = 0; node + 1 < columns; ++node) {
    const XY a = point(mesh, node);
    const XY b = point(mesh, node + 1);
    const double t = std::clamp(
        ((p[0] - a[0]) * (b[0] - a[0]) + (p[1] - a[1]) * (b[1] - a[1])) / std::pow(distance(a, b), 2), 0.0, 1.0);
    least = std::min(least, distance(p, {std::lerp(a[0], b[0], t), std::lerp(a[1], b[1], t)}));
  }
  return least;
}

}  // namespace

TEST_CASE("two materials that meet on a zigzag keep their areas") {
  for (const Boundary boundary : {Boundary::fixed, Boundary::slide}) {
    Mesh mesh = square(side, 0, 0.2);
    for (const Cell& cell : cells_of(mesh)) {
      const XY c = centre_of(mesh, cell);
      mesh.regions.push_back(c[0] < 5 + static_cast<int>(c[1]) % 2 ? 7 : std::int64_t{7} + (1LL << 40));
    }
    const double area = region_area(mesh, 7);
    const Report report = run(mesh, {.boundary = boundary});
    CHECK(report.after.mean > report.before.mean);
    CHECK(region_area(mesh, 7) == Approx(area).epsilon(boundary == Boundary::fixed ? 1e-13 : 1e-3));
  }
}

TEST_CASE("nodes on an interior line, and pinned ones, keep their bits") {
  for (const Method method : all_methods) {
    for (const Boundary boundary : {Boundary::fixed, Boundary::slide}) {
      Mesh mesh = crowded_square();
      mesh.lines = {3 * row + 2, 3 * row + 3, 3 * row + 3, 3 * row + 4};
      mesh.pinned.resize(mesh.node_count());
      mesh.pinned[5] = mesh.pinned[8 * row + 8] = 1;
      const Mesh input = mesh;
      run(mesh, {.method = method, .target = Target::shape, .boundary = boundary});
      for (const int node : {3 * row + 2, 3 * row + 3, 3 * row + 4, 5, 8 * row + 8}) {
        CHECK(point(mesh, node) == point(input, node));
        CHECK(mesh.colors[node] == -1);
      }
      CHECK(largest_move(input, mesh) > 0.1);
    }
  }
}

TEST_CASE("sliding keeps corners, changes of tag, sides and area") {
  for (const Method method : all_methods) {
    Mesh mesh = crowded_square();
    for (int k = 0; k < side; ++k) {
      mesh.lines.insert(mesh.lines.end(), {k, k + 1, k * row, (k + 1) * row, side * row + k, side * row + k + 1,
                                           k * row + side, (k + 1) * row + side});
      mesh.line_tags.insert(mesh.line_tags.end(), {k < 4 ? 1 : 5, 2, 3, 4});
    }
    const Mesh input = mesh;
    const Report report = run(mesh, {.method = method, .target = Target::shape, .boundary = Boundary::slide});
    CHECK(report.free_nodes == mesh.node_count() - 5);
    for (const int node : {0, 4, side, side * row, side * row + side}) CHECK(point(mesh, node) == point(input, node));
    for (int k = 1; k <= side; ++k) {
      CHECK(point(mesh, k)[1] == 0);
      CHECK(point(mesh, k)[0] > point(mesh, k - 1)[0]);
      CHECK(point(mesh, side * row + k)[1] == side);
      CHECK(point(mesh, k * row)[0] == 0);
      CHECK(point(mesh, k * row + side)[0] == side);
    }
    CHECK(total_area(mesh) == Approx(side * side).epsilon(1e-13));
    if (method != Method::optimize) continue;
    Mesh fixed = input;
    CHECK(report.after.mean > run(fixed, {.target = Target::shape}).after.mean + 0.02);
  }
}

TEST_CASE("nodes slide along a straight interface") {
  Mesh mesh = square(side, 1, 0);
  for (const Cell& cell : cells_of(mesh)) mesh.regions.push_back(centre_of(mesh, cell)[1] < 6 ? 1 : 2);
  mesh.points[3 * (6 * row + 5)] += 0.4;
  run(mesh, {.target = Target::shape, .boundary = Boundary::slide});
  CHECK(point(mesh, 6 * row + 5)[0] == Approx(5).epsilon(0.005));
  CHECK(point(mesh, 6 * row + 5)[1] == 6);
  CHECK(mesh.colors[6 * row] == -1);  // where the interface meets the boundary
}

TEST_CASE("on a sine wave, nodes stay on the polyline and in order, and the outline within its bound") {
  constexpr int columns = 41;
  Mesh mesh = make_grid({.columns = columns, .rows = 21, .shuffled = false});
  move_points(mesh, [](XY p) {
    const double x = p[0] + 0.3 * std::sin(p[0] * std::numbers::pi / 2);
    return XY{x, p[1] + (1 - p[1] / 20) * std::sin(x * std::numbers::pi / 10)};
  });
  const Mesh input = mesh;
  run(mesh, {.target = Target::shape, .boundary = Boundary::slide});
  double furthest = 0;
  for (int node = 1; node < columns; ++node) {
    CHECK(distance_to_bottom(input, columns, point(mesh, node)) < 1e-13);
    CHECK(point(mesh, node)[0] > point(mesh, node - 1)[0]);
    CHECK(distance_to_bottom(mesh, columns, point(input, node)) <
          0.04 * distance(point(input, node), point(input, node - 1)));
    furthest = std::max(furthest, distance(point(input, node), point(mesh, node)));
  }
  CHECK(furthest > 0.1);
  CHECK(total_area(mesh) == Approx(total_area(input)).epsilon(1e-3));
}

TEST_CASE("coincident nodes do not slide") {
  Mesh mesh = square(4, 1, 0);
  append(mesh, square(4, 1, 0.2), 4);
  run(mesh, {.boundary = Boundary::slide});
  for (int k = 0; k <= 4; ++k) CHECK(mesh.colors[5 * k + 4] + mesh.colors[25 + 5 * k] == -2);
  CHECK(mesh.colors[5] >= 0);
}

TEST_CASE("no node goes further than the maximum move") {
  for (const Method method : all_methods) {
    const Mesh input = fan({0.5, 0}, polygon(6));
    Mesh mesh = input;
    double mean_edge = 0;
    for (int k = 1; k <= 6; ++k) mean_edge += distance(point(input, 0), point(input, k)) / 6;
    run(mesh, {.method = method, .max_move = 0.1});
    CHECK(largest_move(input, mesh) == Approx(0.1 * mean_edge).epsilon(1e-6));
  }
}

TEST_CASE("in single precision, nodes land on floats and the report is about those") {
  Mesh mesh = square(side, 0.5, 0.2);
  move_points(mesh, [](XY p) { return XY{static_cast<float>(p[0] + 3e5), static_cast<float>(p[1])}; });
  mesh.single_precision = true;
  const Report report = run(mesh);
  CHECK(std::ranges::all_of(mesh.points, [](double x) { return x == static_cast<float>(x); }));
  CHECK(report.after.min > report.before.min);
  CHECK(report.after.min == measure(mesh).min);
}

TEST_CASE("fields and heights are resampled at the new positions") {
  const auto linear = [](XY p) { return 2 * p[0] + 3 * p[1]; };
  for (const double thrown : {0.0, 0.05}) {
    Mesh mesh = make_grid({.columns = 25, .rows = 25, .quads = 0.5, .thrown = thrown});
    mesh.fields = {{"pair", 2, {}}};
    for (std::size_t node = 0; node < mesh.node_count(); ++node) {
      mesh.fields[0].values.insert(mesh.fields[0].values.end(), {linear(point(mesh, node)), 0.1});
      mesh.points[3 * node + 2] = -linear(point(mesh, node));
    }
    const Mesh input = mesh;
    CHECK(warns_of(run(mesh, {.z_as_field = true}), Code::tangled_input) == (thrown > 0));
    CHECK(largest_move(input, mesh) > 0.2);
    double error = 0;
    for (std::size_t node = 0; node < mesh.node_count(); ++node) {
      const double exact = linear(point(mesh, node));
      error = std::max(
          {error, std::abs(mesh.fields[0].values[2 * node] - exact), std::abs(mesh.points[3 * node + 2] + exact)});
      CHECK(mesh.fields[0].values[2 * node + 1] == 0.1);
    }
    CHECK(error < 1e-9);
  }
}

TEST_CASE("a NaN in a field stays where it is") {
  Mesh mesh = square(6, 0, 0.2);
  mesh.fields = {{"gappy", 1, std::vector<double>(mesh.node_count(), 1.0)}};
  mesh.fields[0].values[24] = std::nan("");
  run(mesh);
  CHECK(std::isnan(mesh.fields[0].values[24]));
  CHECK(std::ranges::count(mesh.fields[0].values, 1.0) == 48);
}

TEST_CASE("with lonlat, shape is measured and improved on the sphere") {
  // At 60 degrees north, a degree of longitude is half as long as one of latitude.
  Mesh mesh = square(side, 1, 0.2);
  move_points(mesh, [](XY p) { return XY{-70 + 0.002 * p[0], 60 + 0.001 * p[1]}; });
  const Mesh input = mesh;
  const Report report = run(mesh, {.target = Target::shape, .lonlat = true});
  CHECK(report.after.min > 0.999);
  CHECK(measure(mesh, {.lonlat = true}).min == report.after.min);
  CHECK(measure(mesh).mean == Approx(0.8).epsilon(1e-3));
  for (int node = 0; node < row; ++node) CHECK(point(mesh, node) == point(input, node));
  mesh.points[0] += 360;
  CHECK(measure(mesh, {.lonlat = true}).min == Approx(report.after.min));
  mesh.points[0] += 720;
  CHECK(mentions(refusal(mesh, {.lonlat = true}), "too far for degrees"));
  mesh.points[1] = 4e6;
  CHECK(mentions(refusal(mesh, {.lonlat = true}), "latitude of node 0"));
}

}  // namespace planish::test
