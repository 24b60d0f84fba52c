// Cells of second order.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/kinds.hpp"

namespace planish::test {

using doctest::Approx;

namespace {

Mesh curved_cell(const std::vector<XY>& points) {
  Mesh mesh = one_cell(points);
  mesh.order = 2;
  return mesh;
}

/// Layers round a quarter of a cylinder, far thinner than the wall's bows. Only the wall's edges are curved.
Mesh cylinder_layers(double quads, bool centres) {
  constexpr int columns = 4, rows = 16;
  Mesh mesh = make_grid({.columns = columns + 1, .rows = rows + 1, .quads = quads, .jitter = 0, .shuffled = false});
  move_points(mesh, [](XY p) {
    const double radius = 1 + 1e-3 * (std::pow(1.5, p[1]) - 1), turn = p[0] / columns * std::numbers::pi / 2;
    return XY{radius * std::sin(turn), radius * std::cos(turn)};
  });
  raise_order(mesh, Bowing::boundary, 0, centres);
  for (const Cell& cell : cells_of(mesh)) {
    if (cell[0] > columns || cell[1] > columns) continue;
    double* middle = &mesh.points[std::size_t{3} * cell[cell.size() / 2]];
    const double radius = std::hypot(middle[0], middle[1]);
    middle[0] /= radius, middle[1] /= radius;
  }
  return mesh;
}

}  // namespace

TEST_CASE("straight cells of second order move as their corners alone would, and stay straight") {
  for (const double quads : {0.0, 0.5, 1.0}) {
    Mesh linear = square(7, quads, 0.24);
    Mesh mesh = linear;
    raise_order(mesh, Bowing::boundary, 0, quads == 1);
    const Report wanted = run(linear), report = run(mesh);
    CHECK(report.after.mean == wanted.after.mean);
    CHECK(std::equal(linear.points.begin(), linear.points.end(), mesh.points.begin()));
    CHECK(bowed_sides(mesh) == 0);
    CHECK(report.free_nodes ==
          static_cast<std::size_t>(std::ranges::count_if(mesh.colors, [](int color) { return color >= 0; })));
  }
}

TEST_CASE("the quality of a curved cell is the least mean ratio of its Jacobian") {
  // At the third corner, the Jacobian is ((1, 0), (0.4, 1)) times that of the straight square.
  const Mesh quad = curved_cell({{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.5, 0}, {1.1, 0.5}, {0.5, 1}, {0, 0.5}});
  CHECK(measure(quad).min == Approx(2 / 2.16));
  // z + z^2 / 4 is conformal.
  std::vector<XY> points{{0, 0}, {1, 0}, {0.5, std::sqrt(0.75)}};
  for (int k = 0; k < 3; ++k)
    points.push_back({(points[k][0] + points[(k + 1) % 3][0]) / 2, (points[k][1] + points[(k + 1) % 3][1]) / 2});
  for (XY& p : points) p = {p[0] + (p[0] * p[0] - p[1] * p[1]) / 4, p[1] + p[0] * p[1] / 2};
  CHECK(measure(curved_cell(points)).min == Approx(1));
}

TEST_CASE("a cell that is inverted only between the points of any lattice is found") {
  // (z - fold)^2 + e conj(z) turns over within e / 2 of the fold.
  for (const double e : {4e-3, 0.0}) {
    const XY fold{0.54, 0.29};
    std::vector<XY> points{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.5, 0}, {1, 0.5}, {0.5, 1}, {0, 0.5}, {0.5, 0.5}};
    for (XY& p : points) {
      const double x = p[0] - fold[0], y = p[1] - fold[1];
      p = {x * x - y * y + e * x, 2 * x * y - e * y};
    }
    const Mesh mesh = curved_cell(points);
    CHECK(least_jacobian(mesh, 12) > 0);
    CHECK(measure(mesh).inverted == 1);
  }
}

TEST_CASE("a wall that bows through its layers bends them, and no corner moves") {
  for (const auto& [quads, centres] : {std::pair(0.0, false), std::pair(1.0, false), std::pair(1.0, true)}) {
    const Mesh input = cylinder_layers(quads, centres);
    CAPTURE(input.node_count());
    Mesh mesh = input;
    const Report report = run(mesh, {.assess = true});
    CHECK(report.before.inverted >= 4);
    CHECK(report.after.inverted == 0);
    CHECK(least_jacobian(mesh, 7) > 0);
    for (std::size_t node = 0; node < 50; ++node) CHECK(point(mesh, node) == point(input, node));
    CHECK(bowed_sides(mesh) < static_cast<int>(mesh.connectivity.size()) / 2);
  }
}

TEST_CASE("a tangle of corners is undone under a cap on sweeps, whether or not edges are curved") {
  for (const double bulge : {0.0, 0.15}) {
    Mesh mesh = make_grid({.thrown = 0.2});
    raise_order(mesh, Bowing::boundary, bulge);
    const Report report = run(mesh, {.sweeps = 100});
    CHECK(report.before.inverted > 0);
    CHECK(report.after.inverted == 0);
  }
}

TEST_CASE("middles on boundaries, interfaces and lines stay, and so do pinned ones; noise in the others goes") {
  Mesh mesh = square(6, 0.5, 0.2);
  for (const Cell& cell : cells_of(mesh)) mesh.regions.push_back(centre_of(mesh, cell)[0] < 2 ? 1 : 2);
  raise_order(mesh, Bowing::all, 0.02, true);
  const Cell inner = cells_of(mesh)[mesh.cell_count() / 2 + 4];
  mesh.pinned.assign(mesh.node_count(), 0);
  mesh.pinned[inner.back()] = 1;
  const Mesh input = mesh;
  const Report report = run(mesh);
  CHECK(report.after.mean > report.before.mean + 0.04);
  CHECK(bowed_sides(mesh) < bowed_sides(input) / 2);
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    const XY p = point(input, node);
    if (std::min({p[0], p[1], 6 - p[0], 6 - p[1]}) < 0.1 || mesh.pinned[node] != 0) CHECK(point(mesh, node) == p);
  }
  std::vector<std::int64_t> region_at(mesh.node_count());
  std::size_t index = 0;
  for (const Cell& cell : cells_of(mesh)) {
    for (const std::int32_t node : cell) region_at[node] |= mesh.regions[index];
    ++index;
  }
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    if (region_at[node] == 3) CHECK(point(mesh, node) == point(input, node));
  }
}

TEST_CASE("edges that are curved by design are not worn down") {
  for (const double quads : {0.0, 1.0}) {
    Mesh mesh = square(6, quads, 0);
    raise_order(mesh, Bowing::boundary, 0);
    move_points(mesh, [](XY p) {
      return XY{(1 + p[1] / 8) * std::sin(p[0] / 3), (1 + p[1] / 8) * std::cos(p[0] / 3)};
    });
    const Report report = run(mesh, {.assess = true});
    CHECK(report.after.mean >= report.before.mean);
    CHECK(report.change.move < 0.02);
  }
}

TEST_CASE("fields are interpolated quadratically") {
  const auto parabola = [](XY p) { return 1 + p[0] * p[0] - 3 * p[0] * p[1] + 0.5 * p[1] * p[1]; };
  for (const double quads : {0.0, 1.0}) {
    Mesh mesh = square(6, quads, 0.24);
    raise_order(mesh, Bowing::boundary, 0, true);
    mesh.fields = {{"parabola", 1, {}}};
    for (std::size_t node = 0; node < mesh.node_count(); ++node)
      mesh.fields[0].values.push_back(parabola(point(mesh, node)));
    const Report report = run(mesh, {.assess = true});
    CHECK(report.change.move > 0.1);
    CHECK(std::abs(report.change.fields[0]) < 1e-8);
    for (std::size_t node = 0; node < mesh.node_count(); ++node)
      CHECK(mesh.fields[0].values[node] == Approx(parabola(point(mesh, node))).epsilon(1e-10));
  }
}

TEST_CASE("quarter points at the tip of a crack stay") {
  Mesh mesh = square(6, 1, 0.1);
  raise_order(mesh, Bowing::boundary, 0);
  constexpr std::int32_t tip = 24;
  std::vector<std::int32_t> near;
  for (const Cell& cell : cells_of(mesh)) {
    for (int k = 0; k < 4; ++k) {
      if (cell[k] != tip) continue;
      near.insert(near.end(), cell.begin(), cell.end());
      for (int axis = 0; axis < 2; ++axis)
        mesh.points[3 * cell[4 + k] + axis] =
            0.75 * point(mesh, tip)[axis] + 0.25 * point(mesh, cell[(k + 1) % 4])[axis];
    }
  }
  const Mesh input = mesh;
  const Report report = run(mesh);
  CHECK(warns_of(report, Code::cells_left_out));
  CHECK(report.after.left_out == 4);
  CHECK(report.after.inverted == 0);
  CHECK(report.after.mean > report.before.mean);
  for (const std::int32_t node : near) CHECK(point(mesh, node) == point(input, node));
}

TEST_CASE("a second-order quad with a closed side is a triangle") {
  const std::vector<XY> points{{0, 0}, {1, 0}, {0.5, 1}, {0.5, -0.1}, {0.8, 0.5}, {0.25, 0.5}};
  Mesh quad = mesh_of(points, {{0, 1, 2, 2, 3, 4, 2, 5}});
  quad.order = 2;
  CHECK(measure(quad).min == measure(curved_cell(points)).min);
}

TEST_CASE("bad cells of second order, and what they cannot be combined with, are refused by name") {
  Mesh mesh = square(2, 0, 0.1);
  mesh.order = 2;
  CHECK(mentions(refusal(mesh), "a cell of second order has 6, 8 or 9"));
  mesh.order = 3;
  CHECK(mentions(refusal(mesh), "order is 3"));
  raise_order(mesh, Bowing::boundary, 0);
  CHECK(mentions(refusal(mesh, {.flip = true}), "cells of second order cannot be combined with flips"));
  CHECK(mentions(refusal(mesh, {.boundary = Boundary::slide}), "sliding boundaries"));
  mesh.connectivity[3] = mesh.connectivity.back();
  CHECK(mentions(refusal(mesh), "is the middle of more than one edge"));
  mesh.connectivity[3] = 1000;
  CHECK(mentions(refusal(mesh), "cell 0 has a node index out of range"));
}

}  // namespace planish::test
