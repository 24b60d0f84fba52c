// The kinds of field, limits on their change, and the figures of a bed.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tests/support/coastal.hpp"

namespace planish::test {
using doctest::Approx;

namespace {

Mesh with_channel(double quads) {
  Mesh mesh = square(14, quads, 0.24);
  add_bed(mesh, [](XY p) { return 10 * std::exp(-(p[1] - 7) * (p[1] - 7) / 2) + 0.2 * p[0] - 1; });
  return mesh;
}

}  // namespace

TEST_CASE("a field changes by no more than its limit, and the mesh still gains") {
  for (const Options& asked :
       {Options{}, Options{.target = Target::shape, .boundary = Boundary::slide}, Options{.flip = true}}) {
    const Mesh input = with_channel(asked.flip ? 0 : 0.4);
    Options options = asked;
    options.assess = true;
    Mesh unlimited = input;
    const Report free = run(unlimited, options);
    if (!asked.flip) CHECK(free.change.depth == Approx(greatest_drift(input, unlimited)));
    REQUIRE(free.change.depth > 0.5);

    Mesh mesh = input;
    mesh.fields[0].max_change = 0.1;
    int last_sweep = 0;
    options.on_progress = [&](const Progress& progress) {
      return std::exchange(last_sweep, progress.sweep) < progress.sweep;
    };
    const Report report = run(mesh, options);
    CHECK(report.stop != Stop::cancelled);
    CHECK(greatest_drift(input, mesh) <= 0.1);
    CHECK(report.after.mean - report.before.mean > (free.after.mean - free.before.mean) / 3);

    mesh = input;
    mesh.fields[0].max_change = 2 * free.change.depth;
    run(mesh, asked);
    CHECK(mesh.points == unlimited.points);
  }
}

TEST_CASE("a flip that would cut a dike is within the limit too") {
  Mesh mesh = mesh_of({{-2, 0}, {0, -1}, {2, 0}, {0, 1}}, {{0, 1, 2}, {0, 2, 3}});
  add_bed(mesh, [](XY p) { return p[1] == 0 ? -1 : 3; });
  Mesh limited = mesh;
  const Report report = run(mesh, {.target = Target::shape, .assess = true, .flip = true});
  CHECK(report.change.flips == 1);
  CHECK(report.change.depth == 4);
  limited.fields[0].max_change = 3;
  const Report held = run(limited, {.target = Target::shape, .flip = true});
  CHECK(held.change.flips == 0);
  CHECK(!warns_of(held, Code::left_unchanged));
}

TEST_CASE("a call that is cancelled beyond a limit leaves the mesh as it came") {
  Mesh mesh = with_channel(0);
  mesh.fields[0].max_change = 0.01;
  const Mesh input = mesh;
  CHECK(warns_of(run(mesh, {.on_progress = [](const Progress&) { return false; }}), Code::left_unchanged));
  CHECK(mesh.points == input.points);
  mesh.fields[0].max_change = -1;
  CHECK(mentions(refusal(mesh), "max_change"));
}

TEST_CASE("a bed's figures are its volume, its shore and its time step") {
  Mesh mesh = fan({0.5, 0}, {{1, 0}, {0, 1}, {-1, 0}, {0, -1}});
  CHECK(std::isnan(measure(mesh, {.assess = true}).min_time_step));
  mesh.fields = {{.name = "bottom", .values = {1, 1, 1, -9, 1}, .kind = FieldKind::elevation}};
  CHECK(measure(mesh, {.assess = true}).min_time_step == Approx(std::sqrt(2 / (9.81 * 9))));

  // The centre goes a third of the way to the deep node. Their cells then have the areas 2 and 1, and that node's
  // had 1.5.
  const Report report = run(mesh, {.target = Target::shape, .tolerance = 1e-9, .assess = true});
  const double depth = 10.0 / 3 - 1;
  CHECK(mesh.fields[0].values[0] == Approx(-depth).epsilon(1e-3));
  CHECK(report.change.wet_dry == 1);
  CHECK(report.change.volume == Approx((9 * 1 + depth * 2) / (9 * 1.5) - 1).epsilon(1e-3));
  CHECK(report.change.depth == Approx((1 + depth) / 2).epsilon(1e-3));
  CHECK(report.after.min_time_step == Approx(1 / std::sqrt(9.81 * 9)).epsilon(1e-3));
}

TEST_CASE("the time step of a mesh in degrees is in seconds") {
  for (const XY& place : {XY{180, 60}, XY{0, 90}}) {
    Mesh mesh = laid_on_globe(square(6, 1, 0), place, 0.01, -180);
    add_bed(mesh, [](XY) { return 40; });
    CHECK(measure(mesh, {.lonlat = true, .assess = true}).min_time_step ==
          Approx(earth_radius * 0.01 * M_PI / 180 / std::sqrt(9.81 * 40)).epsilon(1e-4));
  }
}

TEST_CASE("classes are those of the nearest input node") {
  Mesh mesh = fan({0.9, 0}, {{1, 0}, {0, 1}, {-0.2, 0}, {0, -1}});
  mesh.fields = {{.name = "class", .values = {1, 2, 3, 4, 5}, .kind = FieldKind::classes}};
  run(mesh, {.target = Target::shape});
  CHECK(mesh.fields[0].values[0] == (point(mesh, 0)[0] < 0.35 ? 4 : 1));
  mesh = fan({0.9, 0}, {{1, 0}, {-0.5, 0.3}, {-0.6, 0}, {-0.5, -0.3}});
  mesh.fields = {{.name = "class", .values = {1, 2, 3, 4, 5}, .kind = FieldKind::classes}};
  run(mesh, {.target = Target::shape});
  REQUIRE(point(mesh, 0)[0] < 0.15);
  CHECK(mesh.fields[0].values == std::vector<double>{4, 2, 3, 4, 5});
}

}  // namespace planish::test
