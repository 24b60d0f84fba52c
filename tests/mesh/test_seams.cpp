// Cells that touch without sharing a side: hanging nodes, slits, seams, and points that were never merged.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/meshes.hpp"

namespace planish::test {
namespace {

/// Gives the chosen cells a copy of a node in its place.
void detach(Mesh& mesh, std::int32_t node, const std::function<bool(const Cell&)>& chosen) {
  std::vector<Cell> cells = cells_of(mesh);
  const auto copy = static_cast<std::int32_t>(mesh.node_count());
  const XY p = point(mesh, node);
  mesh.points.insert(mesh.points.end(), {p[0], p[1], 0});
  for (Cell& cell : cells) {
    if (chosen(cell)) std::ranges::replace(cell, node, copy);
  }
  set_cells(mesh, cells);
}

/// Six by six cells, cut along the fourth row of nodes between two columns.
Mesh cut(int first, int last) {
  Mesh mesh = square(6, 0.5, 0.2);
  for (int column = first; column <= last; ++column) {
    detach(mesh, 21 + column, [&](const Cell& cell) { return centre_of(mesh, cell)[1] > 3; });
  }
  return mesh;
}

Mesh soup(const Mesh& merged) {
  std::vector<XY> points;
  std::vector<Cell> cells = cells_of(merged);
  for (Cell& cell : cells) {
    for (std::int32_t& node : cell) {
      points.push_back(point(merged, node));
      node = static_cast<std::int32_t>(points.size()) - 1;
    }
  }
  return mesh_of(points, cells);
}

bool is_unmerged(Mesh mesh) {
  const bool warned = !measure(mesh).diagnostics.empty();
  CHECK(warns_of(run(mesh, {.boundary = Boundary::slide, .sweeps = 0}), Code::unmerged_points) == warned);
  return warned;
}

/// A block of `coarse` by `coarse` quads, and right of it one of `fine` by `fine`. They share the nodes that coincide.
Mesh two_blocks(int coarse, int fine) {
  Mesh mesh = square(coarse, 1, 0);
  Mesh right = square(fine, 1, 0);
  move_points(right, [=](XY p) { return XY{p[0] * coarse / fine, p[1] * coarse / fine}; });
  append(mesh, right, coarse);
  for (std::int32_t& node : mesh.connectivity) {
    std::int32_t first = 0;
    while (point(mesh, first) != point(mesh, node)) ++first;
    node = first;
  }
  return mesh;
}

}  // namespace

TEST_CASE("points that were never merged are named") {
  Mesh loose = soup(square(3, 0, 0.2));
  const Report report = run(loose);
  REQUIRE(warns_of(report, Code::unmerged_points));
  CHECK(mentions(report.warnings[0], "along 21 edges without sharing nodes, as at cell 0"));

  int count = 0;
  move_points(loose, [&](XY p) { return XY{1e-9 * (p[0] + 1e-7 * std::sin(++count)), 1e-9 * p[1]}; });
  CHECK(is_unmerged(loose));
  CHECK(is_unmerged(soup(square(2, 1, 0))));
  CHECK(is_unmerged(cut(0, 6)));
  CHECK(is_unmerged(cut(1, 5)));

  Mesh flaps = square(8, 1, 0.2);
  for (const int cell : {9, 13, 41, 45}) {
    const Cell own = cells_of(flaps)[cell];
    detach(flaps, own[0], [&](const Cell& other) { return other == own; });
  }
  CHECK(is_unmerged(flaps));
}

TEST_CASE("a slit, a seam between regions and a marked seam are deliberate") {
  CHECK(!is_unmerged(square(6, 0.5, 0.2)));
  CHECK(!is_unmerged(cut(0, 3)));
  CHECK(!is_unmerged(cut(2, 4)));

  Mesh zones = cut(0, 6);
  for (const Cell& cell : cells_of(zones)) zones.regions.push_back(centre_of(zones, cell)[1] > 3 ? 1 : 2);
  CHECK(!is_unmerged(zones));

  Mesh marked = cut(0, 6);
  for (int node = 21; node < 27; ++node) marked.lines.insert(marked.lines.end(), {node, node + 1});
  CHECK(!is_unmerged(marked));

  Mesh near = square(2, 1, 0);
  append(near, square(2, 1, 0), 2.01);
  CHECK(!is_unmerged(near));
}

TEST_CASE("hanging nodes and the edges that they hang on stay, while the boundary slides") {
  for (const auto& [coarse, fine] : {std::pair{3, 6}, {2, 8}, {4, 6}}) {
    const Mesh regular = two_blocks(coarse, fine);
    CAPTURE(regular.node_count());
    Mesh input = regular;
    move_points(input, [](XY p) { return XY{0.8 * p[0] - 0.6 * p[1] + 0.05 * p[0] * p[0], 0.6 * p[0] + 1.1 * p[1]}; });
    Mesh mesh = input;
    CHECK(!warns_of(run(mesh, {.target = Target::shape, .boundary = Boundary::slide}), Code::unmerged_points));
    int sliding = 0;
    for (std::size_t node = 0; node < mesh.node_count(); ++node) {
      if (point(regular, node)[0] == coarse) CHECK(point(mesh, node) == point(input, node));
      sliding += point(regular, node)[1] == 0 && mesh.colors[node] >= 0 ? 1 : 0;
    }
    CHECK(sliding == coarse + fine - 2);
  }
}

TEST_CASE("the walls of a thin channel do not hang on each other") {
  Mesh mesh = make_grid({.columns = 6, .rows = 2, .quads = 1});
  move_points(mesh, [](XY p) { return XY{p[0], 1e-7 * p[1]}; });
  CHECK(run(mesh, {.boundary = Boundary::slide, .sweeps = 0}).free_nodes == 8);
}

}  // namespace planish::test
