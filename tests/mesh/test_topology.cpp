#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/meshes.hpp"

namespace planish::test {
using doctest::Approx;

TEST_CASE("winding does not matter, and the stored order is kept") {
  for (const double thrown : {0.0, 0.2}) {
    const Mesh original = make_grid({.columns = 13, .rows = 13, .quads = 0.4, .thrown = thrown});
    Mesh expected = original;
    const Report wanted = run(expected);
    std::mt19937 dice(7);
    const std::function<bool(const Cell&)> choices[] = {
        [](const Cell&) { return true; }, [&](const Cell& cell) { return centre_of(original, cell)[0] < 6; },
        [&](const Cell&) { return dice() % 2 == 0; }};
    for (const auto& reverses : choices) {
      std::vector<Cell> cells = cells_of(original);
      for (Cell& cell : cells) {
        if (reverses(cell)) std::ranges::reverse(cell);
      }
      Mesh mesh = original;
      set_cells(mesh, cells);
      const Report report = run(mesh);
      CHECK((report.before.inverted > 0) == (thrown > 0));
      CHECK(report.before.inverted == wanted.before.inverted);
      CHECK(report.before.mean == Approx(wanted.before.mean).epsilon(1e-9));
      CHECK(mesh.points == expected.points);
      CHECK(cells_of(mesh) == cells);
    }
  }
}

TEST_CASE("each piece is wound by its own area, however small") {
  const Mesh tangled = fan({1.2, 0}, polygon(6));
  Mesh tiny = tangled;
  move_points(tiny, [](XY p) { return XY{-1e-12 * p[0], 1e-12 * p[1]}; });
  append(tiny, tangled, 5);
  CHECK(measure(tangled).inverted == 2);
  CHECK(measure(tiny).inverted == 4);
}

TEST_CASE("an unused point stays, even off the plane") {
  Mesh mesh = fan({0.3, 0.1}, polygon(6));
  mesh.points.insert(mesh.points.end(), {0.1, 0.2, 7});
  CHECK(run(mesh).after.min == Approx(1).epsilon(1e-4));
  CHECK(point(mesh, 7) == XY{0.1, 0.2});
  CHECK(mesh.colors[7] == -1);
}

TEST_CASE("an unused point, however far, has no effect on the others") {
  for (const Options& options : {Options{}, Options{.boundary = Boundary::slide}, Options{.lonlat = true}}) {
    for (const double size : {1.0, options.lonlat ? 2.0 : 1e-200}) {
      Mesh input = square(4, 0.5, 0.2);
      move_points(input, [=](XY p) { return XY{size * p[0], size * p[1]}; });
      Mesh expected = input;
      run(expected, options);
      CHECK(expected.points != input.points);
      for (const auto& stray :
           {std::array{1e200, 0.0, 0.0}, {0.0, -1e200, 0.0}, {0.0, 0.0, 1e200}, {1e300, 1e300, 9.0}}) {
        Mesh mesh = input;
        mesh.points.insert(mesh.points.end(), stray.begin(), stray.end());
        Mesh stepped = mesh;
        run(mesh, options);
        CHECK(std::equal(expected.points.begin(), expected.points.end(), mesh.points.begin()));
        CHECK(std::equal(stray.rbegin(), stray.rend(), mesh.points.rbegin()));
        Options here = options;
        here.backend = backend();
        Smoother(stepped.view(), here).smooth();
        CHECK(stepped.points == mesh.points);
      }
    }
  }
}

TEST_CASE("a quad that has a node twice in a row is a triangle") {
  for (const double quads : {0.0, 0.5}) {
    Mesh expected = square(5, quads, 0.2);
    Mesh mesh = expected;
    std::vector<Cell> cells = cells_of(mesh);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].size() == 3) cells[i].insert(cells[i].begin() + i % 4, std::int32_t{cells[i][i % 4 % 3]});
    }
    set_cells(mesh, cells);
    run(expected);
    MeshView view = mesh.view();
    view.offsets = {};
    view.nodes_per_cell = 4;
    smooth(view, {.backend = backend()});
    CHECK(mesh.points == expected.points);
    CHECK(cells_of(mesh) == cells);
    CHECK(measure(mesh).mean == measure(expected).mean);
  }
}

TEST_CASE("a mesh with no free node succeeds unchanged") {
  const Mesh strip = make_grid({.columns = 9, .rows = 2});
  Mesh mesh = strip;
  const Report report = run(mesh);
  CHECK(report.free_nodes == 0);
  CHECK(report.stop == Stop::converged);
  CHECK(mesh.points == strip.points);
}

TEST_CASE("a node of valence 200 is smoothed like any other") {
  for (const Method method : {Method::optimize, Method::laplacian}) {
    Mesh mesh = fan({0.5, 0.2}, polygon(200));
    run(mesh, {.method = method, .target = Target::shape});
    CHECK(distance(point(mesh, 0), {0, 0}) < 0.01);
  }
  CHECK(mentions(refusal(fan({0, 0}, polygon(max_valence + 1))), "node 0 is in more than 2048 cells"));
}

TEST_CASE("a node where two fans touch is fixed") {
  Mesh mesh = mesh_of({{0, 0}, {1, 0}, {1, 1}, {-1, 0}, {-1, -3}}, {{0, 1, 2}, {0, 3, 4}});
  CHECK(run(mesh, {.boundary = Boundary::slide}).free_nodes == 0);
}

TEST_CASE("a mesh may lie in any of the three planes") {
  Mesh flat = square(6, 0.5, 0.2);
  const Mesh input = flat;
  run(flat);
  for (const int across : {0, 1}) {
    const auto upright = [across](Mesh mesh) {
      for (std::size_t node = 0; node < mesh.node_count(); ++node) {
        const XY p = point(mesh, node);
        std::ranges::copy(std::array{across == 0 ? 3.5 : p[0], across == 0 ? p[0] : 3.5, p[1]}, &mesh.points[3 * node]);
      }
      return mesh;
    };
    Mesh mesh = upright(input);
    run(mesh);
    CHECK(mesh.points == upright(flat).points);
  }
}

TEST_CASE("a bad mesh is refused, naming the cell or node") {
  const Mesh good = fan({0.3, 0.1}, polygon(5));
  Mesh mesh = good;
  const auto with_cell = [&](const Cell& extra) {
    std::vector<Cell> cells = cells_of(good);
    cells.push_back(extra);
    set_cells(mesh, cells);
    return refusal(mesh);
  };
  CHECK(with_cell({0, 2, 3}) == "cell 5 repeats cell 1; remove one of them");
  CHECK(with_cell({3, 2, 0}) == "cell 5 repeats cell 1; remove one of them");
  CHECK(with_cell({0, 1, 3}) == "the edge of cell 0 from node 0 to node 1 has more than two cells");
  CHECK(with_cell({1, 2, 2}) == "cell 5 lists one node twice");
  for (const Cell& quad : {Cell{1, 2, 1, 3}, Cell{1, 2, 3, 2}, Cell{1, 1, 2, 2}, Cell{1, 2, 2, 1}, Cell{1, 1, 1, 2}}) {
    CHECK(with_cell(quad) == "cell 5 lists one node twice");
  }
  CHECK(mentions(with_cell({1, 2, 6}), "cell 5 has a node index out of range"));
  CHECK(mentions(with_cell({1, 2, -1}), "cell 5 has a node index out of range"));
  CHECK(mentions(with_cell({1, 2}), "cell 5 has a number of nodes that is not handled"));
  CHECK(refusal(mesh_of({{0, 0}, {1, 0}, {2, 0}}, {{0, 1, 2}, {2, 1, 0}})) ==
        "cell 1 repeats cell 0; remove one of them");
  CHECK(mentions(refusal(mesh_of(polygon(5), {{0, 1, 2}, {1, 2, 3}, {2, 3, 4}, {3, 4, 0}, {4, 0, 1}})), "one-sided"));

  mesh = good;
  mesh.node_ids = {10, 20, 30, 40, 50, 60};
  mesh.points[3 * 4 + 1] = std::nan("");
  CHECK(mentions(refusal(mesh), "node 50 has a coordinate that is not a finite number"));

  mesh = good;
  mesh.points[2] = 0.01;
  CHECK(measure(mesh).surface);

  mesh = good;
  mesh.metric = {1, 0, 1, 1, 0, 1, 1, 2, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1};
  CHECK(refusal(mesh) == "the metric at node 2 is not positive definite");

  mesh = good;
  mesh.lines = {0, 9};
  CHECK(refusal(mesh) == "line 0 has a node index out of range");
}

}  // namespace planish::test
