// Coarse levels: nodes that have far to go get there, in about as many sweeps on a large mesh as on a small one.
#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "tests/support/meshes.hpp"

namespace planish::test {
namespace {

Mesh far_grid(int across, double quads = 0, unsigned seed = 1) {
  return make_grid({.columns = across, .rows = across, .quads = quads, .seed = seed, .layout = Layout::far});
}

}  // namespace

// Under the sanitizers it takes minutes, and the next case leads them through the same code.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("a smooth size field is followed as well on a large mesh as on a small one, in few sweeps" *
          doctest::skip(thinning > 1)) {
  // Too few for sweeps alone to carry a node a tenth of the way across the large one.
  const Options options{.sweeps = 80};
  Mesh small = far_grid(150);
  Mesh large = far_grid(300);
  const Mesh input = large;
  const Report on_small = run(small, options);
  const Report on_large = run(large, options);
  CHECK(on_large.after.mean > on_large.before.mean + 0.05);
  CHECK(on_large.after.mean > on_small.after.mean - 0.005);
  CHECK(largest_move(input, large) > 10);
}
#endif

TEST_CASE("strides harm no mesh, and keep every constraint") {
  for (unsigned seed = 0; seed <= 5 / thinning; ++seed) {
    CAPTURE(seed);
    std::mt19937 dice(seed);
    Mesh mesh = far_grid(150, seed % 3 / 4.0, seed);
    mesh.single_precision = dice() % 2 == 0;
    if (mesh.single_precision) {
      for (double& x : mesh.points) x = static_cast<float>(x);
    }
    for (std::size_t node = 0; node < mesh.node_count(); ++node) mesh.pinned.push_back(dice() % 3000 == 0 ? 1 : 0);
    mesh.fields = {{"copy", 3, mesh.points}};
    const Mesh input = mesh;
    const Report report = run(mesh, {.boundary = dice() % 2 == 0 ? Boundary::slide : Boundary::fixed, .sweeps = 30});
    CHECK(!warns_of(report, Code::left_unchanged));
    CHECK(report.after.inverted == 0);
    CHECK(report.after.min >= report.before.min);
    CHECK(report.after.mean > report.before.mean);
    CHECK(total_area(mesh) == doctest::Approx(total_area(input)));
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < mesh.points.size(); ++i) {
      const double x = mesh.points[i];
      const bool strayed = mesh.colors[i / 3] < 0 && x != input.points[i];
      const bool too_precise = mesh.single_precision && x != static_cast<float>(x);
      wrong += strayed || too_precise || std::abs(mesh.fields[0].values[i] - x) > 1e-9 ? 1 : 0;
    }
    CHECK(wrong == 0);
  }
}

}  // namespace planish::test
