// A better score must not mean a worse model: the guarantees on angles and on the mean, and the grading.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/support/meshes.hpp"

namespace planish::test {
namespace {

/// In radians, over the cells with so many sides; a half turn if there is none.
double least_angle(const Mesh& mesh, std::size_t sides) {
  double least = std::numbers::pi;
  for (const Cell& cell : cells_of(mesh)) {
    for (std::size_t k = 0; k < sides && cell.size() == sides; ++k) {
      const XY at = point(mesh, cell[k]);
      const XY a = point(mesh, cell[(k + 1) % sides]);
      const XY b = point(mesh, cell[(k + sides - 1) % sides]);
      const double cross = (a[0] - at[0]) * (b[1] - at[1]) - (a[1] - at[1]) * (b[0] - at[0]);
      least = std::min(least, std::atan2(cross, (a[0] - at[0]) * (b[0] - at[0]) + (a[1] - at[1]) * (b[1] - at[1])));
    }
  }
  return least;
}

/// Twenty times finer in one corner than in the opposite one.
void grade(Mesh& mesh, int width) {
  move_points(mesh, [=](XY p) { return XY{std::exp(3 * p[0] / width), std::exp(3 * p[1] / width)}; });
}

/// A noisy grid whose cells in the middle are smaller by this share.
Mesh refined_spot(double quads, double shrinkage) {
  Mesh mesh = square(30, quads, 0.15);
  move_points(mesh, [=](XY p) {
    const double scale = 1 - shrinkage * std::exp(-std::pow(std::hypot(p[0] - 15, p[1] - 15) / 7, 2));
    return XY{scale * (p[0] - 15), scale * (p[1] - 15)};
  });
  return mesh;
}

/// Takes a node nearly onto the line between the two neighbours that it has in its first cell.
void flatten_cell(Mesh& mesh, std::int32_t node, double gap) {
  for (Cell cell : cells_of(mesh)) {
    const auto found = std::ranges::find(cell, node);
    if (found == cell.end()) continue;
    std::rotate(cell.begin(), found, cell.end());
    for (int axis = 0; axis < 2; ++axis) {
      const double middle = (point(mesh, cell[1])[axis] + point(mesh, cell.back())[axis]) / 2;
      mesh.points[3 * node + axis] = std::lerp(middle, point(mesh, node)[axis], gap);
    }
    return;
  }
}

enum class Kind { graded, layered, noisy, nearly_flat };

Mesh random_mesh(Kind kind, std::mt19937& dice) {
  const auto among = [&]<class T>(std::initializer_list<T> values) { return values.begin()[dice() % values.size()]; };
  const int width = among({6, 11, 18});
  Mesh mesh = make_grid({.columns = width + 1,
                         .rows = width + 1,
                         .quads = among({0.0, 0.5, 1.0, 1.0}),
                         .jitter = kind == Kind::noisy ? 0.24 : among({0.0, 0.03, 0.1, 0.2}),
                         .shuffled = false,
                         .seed = dice()});
  if (kind == Kind::graded) grade(mesh, width);
  if (kind == Kind::nearly_flat) flatten_cell(mesh, 2 * width + 4, among({1e-2, 1e-5, 1e-9}));
  if (kind != Kind::layered) return mesh;
  // Across the layer the noise follows the height; along it, either the height or the length.
  const double first = among({0.3, 1e-2, 1e-5});
  const double growth = std::pow(1 / first, 1.0 / width);
  const double bend = among({0.0, 0.05});
  const bool noise_by_height = dice() % 2 == 0;
  move_points(mesh, [&](XY p) {
    const double height = first * std::pow(growth, p[1]);
    const double x = noise_by_height || bend > 0 ? std::lerp(std::round(p[0]), p[0], height) : p[0];
    const double y = (height - first) / (growth - 1);
    return bend == 0 ? XY{x, y} : XY{(1 / bend + y) * std::sin(bend * x), (1 / bend + y) * std::cos(bend * x)};
  });
  return mesh;
}

}  // namespace

TEST_CASE("the least angles and the mean are kept on graded, layered, noisy and nearly flat meshes") {
  int valid = 0;
  for (unsigned seed = 0; seed < 240; ++seed) {
    CAPTURE(seed);
    std::mt19937 dice(seed);
    Mesh mesh = random_mesh(static_cast<Kind>(seed % 4), dice);
    const Mesh input = mesh;
    const Options options{
        .target = std::array{Target::automatic, Target::automatic, Target::input, Target::shape}[dice() % 4],
        .boundary = dice() % 3 == 0 ? Boundary::slide : Boundary::fixed,
        .sweeps = dice() % 4 == 0 ? 20 : 400,
        .only_below = seed % 5 == 0 ? 0.8 : 0,
        .assess = true};
    const Report report = run(mesh, options);
    if (report.before.inverted > 0) continue;
    ++valid;
    CHECK(!warns_of(report, Code::left_unchanged));
    CHECK(!warns_of(report, Code::layer_lost));
    if (report.target == Target::shape) CHECK(report.after.mean >= report.before.mean - 0.005);
    if (options.target == Target::shape) continue;
    CHECK(least_angle(mesh, 3) >= 0.95 * least_angle(input, 3));
    CHECK(least_angle(mesh, 4) >= 0.95 * least_angle(input, 4));
    if (report.stop != Stop::sweep_limit && options.only_below == 0) CHECK(report.change.size <= 1.2);
  }
  CHECK(valid > 200);
}

TEST_CASE("the default keeps the grading that target shape gives up") {
  for (const double quads : {0.0, 1.0}) {
    Mesh mesh = refined_spot(quads, 0.75);
    Mesh regular = mesh;
    CHECK(run(regular, {.target = Target::shape, .assess = true}).change.size > 2);
    const Report report = run(mesh, {.assess = true});
    CHECK(report.change.size <= 1.2);
    CHECK(report.after.worst > report.before.worst);
  }
}

TEST_CASE("further runs change little") {
  for (const double quads : {0.0, 1.0}) {
    CAPTURE(quads);
    Mesh mesh = refined_spot(quads, 0.3);
    run(mesh);
    double drift = 1;
    for (int again = 0; again < 9; ++again) drift *= run(mesh, {.assess = true}).change.size;
    CHECK(drift < 1.1);
  }
}

TEST_CASE("a cell that is flat to 1e-9 is mended") {
  for (const Target target : {Target::automatic, Target::shape}) {
    for (const double quads : {0.0, 1.0}) {
      Mesh mesh = square(40, quads, 0);
      flatten_cell(mesh, 20 * 41 + 20, 1e-9);
      const Report report = run(mesh, {.target = target});
      CHECK(report.before.worst < 1e-8);
      CHECK(report.after.worst > 0.7);
    }
  }
}

TEST_CASE("sliding closes no edge for the sake of a flat cell, and lifting spares the mean") {
  Mesh input = square(8, 0, 0.1);
  input.pinned.assign(input.node_count(), 0);
  input.pinned[13] = 1;
  input.points[3 * 13 + 1] = 1e-6;
  Mesh mesh = input;
  const Report kept = run(mesh, {.boundary = Boundary::slide, .assess = true});
  CHECK(kept.after.worst >= kept.before.worst);
  for (int node = 0; node < 8; ++node) CHECK(distance(point(mesh, node), point(mesh, node + 1)) > 0.33);
  mesh = input;
  const Report shaped = run(mesh, {.target = Target::shape, .boundary = Boundary::slide});
  CHECK(!warns_of(shaped, Code::left_unchanged));
  CHECK(shaped.after.mean >= shaped.before.mean - 0.005);
}

TEST_CASE("only_below holds after untangling, even when all sweeps must be made") {
  Mesh mesh = square(20, 0, 0.2);
  mesh.points[3 * (10 * 21 + 10)] += 2;
  Mesh capped = mesh;
  CHECK(run(mesh, {.target = Target::shape, .only_below = 1e-4}).before.inverted > 0);
  run(capped, {.target = Target::shape, .sweeps = 200, .tolerance = 0, .only_below = 1e-4});
  CHECK(capped.points == mesh.points);
}

TEST_CASE("only_below moves the nodes round poor cells, and no others") {
  for (const double quads : {0.0, 1.0}) {
    Mesh mesh = square(30, quads, 0.1);
    for (const std::int32_t node : {5 * 31 + 5, 20 * 31 + 12}) flatten_cell(mesh, node, 0.2);
    const Mesh input = mesh;
    const Report report = run(mesh, {.only_below = 0.5});
    CHECK(report.before.worst < 0.5);
    CHECK(report.after.worst >= 0.5);
    int moved = 0;
    for (std::size_t node = 0; node < mesh.node_count(); ++node)
      moved += point(mesh, node) != point(input, node) ? 1 : 0;
    CHECK(moved <= 16);
    const Mesh mended = mesh;
    CHECK(run(mesh, {.only_below = 0.5}).sweeps == 0);
    CHECK(mesh.points == mended.points);
  }
}

TEST_CASE("a call that leaves cells inverted says so, in a Smoother too") {
  Mesh mesh = square(6, 0, 0.1);
  Smoother smoother(mesh.view(), {.backend = backend()});
  CHECK(!warns_of(smoother.smooth(), Code::still_tangled));
  mesh.points[3 * 3 + 1] = 7;  // a boundary node, through the opposite side
  const Report report = smoother.smooth();
  CHECK(report.after.inverted > 0);
  CHECK(warns_of(report, Code::still_tangled));
}

}  // namespace planish::test
