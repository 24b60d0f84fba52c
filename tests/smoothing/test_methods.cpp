#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/meshes.hpp"

namespace planish::test {
using doctest::Approx;

namespace {

/// Equilateral triangles of side 1.
Mesh perfect_mesh() {
  Mesh mesh = square(6, 1, 0);
  split_quads(mesh);
  move_points(mesh, [](XY p) { return XY{p[0] + p[1] / 2, p[1] * std::sqrt(3) / 2}; });
  return mesh;
}

void set_metric(Mesh& mesh, const std::vector<double>& tensor) {
  mesh.metric_components = static_cast<int>(tensor.size());
  mesh.metric.clear();
  for (std::size_t node = 0; node < mesh.node_count(); ++node)
    mesh.metric.insert(mesh.metric.end(), tensor.begin(), tensor.end());
}

double least_of(const std::vector<double>& values, std::size_t count) {
  return *std::min_element(values.data(), values.data() + count);
}

}  // namespace

TEST_CASE("no method inverts a cell when the neighbours' centre lies outside") {
  for (const Method method : all_methods) {
    Mesh mesh = fan({0, 0.5}, {{-1, -3}, {0, 0}, {1, -3}, {0, 1}});
    const Report report = run(mesh, {.method = method, .target = Target::shape});
    for (const Cell& cell : cells_of(mesh)) CHECK(shape_of(mesh, cell) >= report.before.min * (1 - 1e-12));
    CHECK(report.before.min > 0);
  }
}

TEST_CASE("a perfect mesh converges at once, with and without its own metric") {
  for (const Method method : all_methods) {
    for (const bool metric : {false, true}) {
      Mesh mesh = perfect_mesh();
      if (metric) set_metric(mesh, {1});
      const Report report = run(mesh, {.method = method});
      CHECK(report.sweeps <= 1);
      CHECK(report.stop == Stop::converged);
      CHECK(report.after.mean == Approx(1));
      run(mesh, {.method = method, .sweeps = 20, .tolerance = 0});
      CHECK(largest_move(perfect_mesh(), mesh) < 1e-6);
    }
  }
}

TEST_CASE("one midpoint sweep makes exactly the move worked out by hand") {
  // In the unit diamond, the node at (0.6, 0) has a worst cell of 0.412. Halfway to the left neighbour, at (-0.2, 0),
  // it has 0.753; halfway to the upper or lower one 0.324, and to the right one 0.188.
  const std::vector<XY> diamond = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  Mesh mesh = fan({0.6, 0}, diamond);
  run(mesh, {.method = Method::midpoint, .sweeps = 1});
  CHECK(point(mesh, 0) == XY{0.6 + (-1 - 0.6) / 2, 0});

  // The same patch, ten times wider, in the metric that undoes that.
  mesh = fan({0.6, 0}, diamond);
  move_points(mesh, [](XY p) { return XY{10 * p[0], p[1]}; });
  set_metric(mesh, {0.01, 0, 1});
  run(mesh, {.method = Method::midpoint, .sweeps = 1});
  CHECK(point(mesh, 0) == XY{-2, 0});

  // From the centre, every trial is worse.
  mesh = fan({0, 0}, diamond);
  run(mesh, {.method = Method::midpoint, .sweeps = 1});
  CHECK(point(mesh, 0) == XY{0, 0});

  // With a metric that varies, the node takes the mean of its own tensor and that neighbour's.
  mesh = fan({0.6, 0}, diamond);
  mesh.metric = {1, 0, 1, 1, 0, 1, 1, 0, 1, 2, 0, 1, 1, 0, 1};
  Mesh expected = mesh;
  expected.points[0] = 0.6 + (-1 - 0.6) / 2;
  expected.metric[0] = 1.5;
  const Report report = run(mesh, {.method = Method::midpoint, .sweeps = 1});
  CHECK(mesh.points == expected.points);
  CHECK(report.after.min == Approx(measure(expected).min).epsilon(1e-12));
}

TEST_CASE("laplacian moves to the neighbours' centre") {
  Mesh mesh = fan({0.5, 0.25}, {{2, 0}, {0, 1}, {-1, 0}, {0, -2}});
  run(mesh, {.method = Method::laplacian, .sweeps = 1});
  CHECK(point(mesh, 0) == XY{0.25, -0.25});
}

TEST_CASE("tolerance 0 ends at the sweep cap and says so") {
  for (const Method method : all_methods) {
    Mesh mesh = square(5, 0, 0.2);
    const Report report = run(mesh, {.method = method, .sweeps = 137, .tolerance = 0});
    CHECK(report.sweeps == 137);
    CHECK(report.stop == Stop::sweep_limit);
  }
}

TEST_CASE("a turned metric gives the same mesh from 3, 4, 6 and 9 components") {
  const double xx = 0.75 * 100 + 0.25;
  const double xy = 99 * std::sqrt(3) / 4;
  const double yy = 0.25 * 100 + 0.75;
  const Mesh input = square(8, 0.3, 0.2);
  std::vector<Mesh> results;
  for (const auto& tensor : std::vector<std::vector<double>>{
           {xx, xy, yy}, {xx, xy, xy, yy}, {xx, yy, 5, xy, 0, 0}, {xx, xy, 0, xy, yy, 0, 0, 0, 5}}) {
    set_metric(results.emplace_back(input), tensor);
    const Report report = run(results.back(), {.fit_metric = true});
    CHECK(report.after.min > report.before.min);
    CHECK(results.back().points == results.front().points);
  }
}

TEST_CASE("a moved node's metric is that of the input mesh at its new place") {
  const auto with_linear_metric = [](Mesh mesh) {
    mesh.metric.clear();
    for (std::size_t node = 0; node < mesh.node_count(); ++node) {
      const XY p = point(mesh, node);
      mesh.metric.insert(mesh.metric.end(), {0.2 + 0.2 * p[0], 0.01 * p[1], 1});
    }
    return mesh;
  };
  for (const Method method : all_methods) {
    for (const double quads : {0.0, 0.5}) {
      Mesh mesh = with_linear_metric(square(10, quads, 0.24));
      const Report report = run(mesh, {.method = method});
      CHECK(report.after.min > report.before.min);
      CHECK(report.after.mean == Approx(measure(with_linear_metric(mesh)).mean).epsilon(1e-9));
    }
  }
}

TEST_CASE("a distorted coarse part improves as it would alone, beside edges a million times shorter") {
  Mesh alone = square(8, 0, 0.24);
  Mesh both = alone;
  Mesh fine = square(60, 1, 0);
  move_points(fine, [](XY p) { return XY{1e-6 * p[0], 1e-6 * p[1]}; });
  append(both, fine, 10);
  run(alone);
  run(both);
  const std::size_t coarse = alone.cell_count();
  CHECK(least_of(both.quality, coarse) > least_of(alone.quality, coarse) - 0.005);
  CHECK(least_of(both.quality, coarse) > 0.8);
}

TEST_CASE("a cell that cannot improve does not stall the next worst") {
  Mesh alone = square(40, 0, 0.24);
  Mesh both = alone;
  append(both, fan({0, 0}, {{1, -0.001}, {1, 0.001}, {-1, 1}, {-1, -1}}), 50);
  Mesh unlifted = alone;
  run(unlifted, {.sweeps = 15});
  run(alone);
  CHECK(run(both).after.min < 0.05);
  const std::size_t cells = alone.cell_count();
  CHECK(least_of(alone.quality, cells) > least_of(unlifted.quality, cells) + 0.05);
  CHECK(least_of(both.quality, cells) > least_of(alone.quality, cells) - 0.02);
}

TEST_CASE("nodes travel far when they must") {
  Mesh mesh = square(60, 1, 0);
  move_points(mesh, [](XY p) { return XY{p[0] + 12 * std::sin(p[0] * M_PI / 60) * std::sin(p[1] * M_PI / 60), p[1]}; });
  const Report report = run(mesh, {.target = Target::shape});
  CHECK(report.after.min > 0.995);
  CHECK(report.sweeps < 600);  // without over-relaxation, thousands
}

TEST_CASE("a square whose hole was shifted by three cells is untangled") {
  for (const double quads : {0.0, 0.5, 1.0}) {
    Mesh mesh = square(16, quads, 0);
    const auto inside = [](XY p, double margin) {
      return std::max(std::abs(p[0] - 8), std::abs(p[1] - 8)) < 3 + margin;
    };
    std::vector<Cell> cells = cells_of(mesh);
    std::erase_if(cells, [&](const Cell& cell) { return inside(centre_of(mesh, cell), 0); });
    set_cells(mesh, cells);
    move_points(mesh, [&](XY p) { return inside(p, 0.5) ? XY{p[0] + 3, p[1] + 3} : p; });
    const Mesh input = mesh;
    CHECK(run(mesh).before.inverted > 0);
    for (const Cell& cell : cells) CHECK(shape_of(mesh, cell) > 0.1);
    for (std::size_t node = 0; node < mesh.node_count(); ++node)
      CHECK((mesh.colors[node] >= 0 || point(mesh, node) == point(input, node)));
  }
}

TEST_CASE("a mesh whose interior has collapsed to a point is untangled") {
  Mesh mesh = square(10, 0.5, 0);
  move_points(mesh, [](XY p) { return std::min(p[0], p[1]) > 0 && std::max(p[0], p[1]) < 10 ? XY{0, 0} : p; });
  CHECK(run(mesh).after.min > 0.5);
}

#ifndef __SANITIZE_ADDRESS__  // under which it takes minutes
TEST_CASE("nearly all scrambled layers are untangled, though a jagged line of pins jams them" *
          doctest::skip(thinning > 1)) {
  constexpr int cells_across = 24;
  constexpr double growth = 2;
  int jammed = 0;
  for (unsigned seed = 0; seed < 16; ++seed) {
    std::mt19937 dice(seed);
    const auto noise = [&] { return (dice() % 2001 / 1000.0 - 1) * 0.2; };
    Mesh mesh = square(cells_across, 0.5, 0);
    move_points(mesh, [&](XY p) {
      const bool pinned = p[0] == 12 || (p[0] == 11 && dice() % 2 == 0);
      mesh.pinned.push_back(pinned ? 1 : 0);
      const XY at{p[0] / cells_across, std::pow(growth, p[1] - cells_across)};
      const bool stays = pinned || std::min(p[0], p[1]) == 0 || std::max(p[0], p[1]) == cells_across;
      return stays ? at : XY{at[0] + noise(), at[1] + noise()};
    });
    jammed += run(mesh).after.inverted > 0 ? 1 : 0;
  }
  CHECK(jammed <= 3);  // with no retries, six
}
#endif

TEST_CASE("a tangle that one sweep cannot undo is a result, with its cells named") {
  Mesh mesh = make_grid({.columns = 20, .rows = 20, .thrown = 1});
  const Report report = run(mesh, {.sweeps = 1});
  CHECK(report.stop == Stop::sweep_limit);
  CHECK(report.after.inverted <= report.before.inverted);
  std::vector<std::int64_t> inverted;
  const std::vector<Cell> cells = cells_of(mesh);
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    if (shape_of(mesh, cells[cell]) <= 0) inverted.push_back(static_cast<std::int64_t>(cell));
  }
  CHECK(report.after.inverted == inverted.size());
  inverted.resize(10);
  CHECK(report.after.inverted_cells == inverted);
}

TEST_CASE("around a tangle that cannot be undone, the rest is still smoothed") {
  Mesh mesh = square(8, 0, 0.24);
  const std::size_t cells = mesh.cell_count();
  append(mesh, fan({0, 0}, {{-3, -1}, {3, -1}, {3, 3}, {2, 3}, {2, 1}, {-2, 1}, {-2, 3}, {-3, 3}}), 20);
  const Report report = run(mesh);
  CHECK(report.after.inverted > 0);
  CHECK(report.after.inverted <= report.before.inverted);
  CHECK(least_of(mesh.quality, cells) > 0.7);
}

}  // namespace planish::test
