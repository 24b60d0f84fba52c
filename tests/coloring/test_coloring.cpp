#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "coloring/color.hpp"
#include "smoothing/cpu/executor.hpp"
#include "smoothing/job.hpp"
#include "tests/support/meshes.hpp"

namespace planish::test {
namespace {

/// The verifier: the first cell that has a colour twice, or -1.
int first_conflict(const Mesh& mesh) {
  const std::vector<Cell> cells = cells_of(mesh);
  const auto found = std::ranges::find_if(cells, [&](const Cell& cell) {
    return std::ranges::any_of(cell, [&](std::int32_t a) {
      return mesh.colors[a] >= 0 &&
             std::ranges::count(cell, mesh.colors[a], [&](std::int32_t b) { return mesh.colors[b]; }) > 1;
    });
  });
  return found == cells.end() ? -1 : static_cast<int>(found - cells.begin());
}

}  // namespace

TEST_CASE("the verifier sees a conflict across a quad's diagonal") {
  Mesh mesh = square(1, 1, 0);
  mesh.colors = {0, 1, 2, 3};
  CHECK(first_conflict(mesh) == -1);
  mesh.colors = {0, -1, -1, 0};
  CHECK(first_conflict(mesh) == 0);
}

TEST_CASE("colours are independent, and equal Boost.Graph's") {
  for (const double quads : {0.0, 0.5, 1.0}) {
    for (const Boundary boundary : {Boundary::fixed, Boundary::slide}) {
      Mesh mesh = make_grid({.columns = 110, .rows = 90, .quads = quads});
      Mesh serial = mesh;
      const Report report = run(mesh, {.boundary = boundary, .sweeps = 0});
      smooth(serial, {.backend = Backend::cpu, .threads = 1, .boundary = boundary, .sweeps = 0});
      CHECK(first_conflict(mesh) == -1);
      CHECK(mesh.colors == serial.colors);
      CHECK(std::ranges::count(mesh.colors, -1) == (boundary == Boundary::fixed ? 2 * 109 + 2 * 89 : 4));
      CHECK(report.colors == std::ranges::max(mesh.colors) + 1);
    }
  }
}

TEST_CASE("a graph that needs more than 64 colours gets them, in rounds as in sequence") {
  constexpr int size = 70;
  std::vector<detail::Slot> begin{0};
  std::vector<detail::Index> links;
  for (int node = 0; node < size; ++node) {
    for (int other = 1; other < size; ++other) links.push_back((node + other) % size);
    begin.push_back(static_cast<detail::Slot>(links.size()));
  }
  std::vector<detail::Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  const std::vector<detail::Role> roles(size, detail::Role::free);
  const detail::ConflictGraph clique{size, {begin.data(), nullptr, links.data(), 1}, roles.data(), order.data()};
  detail::CpuExecutor exec({}, {}, {});
  const auto rounds = detail::color_in_rounds(exec, clique);
  const auto sequence = detail::color_serially(exec, clique);
  CHECK(std::equal(rounds.data(), rounds.data() + size, sequence.data()));
  CHECK(std::is_permutation(order.begin(), order.end(), rounds.data()));
}

TEST_CASE("every node is visited once a sweep") {
  // One over-relaxed step takes a patch's node to a place where no other number of steps does.
  const Mesh patch = fan({0.25, 0.125}, {{1, 0}, {0.5, 1}, {-1, 0.5}, {-0.5, -1}, {0.5, -1}});
  Mesh once = patch;
  Mesh twice = patch;
  run(once, {.sweeps = 1});
  run(twice, {.sweeps = 2});
  REQUIRE(distance(point(once, 0), point(patch, 0)) > 0.01);
  REQUIRE(distance(point(once, 0), point(twice, 0)) > 0.01);

  for (const auto& [count, splits] : {std::pair{1, 1}, {255, 1}, {256, 1}, {257, 1}, {72, 71}}) {
    Mesh mesh;
    for (int i = 0; i < count; ++i) append(mesh, patch, 4 * i);
    const Report report =
        detail::Job(mesh.view(), {.backend = backend(), .sweeps = 1}, {.color_splits = splits}).smooth();
    CHECK(report.colors == splits);
    double error = 0;
    for (int i = 0; i < count; ++i) {
      const XY p = point(mesh, i * patch.node_count());
      error = std::max(error, distance({p[0] - 4 * i, p[1]}, point(once, 0)));
    }
    CHECK(error < 1e-9);
  }
}

}  // namespace planish::test
