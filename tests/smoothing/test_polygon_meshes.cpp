// Measuring and smoothing polygons.
#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "tests/support/kinds.hpp"

namespace planish::test {

using doctest::Approx;

TEST_CASE("a regular polygon is ideal, up to the limit on its sides") {
  for (const int sides : {5, 6, 17, max_sides}) {
    const Quality found = measure(one_cell(polygon(sides)));
    CHECK(found.min == Approx(1));
    CHECK(found.min_angle == Approx(180 - 360.0 / sides));
  }
  CHECK(mentions(refusal(one_cell(polygon(max_sides + 1))),
                 "cell 0 has a number of nodes that is not handled: a cell has from 3 to 64"));
  // Its worst corners are the right angles, with edges of 2 and 1.
  const double t = 0.6 * std::acos(-1.0);
  CHECK(measure(one_cell({{0, 0}, {2, 0}, {2, 1}, {1, 2}, {0, 1}})).min == Approx(2 * std::sin(t) * 2 / 5));
}

TEST_CASE("a honeycomb is restored by every method, and keeps its least angle") {
  for (const Method method : all_methods) {
    Mesh mesh = honeycomb(7, 0.12);
    const Report report = run(mesh, {.method = method, .target = Target::shape});
    CHECK(report.after.left_out == 0);
    CHECK(report.after.min >= (method == Method::midpoint ? report.before.min : 0.995));
  }
  Mesh mesh = honeycomb(7, 0.05);
  const Report report = run(mesh, {.assess = true});
  CHECK(report.before.min_angle > 100);
  CHECK(report.after.min_angle > report.before.min_angle);
  CHECK(report.after.max_non_orthogonality < report.before.max_non_orthogonality);
  CHECK(measure(honeycomb(5, 0), {.assess = true}).max_non_orthogonality < 1e-9);
}

TEST_CASE("polygons that are stretched on purpose are kept so") {
  Mesh mesh = honeycomb(9, 0.05);
  move_points(mesh, [](XY p) { return XY{p[0], p[1] / 20}; });
  const Mesh input = mesh;
  CHECK(run(mesh).target == Target::input);
  CHECK(largest_move(input, mesh) < 0.1);
}

TEST_CASE("a concave polygon is valid, stays, and is in no figure; one that crosses itself is untangled") {
  const Mesh regular = honeycomb(7, 0);
  const Cell middle = cells_of(regular)[14];
  const XY centre = centre_of(regular, middle), from = point(regular, middle[0]), next = point(regular, middle[1]);
  const auto with_corner = [&](XY p) {
    Mesh mesh = regular;
    std::ranges::copy(p, &mesh.points[std::size_t{3} * middle[0]]);
    return mesh;
  };

  const Mesh input = with_corner({0.2 * from[0] + 0.8 * centre[0], 0.2 * from[1] + 0.8 * centre[1]});
  Mesh mesh = input;
  const Report report = run(mesh, {.assess = true});
  CHECK(warns_of(report, Code::cells_left_out));
  CHECK(report.cells == mesh.cell_count());
  CHECK(report.after.left_out == 1);
  CHECK(report.after.inverted == 0);
  CHECK(std::isnan(mesh.quality[14]));
  CHECK(std::accumulate(report.after.histogram.begin(), report.after.histogram.end(), std::size_t{1}) == report.cells);
  for (const std::int32_t node : middle) CHECK(point(mesh, node) == point(input, node));

  mesh = with_corner(next);
  std::ranges::copy(from, &mesh.points[std::size_t{3} * middle[1]]);
  const Report untangled = run(mesh, {.target = Target::shape});
  CHECK(untangled.before.inverted > 0);
  CHECK(untangled.after.inverted <= untangled.before.inverted);

  Mesh only = one_cell({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {0, 1}});
  CHECK(run(only, {.assess = true}).after.mean == 1);
}

TEST_CASE("what polygons cannot be combined with is refused by name") {
  Mesh mesh = honeycomb(4, 0);
  CHECK(mentions(refusal(mesh, {.flip = true}), "polygons cannot be combined with flips"));
  mesh.reference = mesh.points;
  CHECK(mentions(refusal(mesh), "polygons cannot be combined with a reference"));
}

TEST_CASE("quads beside polygons wake only their own neighbours") {
  Mesh mesh = square(8, 1, 0.2), alone = mesh;
  append(mesh, one_cell(polygon(6)), 20);
  run(mesh, {.target = Target::shape, .sweeps = 5});
  run(alone, {.target = Target::shape, .sweeps = 5});
  CHECK(largest_move(alone, mesh) < 0.05);
}

}  // namespace planish::test
