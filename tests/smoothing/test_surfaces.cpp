// Curved surfaces and tilted planes.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/kinds.hpp"

namespace planish::test {

using doctest::Approx;

namespace {

Mesh rolled(Mesh mesh, double radius) {
  return draped(std::move(mesh), [=](XYZ p) {
    return XYZ{radius * std::sin(p[0] / radius), p[1], radius * std::cos(p[0] / radius)};
  });
}

/// How many of a point's coordinates put it on a face of box(side).
int faces_at(const XYZ& p, int side) {
  return static_cast<int>(std::ranges::count(p, 0.0) + std::ranges::count(p, static_cast<double>(side)));
}

}  // namespace

TEST_CASE("a tilted plane is smoothed as a level one, and stays in its plane") {
  for (const Boundary boundary : {Boundary::fixed, Boundary::slide}) {
    Mesh level = square(8, 0.4, 0.24);
    Mesh mesh = tilted(level);
    mesh.points.insert(mesh.points.end(), {1e200, 0, 50});  // in no cell
    const Mesh input = mesh;
    const Report wanted = run(level, {.boundary = boundary});
    const Report report = run(mesh, {.boundary = boundary});
    CHECK(!report.before.surface);
    CHECK(report.before.mean == Approx(wanted.before.mean).epsilon(1e-9));
    CHECK(report.after.mean == Approx(wanted.after.mean).epsilon(1e-3));
    CHECK(report.after.mean > report.before.mean + 0.03);
    CHECK(distance_between(
              report.before.min_location,
              point_in_space(tilted(mesh_of({{wanted.before.min_location[0], wanted.before.min_location[1]}}, {})),
                             0)) < 1e-9);
    for (std::size_t node = 0; node < mesh.node_count(); ++node) {
      const XYZ p = point_in_space(mesh, node);
      CHECK((mesh.colors[node] < 0 ? p == point_in_space(input, node) : std::abs(2 * p[0] - p[1] + 2 * p[2]) < 1e-13));
    }
  }
}

TEST_CASE("a tilted plane takes a metric in space, and follows a reference") {
  Mesh level = square(6, 0, 0.2);
  Mesh mesh = tilted(level);
  mesh.metric_components = 6;
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    level.metric.insert(level.metric.end(), {4, 0, 1});
    // The identity, and 3 more along (2, 2, -1) / 3.
    mesh.metric.insert(mesh.metric.end(), {7.0 / 3, 7.0 / 3, 4.0 / 3, 4.0 / 3, -2.0 / 3, -2.0 / 3});
  }
  CHECK(measure(mesh).mean == Approx(measure(level).mean).epsilon(1e-9));
  CHECK(mentions(refusal(tilted(level)), "a tilted plane cannot be combined with a metric of 3 or 4 components"));

  Mesh piston = square(6, 0, 0.2);
  const Mesh rest = tilted(piston);
  move_points(piston, [](XY p) { return p[0] == 0 ? XY{2, p[1]} : p; });
  piston = tilted(piston);
  piston.reference = rest.points;
  CHECK(run(piston, {.boundary = Boundary::slide}).after.inverted == 0);
}

TEST_CASE("quality on a surface is that of each cell in its own plane") {
  const Mesh flat = square(6, 0.5, 0);
  const Mesh folded = draped(flat, [](XYZ p) { return p[0] <= 3 ? p : XYZ{3, p[1], p[0] - 3}; });
  const Quality wanted = measure(flat, {.assess = true}), found = measure(folded, {.assess = true});
  CHECK(found.surface);
  CHECK(found.mean == Approx(wanted.mean));
  CHECK(found.min_angle == Approx(45));
  CHECK(found.min_edge == Approx(1));
  CHECK(found.max_area_ratio == Approx(wanted.max_area_ratio));
  CHECK(found.max_non_orthogonality == Approx(wanted.max_non_orthogonality));
}

TEST_CASE("nodes stay on the input surface, so a sphere does not shrink, and carry fields with them") {
  for (const Method method : all_methods) {
    const Mesh input = sphere(5, 0.3, 0.24);
    Mesh mesh = input;
    mesh.fields = {{"copy", 3, mesh.points}};
    const Report report = run(mesh, {.method = method, .target = Target::shape, .assess = true, .feature_angle = 60});
    CHECK(report.free_nodes == mesh.node_count());
    CHECK(report.after.min > report.before.min + 0.02);
    CHECK(report.change.deviation <= 0.1);
    CHECK(report.change.deviation >= deviation_between(input, mesh));
    for (std::size_t node = 0; node < mesh.node_count(); node += 7)
      CHECK(distance_to(input, point_in_space(mesh, node)) < 1e-14);
    for (std::size_t i = 0; i < mesh.points.size(); ++i)
      CHECK(std::abs(mesh.fields[0].values[i] - mesh.points[i]) < 1e-14);
  }
}

TEST_CASE("a fine surface, whose cells need not be measured, is smoothed as its plane is and stays as near") {
  for (const bool single_precision : {false, true}) {
    Mesh flat = square(20, 0, 0.24);
    const Mesh input = draped(tilted(rolled(flat, 150)), [](XYZ p) {
      return XYZ{static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
    });
    Mesh mesh = input;
    mesh.single_precision = single_precision;
    const Report wanted = run(flat, {.target = Target::shape}), report = run(mesh, {.target = Target::shape});
    CHECK(report.after.mean == Approx(wanted.after.mean).epsilon(1e-3));
    CHECK(report.after.worst == Approx(wanted.after.worst).epsilon(1e-2));
    CHECK(report.change.deviation < 0.01);
    for (std::size_t node = 0; node < mesh.node_count(); node += 37)
      CHECK(distance_to(input, point_in_space(mesh, node)) < (single_precision ? 1e-5 : 1e-12));
  }
}

TEST_CASE("a tighter limit on the deviation is kept, and costs quality") {
  const Mesh input = rolled(square(8, 0, 0.24), 3);
  double last_mean = 1;
  for (const double limit : {0.1, 0.01, 0.001}) {
    Mesh mesh = input;
    const Report report = run(mesh, {.target = Target::shape, .max_deviation = limit});
    CHECK(deviation_between(input, mesh) <= limit);
    CHECK(report.after.mean > report.before.mean);
    CHECK(report.after.mean < last_mean);
    last_mean = report.after.mean;
  }
}

TEST_CASE("features are kept, or slid along, and never flipped") {
  constexpr int side = 4;
  const Mesh input = draped(box(side, 0, 0.24), [](XYZ p) { return XYZ{p[0] * p[0] / side, p[1], p[2]}; });
  for (const Boundary boundary : {Boundary::fixed, Boundary::slide}) {
    Mesh mesh = input;
    const Report report = run(mesh, {.target = Target::shape, .boundary = boundary, .flip = true});
    CHECK(report.change.flips > 0);
    CHECK(report.after.mean > report.before.mean + 0.05);
    CHECK(deviation_between(input, mesh) < 1e-12);
    int slid = 0;
    for (std::size_t node = 0; node < mesh.node_count(); ++node) {
      const XYZ was = point_in_space(input, node), now = point_in_space(mesh, node);
      CHECK(faces_at(now, side) == faces_at(was, side));
      slid += faces_at(was, side) > 1 && now != was ? 1 : 0;
    }
    CHECK((slid > 0) == (boundary == Boundary::slide));
  }
}

TEST_CASE("the feature angle decides which edges are sharp") {
  const double slope = std::tan(40 * std::numbers::pi / 180);
  const Mesh roof = draped(square(6, 1, 0), [=](XYZ p) { return XYZ{p[0], p[1], slope * std::max(p[0] - 3, 0.0)}; });
  for (const double angle : {39.0, 41.0}) {
    Mesh mesh = roof;
    CHECK(run(mesh, {.feature_angle = angle}).free_nodes == (angle < 40 ? 20 : 25));
  }
  Mesh rough = draped(square(6, 0, 0.2), [](XYZ p) { return XYZ{p[0], p[1], 100 * std::sin(1e3 * p[0] * p[1])}; });
  CHECK(warns_of(run(rough), Code::mostly_features));
}

TEST_CASE("three sheets that meet at an edge are each smoothed, and their junction stays") {
  for (const Boundary boundary : {Boundary::fixed, Boundary::slide}) {
    const Mesh input = stiffened_plate(4, 0.3, 0.24);
    Mesh mesh = input;
    const Report report = run(mesh, {.boundary = boundary, .flip = true});
    CHECK(report.diagnostics.empty());
    CHECK(report.after.mean > report.before.mean + 0.03);
    CHECK(deviation_between(input, mesh) < 1e-12);
    for (std::size_t node = 0; node < mesh.node_count(); ++node) {
      const XYZ was = point_in_space(input, node);
      if (was[1] == 4 && was[2] == 0 && was[0] <= 4) CHECK(point_in_space(mesh, node) == was);
    }
  }
}

TEST_CASE("a one-sided surface is smoothed") {
  const Mesh band = make_grid({.columns = 41, .rows = 5, .shuffled = false});
  const Mesh input = welded({draped(band, [](XYZ p) {
    const double turn = p[0] * std::numbers::pi / 20, radius = 6 + (p[1] - 2) * std::cos(turn / 2);
    return XYZ{radius * std::cos(turn), radius * std::sin(turn), (p[1] - 2) * std::sin(turn / 2)};
  })});
  Mesh mesh = input;
  const Report report = run(mesh, {.boundary = Boundary::slide});
  CHECK(mesh.node_count() == 200);
  CHECK(report.after.mean > report.before.mean + 0.03);
  CHECK(turned_over(input, mesh) == 0);
}

TEST_CASE("cells of a surface that touch without sharing nodes are reported") {
  Mesh mesh = square(3, 0, 0.2);
  append(mesh, square(3, 0, 0.2), 3);
  mesh = rolled(mesh, 4);
  CHECK(warns_of(run(mesh), Code::unmerged_points));
}

TEST_CASE("a layer on a surface is kept, though its axes turn from node to node") {
  const Mesh input =
      tilted(rolled(make_grid({.columns = 24, .rows = 45, .shuffled = false, .layout = Layout::layered}), 4));
  Mesh mesh = input;
  const Report report = run(mesh, {.assess = true});
  CHECK(report.target == Target::input);
  CHECK(report.after.mean > report.before.mean + 0.01);
  CHECK(report.after.min_angle >= 0.95 * report.before.min_angle);
  CHECK(report.change.size <= 1.2);
  const auto layer = std::ptrdiff_t{3} * 24 * 25;
  CHECK(std::equal(mesh.points.begin(), mesh.points.begin() + layer, input.points.begin()));

  Mesh stretched = tilted(rolled(draped(square(16, 0, 0.2), [](XYZ p) { return XYZ{p[0], p[1] / 8, 0}; }), 3));
  CHECK(warns_of(run(stretched), Code::stretching_kept));
}

TEST_CASE("a field of sizes draws the nodes of a surface as it does those of its plane") {
  Mesh flat = square(12, 0.2, 0.2);
  flat.metric_components = 1;
  for (std::size_t node = 0; node < flat.node_count(); ++node) flat.metric.push_back(0.6 + point(flat, node)[1] / 12);
  Mesh mesh = rolled(flat, 10);
  const Options options{.fit_metric = true, .boundary = Boundary::slide};
  const Report wanted = run(flat, options), report = run(mesh, options);
  CHECK(report.after.mean > report.before.mean + 0.05);
  CHECK(report.after.mean == Approx(wanted.after.mean).epsilon(0.01));
}

TEST_CASE("flips on a surface keep the integral of a cell field") {
  Mesh mesh = rolled(square(8, 0, 0.24), 8);
  const auto integral = [&] {
    double sum = 0;
    std::size_t i = 0;
    for (const Cell& cell : cells_of(mesh)) {
      const auto side = [&](int k) {
        return distance_between(point_in_space(mesh, cell[k]), point_in_space(mesh, cell[(k + 1) % 3]));
      };
      const double half = (side(0) + side(1) + side(2)) / 2;
      sum += mesh.cell_fields[0].values[i++] * std::sqrt(half * (half - side(0)) * (half - side(1)) * (half - side(2)));
    }
    return sum;
  };
  mesh.cell_fields = {{"density", 1, {}}};
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell)
    mesh.cell_fields[0].values.push_back(static_cast<double>(cell * cell % 7));
  const double before = integral();
  CHECK(run(mesh, {.target = Target::shape, .flip = true}).change.flips > 0);
  CHECK(integral() == Approx(before).epsilon(2e-3));
}

TEST_CASE("a Smoother keeps a surface's features from call to call, and refuses a plane that has bent") {
  const Mesh input = box(4, 0, 0.24);
  Mesh mesh = input;
  Smoother smoother(mesh.view(),
                    {.backend = backend(), .target = Target::shape, .boundary = Boundary::slide, .flip = true});
  for (int call = 0; call < 3; ++call) smoother.smooth();
  CHECK(deviation_between(input, mesh) < 1e-12);

  Mesh plane = square(4, 0, 0.2);
  const Mesh level = plane;
  Smoother flat(plane.view(), {.backend = backend()});
  for (Mesh turned = level; const int turn : {1, 2, 3, 4, 5, 6}) {
    CAPTURE(turn);
    turned = tilted(turned);
    std::ranges::copy(turned.points, plane.points.begin());
    CHECK(flat.smooth().before.inverted == 0);
  }
  std::ranges::copy(rolled(level, 3).points, plane.points.begin());
  CHECK_THROWS_WITH_AS(flat.smooth(), "the mesh was set up in a plane, and is now a curved surface", MeshError);
}

TEST_CASE("what a curved surface cannot be combined with is refused by name") {
  const Mesh surface = rolled(square(3, 0, 0.2), 4);
  Mesh mesh = surface;
  mesh.reference = mesh.points;
  CHECK(mentions(refusal(mesh), "curved surface, which cannot be combined with a reference"));
  mesh = surface;
  mesh.metric.assign(3 * mesh.node_count(), 1);
  CHECK(mentions(refusal(mesh), "a metric of tensors"));
  CHECK(mentions(refusal(surface, {.lonlat = true}), "its z is not constant"));
  CHECK(mentions(refusal(rolled(honeycomb(4, 0), 4)), "where polygons are not handled"));
  mesh = square(3, 0, 0.2);
  raise_order(mesh, Bowing::boundary, 0);
  CHECK(mentions(refusal(rolled(mesh, 4)), "where cells of second order are not handled"));
  mesh.points.back() = 0.1;  // only one middle is off the plane
  CHECK(mentions(refusal(mesh), "where cells of second order are not handled"));
}

}  // namespace planish::test
