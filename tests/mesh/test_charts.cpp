// Meshes that do not lie in one plane of the coordinates: tilted, curved, or round the globe.
#include <doctest/doctest.h>

#include <cmath>

#include "tests/support/coastal.hpp"

namespace planish::test {
namespace {

Mesh with_heights(const std::function<double(XY)>& height) {
  Mesh mesh = square(5, 0.5, 0.2);
  for (std::size_t node = 0; node < mesh.node_count(); ++node) mesh.points[3 * node + 2] = height(point(mesh, node));
  return mesh;
}

/// Ten cells of this width, east of a longitude, with longitudes wrapped into the turn that starts at `cut`.
Mesh wrapped(double west, double width, double cut, double quads) {
  Mesh mesh = square(10, quads, 0.2);
  move_points(mesh, [=](XY p) { return XY{cut + std::fmod(west + width * p[0] - cut + 720, 360), 10 + p[1]}; });
  return mesh;
}

Mesh globe(double quads) {
  Mesh mesh = wrapped(-170, 36, -180, quads);
  for (std::int32_t& node : mesh.connectivity) node -= node % 11 == 10 ? 10 : 0;
  return mesh;
}

}  // namespace

TEST_CASE("a tilted plane is told from a curved surface, whatever nodes in no cell do") {
  Mesh plane = with_heights([](XY p) { return static_cast<float>(0.3 * p[0] - 1.7 * p[1]); });
  Mesh curved = with_heights([](XY p) { return p[0] + 1e-3 * p[1] * p[1]; });
  for (int strays = 0; strays < 2; ++strays) {
    CHECK(!measure(plane).surface);
    CHECK(measure(curved).surface);
    plane.points.insert(plane.points.end(), {1e200, 0, 50});
    curved.points.insert(curved.points.end(), {1e200, 0, 0});
  }
  CHECK(measure(with_heights([](XY p) { return 1e-5 * std::sin(9 * p[0]); })).surface);
}

TEST_CASE("longitudes that jump are refused, unless they are said to be degrees") {
  for (const double quads : {0.0, 0.5, 1.0}) {
    CAPTURE(quads);
    for (const Mesh& mesh :
         {wrapped(175.5, 1, -180, quads), wrapped(-4.5, 1, 0, quads), wrapped(120, 30, -180, quads), globe(quads)}) {
      CHECK(mentions(refusal(mesh), "date line"));
      CHECK(measure(mesh, {.lonlat = true, .assess = true}).min_edge ==
            doctest::Approx(measure(in_space(mesh), {.assess = true}).min_edge * 180 / M_PI).epsilon(0.1));
    }
    CHECK(measure(wrapped(175.5, 1, 0, quads)).inverted == 0);
  }
}

TEST_CASE("a planar mesh that is coarse or tangled is not taken to cross the date line") {
  CHECK(measure(fan({100, 90}, {{-150, 0}, {150, 0}, {150, 80}, {-150, 80}})).inverted == 1);
  for (const double quads : {0.0, 1.0}) {
    for (const int node : {11, 56, 57, 60}) {
      Mesh mesh = square(10, quads, 0.2);
      move_points(mesh, [](XY p) { return XY{24 * p[0], 8 * p[1]}; });
      mesh.points[3 * node] = node == 11 ? 235 : 350;
      CAPTURE(node);
      CHECK(measure(mesh).inverted > 0);
    }
  }
  // The thrown node would lie well at -100 degrees.
  CHECK(measure(mesh_of({{0, 0}, {100, 40}, {0, 80}, {260, 40}}, {{0, 1, 2}, {0, 2, 3}})).inverted == 1);
  Mesh scrambled = square(10, 0.5, 0.2);
  move_points(scrambled, [](XY p) { return XY{180 * std::sin(1e4 * p[0]), 80 * std::sin(1e4 * p[1])}; });
  CHECK(measure(scrambled).inverted > 0);
}

}  // namespace planish::test
