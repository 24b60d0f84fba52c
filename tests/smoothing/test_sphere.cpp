// Meshes in degrees: across the date line, round the globe and over the poles.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/coastal.hpp"

namespace planish::test {
using doctest::Approx;

TEST_CASE("a mesh is smoothed alike wherever on the globe it lies") {
  const Mesh flat = square(10, 0.5, 0.24);
  Mesh in_plane = flat;
  const Report wanted = run(in_plane, {.target = Target::shape});
  for (const XY& place : {XY{20, 0}, XY{180, 55}, XY{0, -40}, XY{77, 90}, XY{180, -89.8}}) {
    for (const double west : {-180.0, 0.0}) {
      CAPTURE(place[1]);
      CAPTURE(west);
      Mesh mesh = laid_on_globe(flat, place, 0.1, west);
      const Report report = run(mesh, {.target = Target::shape, .lonlat = true});
      CHECK(!report.after.surface);
      CHECK(report.before.mean == Approx(wanted.before.mean).epsilon(2e-4));
      CHECK(report.after.mean == Approx(wanted.after.mean).epsilon(2e-3));
      CHECK(measure(in_space(mesh)).min == Approx(report.after.min).epsilon(1e-3));
      for (std::size_t node = 0; node < mesh.node_count(); ++node)
        CHECK(std::abs(point(mesh, node)[0] - west - 180) <= 180);
    }
  }
}

TEST_CASE("a whole sphere is smoothed, with its fields, and untangled") {
  Mesh mesh = in_degrees(sphere(8, 0.3, 0.24), -180);
  mesh.fields = {{"direction", 3, in_space(mesh).points}};
  Mesh tangled = mesh;
  const Report report = run(mesh, {.target = Target::shape, .lonlat = true, .assess = true});
  CHECK(report.free_nodes == mesh.node_count());
  CHECK(report.after.mean > report.before.mean + 0.02);
  CHECK(measure(in_space(mesh), {.feature_angle = 90}).mean == Approx(report.after.mean).epsilon(1e-9));
  const Mesh round = in_space(mesh);
  for (std::size_t i = 0; i < round.points.size(); ++i)
    CHECK(std::abs(mesh.fields[0].values[i] - round.points[i]) < 0.03);

  const Cell cell = cells_of(tangled)[100];
  std::swap_ranges(&tangled.points[3 * cell[0]], &tangled.points[3 * cell[0] + 2], &tangled.points[3 * cell[1]]);
  const Report mended = run(tangled, {.lonlat = true});
  CHECK(mended.before.inverted > 0);
  CHECK(mended.after.inverted == 0);
}

TEST_CASE("a size field is in metres") {
  constexpr double size = 0.01, metres = earth_radius * size * M_PI / 180;
  for (const XY& place : {XY{180, 60}, XY{0, 90}}) {
    Mesh mesh = laid_on_globe(square(10, 1, 0), place, size, -180);
    mesh.metric_components = 1;
    mesh.metric.assign(mesh.node_count(), metres);
    CHECK(measure(mesh, {.lonlat = true}).min > 0.999);
    for (std::size_t node = 0; node < mesh.node_count(); ++node)
      mesh.metric[node] = metres * (0.6 + 0.08 * static_cast<double>(node % 11));
    const Report report = run(mesh, {.lonlat = true});
    CHECK(report.after.mean > report.before.mean + 0.01);
    const Mesh round = in_space(mesh);
    const auto edge_at = [&](int node) {
      return distance_between(point_in_space(round, node), point_in_space(round, node + 1));
    };
    CHECK(edge_at(55) < 0.8 * edge_at(64));
  }
}

TEST_CASE("no mesh on the globe is harmed") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    auto [mesh, options] = random_on_globe(seed);
    options.assess = true;
    const Mesh input = mesh;
    const Report report = run(mesh, options);
    CHECK(!warns_of(report, Code::left_unchanged));
    CHECK(report.before.inverted == 0);
    CHECK(report.after.min >= report.before.min);
    CHECK(!(report.after.max_cosine > report.before.max_cosine));
    CHECK(measure(mesh, options).min == Approx(report.after.min).epsilon(1e-9));
    if (input.fields[0].max_change > 0) CHECK(report.change.depth <= input.fields[0].max_change);
    double strayed = 0;
    for (std::size_t i = 0; i < mesh.points.size(); ++i) {
      if (mesh.colors[i / 3] < 0) strayed += std::abs(mesh.points[i] - input.points[i]);
      if (mesh.single_precision) strayed += std::abs(mesh.points[i] - static_cast<float>(mesh.points[i]));
    }
    CHECK(strayed == 0);
  }
}

}  // namespace planish::test
