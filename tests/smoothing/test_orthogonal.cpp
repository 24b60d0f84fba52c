// Target::orthogonal.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/coastal.hpp"

namespace planish::test {
using doctest::Approx;

TEST_CASE("the orthogonality of a sheared grid is the sine of its shear") {
  Mesh mesh = square(6, 1, 0);
  CHECK(std::isnan(measure(mesh).max_cosine));
  CHECK(measure(mesh, {.target = Target::orthogonal}).max_cosine == 0);
  move_points(mesh, [](XY p) { return XY{p[0] + 0.1 * p[1], p[1]}; });
  const Quality found = measure(mesh, {.target = Target::orthogonal});
  const auto links = links_of(mesh);
  CHECK(links.at({24, 25}).cosine == Approx(0.1 / std::hypot(1, 0.1)));
  double sum = 0;
  std::size_t skewed = 0;
  for (const auto& [edge, link] : links) sum += link.cosine, skewed += link.cosine > 0.02 ? 1 : 0;
  CHECK(found.mean_cosine == Approx(sum / static_cast<double>(links.size())));
  CHECK(found.skewed_edges == skewed);
}

TEST_CASE("noisy triangles, quads and hexagons become orthogonal") {
  Mesh triangles = square(12, 1, 0.25);
  split_quads(triangles);
  move_points(triangles, [](XY p) { return XY{p[0] + p[1] / 2, p[1] * std::sqrt(0.75)}; });
  for (Mesh mesh : {triangles, square(12, 1, 0.2), honeycomb(8, 0.1)}) {
    mesh.orthogonal = true;
    const Report report = run(mesh);
    CHECK(report.target == Target::orthogonal);
    CHECK(report.before.skewed_edges > 10);
    CHECK(report.after.mean_cosine < report.before.mean_cosine / 4);
    if (mesh.offsets.empty() || mesh.offsets[1] < 5) CHECK(report.after.skewed_edges == 0);
  }
}

TEST_CASE("an orthogonal grid keeps its bits, however graded and curved") {
  Mesh mesh = square(10, 1, 0);
  move_points(mesh, [](XY p) {
    return XY{(3 + p[1] * p[1]) * std::sin(p[0] / 7), (3 + p[1] * p[1]) * std::cos(p[0] / 7)};
  });
  const Mesh input = mesh;
  CHECK(run(mesh, {.target = Target::orthogonal}).after.max_cosine < 1e-9);
  CHECK(mesh.points == input.points);

  mesh = square(10, 1, 0);
  move_points(mesh, [](XY p) { return XY{p[0] * p[0], p[1] * p[1]}; });
  mesh.orthogonal = true;
  CHECK(warns_of(run(mesh, {.target = Target::shape}), Code::orthogonality_lost));
}

TEST_CASE("an edge that was orthogonal stays so, the worst edge gets no worse, and no link collapses") {
  int bettered = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    auto [mesh, options] = random_orthogonal(seed);
    const Mesh input = mesh;
    const Report report = run(mesh, options);
    CHECK(!warns_of(report, Code::left_unchanged));
    CHECK(report.after.min >= report.before.min);
    CHECK(report.after.max_cosine <= report.before.max_cosine);
    const auto before = links_of(input);
    double worst = 0, worst_of_orthogonal = 0;
    double least_kept = 1;
    for (const auto& [edge, link] : links_of(mesh)) {
      worst = std::max(worst, link.cosine);
      if (before.at(edge).cosine <= 0.02) worst_of_orthogonal = std::max(worst_of_orthogonal, link.cosine);
      least_kept = std::min(least_kept, link.across / std::min(0.05, before.at(edge).across / 2));
    }
    CHECK(least_kept > 0.999);
    CHECK(worst_of_orthogonal <= 0.02001);
    CHECK(worst == Approx(report.after.max_cosine).epsilon(1e-3));
    if (input.fields[0].max_change > 0) CHECK(greatest_drift(input, mesh) <= input.fields[0].max_change);
    bettered += report.after.mean_cosine < report.before.mean_cosine ? 1 : 0;
  }
  CHECK(bettered > 35);
}

TEST_CASE("a tangled grid is untangled, and then made orthogonal") {
  Mesh mesh = make_grid({.columns = 12, .rows = 12, .quads = 1, .jitter = 0.1, .thrown = 0.03});
  const Report report = run(mesh, {.target = Target::orthogonal});
  CHECK(report.before.inverted > 0);
  CHECK(report.after.inverted == 0);
  CHECK(report.after.mean_cosine < 0.01);
}

TEST_CASE("what the orthogonal target cannot do is refused by name") {
  Mesh mesh = square(4, 0, 0.2);
  mesh.orthogonal = true;
  CHECK(mentions(refusal(mesh, {.flip = true}), "which auto means for this mesh, cannot be combined with flips"));
  CHECK(mentions(refusal(mesh, {.method = Method::laplacian}), "another method"));
  CHECK(mentions(refusal(mesh, {.only_below = 0.5}), "poor cells"));
  raise_order(mesh, Bowing::all, 0.05);
  CHECK(mentions(refusal(mesh), "second order"));
}

}  // namespace planish::test
