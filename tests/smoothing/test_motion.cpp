// Following moved walls from a reference.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "apps/benchmark/aerofoil.hpp"
#include "tests/support/meshes.hpp"

namespace planish::test {
using benchmark::Aerofoil;
using doctest::Approx;

namespace {

using Map = std::function<XY(XY)>;

/// The mesh with itself as reference, and those of its nodes moved that the map moves.
Mesh moved(Mesh mesh, const Map& map) {
  mesh.reference = mesh.points;
  move_points(mesh, map);
  return mesh;
}

Mesh pitched(const Aerofoil& foil, double degrees) {
  Mesh mesh = foil.mesh;
  mesh.reference = mesh.points;
  foil.pitch(degrees, mesh.points.data());
  return mesh;
}

Mesh at_rest(Mesh mesh) {
  mesh.points = mesh.reference;
  return mesh;
}

/// The least share of its shape quality at rest that a cell has.
double least_share(const Mesh& mesh) {
  const Mesh rest = at_rest(mesh);
  double least = 1;
  for (const Cell& cell : cells_of(mesh)) least = std::min(least, shape_of(mesh, cell) / shape_of(rest, cell));
  return least;
}

/// The greatest relative change in the area of the first so many cells.
double area_change(const Mesh& mesh, int count) {
  const Mesh rest = at_rest(mesh);
  const std::vector<Cell> cells = cells_of(mesh);
  double most = 0;
  for (int i = 0; i < count; ++i)
    most = std::max(most, std::abs(area_of(mesh, cells[i]) / area_of(rest, cells[i]) - 1));
  return most;
}

bool on_outline(const XY& p, double width) { return p[0] == 0 || p[1] == 0 || p[0] == width || p[1] == width; }

}  // namespace

TEST_CASE("a pitching aerofoil takes its layer along") {
  const Aerofoil foil(2000);
  for (const auto& [degrees, share] : {std::pair{1.0, 0.99}, {10.0, 0.9}, {-30.0, 0.75}, {60.0, 0.6}}) {
    const double pitch = degrees;
    CAPTURE(pitch);
    Mesh mesh = pitched(foil, pitch);
    const Mesh input = mesh;
    const Report report = run(mesh, {.assess = true});
    CHECK(report.target == Target::reference);
    CHECK(report.before.inverted > 0);
    CHECK(report.after.inverted == 0);
    CHECK(report.diagnostics.empty());
    CHECK(least_share(mesh) > share);
    CHECK(area_change(mesh, foil.around) < 1e-3);
    CHECK(std::equal(mesh.points.begin(), mesh.points.begin() + std::ptrdiff_t{3} * foil.around, input.points.begin()));
    CHECK(report.after.target_worst > 0.9);
    CHECK(report.after.worst < 0.01);  // which stays the shape measure
  }
}

TEST_CASE("a step depends only on the reference and the fixed nodes, and a cycle ends on the bits at rest") {
  const Aerofoil foil(1000);
  Mesh mesh = pitched(foil, 0);
  mesh.reference[3 * (5 * foil.around) + 1] = -0.0;
  Smoother smoother(mesh.view(), {.backend = backend()});
  for (const double degrees : {25, 50, -40, 3, 0}) {
    foil.pitch(degrees, mesh.points.data());
    CHECK(smoother.smooth().after.inverted == 0);
    Mesh fresh = at_rest(mesh);
    foil.pitch(degrees, fresh.points.data());
    run(fresh);
    CHECK((mesh.points == fresh.points));
  }
  CHECK(std::memcmp(mesh.points.data(), mesh.reference.data(), mesh.points.size() * sizeof(double)) == 0);
}

TEST_CASE("nodes move smoothly in time, also while cells are being lifted" * doctest::skip(thinning > 1)) {
  const Aerofoil foil(500);
  constexpr double step = 0.02;
  for (const double start : {20, 70}) {
    std::vector<Mesh> path;
    for (int i = 0; i < 8; ++i) CHECK(run(path.emplace_back(pitched(foil, start + i * step))).sweeps > 0);
    for (std::size_t i = 2; i < path.size(); ++i) {
      Mesh foretold = path[i - 1];
      for (std::size_t k = 0; k < foretold.points.size(); ++k)
        foretold.points[k] += path[i - 1].points[k] - path[i - 2].points[k];
      CHECK(largest_move(foretold, path[i]) < 0.1 * largest_move(path[i - 1], path[i]));
    }
  }
}

TEST_CASE("a rigid motion of all walls moves the mesh rigidly, with no sweep") {
  const Map turn = [](XY p) { return XY{5 - 0.6 * p[0] - 0.8 * p[1], 0.8 * p[0] - 0.6 * p[1] - 90}; };
  for (const Boundary boundary : {Boundary::fixed, Boundary::slide}) {
    Mesh expected = square(12, 0.4, 0.2);
    Mesh mesh = moved(expected, [&](XY p) { return on_outline(p, 12) ? turn(p) : p; });
    move_points(expected, turn);
    CHECK(run(mesh, {.boundary = boundary}).sweeps == 0);
    CHECK(largest_move(expected, mesh) < 1e-12);
  }
}

TEST_CASE("the report judges each cell against its resting self") {
  // Squeezed to half its width, a cell has J = 1/2, and both its inverse mean ratio and (J + 1/J) / 2 are 5/4.
  Mesh mesh = moved(square(4, 0.5, 0.2), [](XY p) { return XY{p[0] / 2, p[1]}; });
  const Mesh input = mesh;
  const Quality figures = quality(mesh, {.backend = backend(), .assess = true});
  CHECK(mesh.points == input.points);
  CHECK(figures.target_mean == Approx(0.8));
  for (const double q : mesh.target_quality) CHECK(q == Approx(0.8));
  const Report report = run(mesh, {.assess = true});
  CHECK(report.before.target_worst == Approx(0.8));
  CHECK(report.change.size == Approx(std::sqrt(2)).epsilon(0.1));
}

TEST_CASE("fields travel with their nodes") {
  Mesh mesh = pitched(Aerofoil(500), 20);
  mesh.fields = {{"copy", 3, mesh.reference}};
  CHECK(run(mesh, {.assess = true}).change.fields.size() == 1);
  CHECK(mesh.fields[0].values == mesh.reference);
}

TEST_CASE("a piston squeezes the mesh evenly between sliding walls, and draws it out again") {
  for (const double quads : {0.0, 1.0}) {
    Mesh mesh = moved(square(20, quads, 0.2), [](XY p) { return p; });
    const Mesh rest = mesh;
    Smoother smoother(mesh.view(), {.backend = backend(), .boundary = Boundary::slide, .assess = true});
    for (const double place : {10.0, 2.0, 45.0, 20.0}) {
      CAPTURE(place);
      for (std::size_t node = 20; node < mesh.node_count(); node += 21) mesh.points[3 * node] = place;
      const double ratio = place / 20;  // by which every cell would be squeezed or drawn, at best
      CHECK(smoother.smooth().after.target_worst > 0.9 * 2 * ratio / (1 + ratio * ratio));
      for (std::size_t node = 0; node < mesh.node_count(); ++node) {
        CHECK(std::abs(point(mesh, node)[0] / place * 20 - point(rest, node)[0]) < 1);
      }
      for (std::size_t node = 0; node < 21; ++node) CHECK(point(mesh, node)[1] == 0);
      for (std::size_t node = 20; node < mesh.node_count(); node += 21) CHECK(point(mesh, node)[0] == place);
    }
    CHECK(mesh.points == rest.points);
  }
}

TEST_CASE("guides follow their ends alone, at a slant and with six digits") {
  const Map slant = [](XY p) {
    return XY{std::round(6e4 * p[0] - 8e4 * p[1] + 0.3 * p[0]) / 1e5,
              std::round(8e4 * p[0] + 6e4 * p[1] + 0.3 * p[1]) / 1e5};
  };
  Mesh rest = square(10, 0.5, 0.2);
  move_points(rest, slant);
  Mesh mesh = moved(rest, [](XY p) { return p; });
  Smoother smoother(mesh.view(), {.backend = backend(), .boundary = Boundary::slide});
  for (const XY& corner : {XY{1, 0}, XY{6, 1}, XY{10, 0}}) {
    std::ranges::copy(slant(corner), mesh.points.begin() + 30);
    std::ranges::copy(slant({corner[0], 10}), mesh.points.begin() + 360);
    CHECK(smoother.smooth().after.inverted == 0);
  }
  CHECK(mesh.points == rest.points);
}

TEST_CASE("a piston keeps its layer") {
  const Mesh layered = make_grid({.columns = 30, .rows = 90, .shuffled = false, .layout = Layout::layered});
  Mesh mesh = moved(layered, [](XY p) { return p[1] == 0 ? XY{p[0], 15} : p; });
  CHECK(run(mesh, {.boundary = Boundary::slide}).after.inverted == 0);
  CHECK(area_change(mesh, 29) < 0.03);
}

TEST_CASE("a sliding wall that the input bends stays as it is given, while a straight one slides") {
  Mesh mesh = moved(square(16, 0, 0), [](XY p) { return p[1] == 0 ? XY{p[0], p[0] * (16 - p[0]) / 16} : p; });
  const Mesh input = mesh;
  CHECK(run(mesh, {.boundary = Boundary::slide}).after.inverted == 0);
  for (std::size_t node = 0; node < 17; ++node) CHECK(point(mesh, node) == point(input, node));
  const std::size_t on_side = std::size_t{17} * 4;
  CHECK(point(mesh, on_side)[0] == 0);
  CHECK(point(mesh, on_side)[1] != 4);
}

TEST_CASE("several bodies, a pin and an interface each go where the input has them") {
  Mesh rest = square(36, 0.3, 0.15);
  const auto in_body = [](const XY& p, double x) { return std::abs(p[0] - x) < 2.5 && std::abs(p[1] - 18) < 2.5; };
  const std::size_t pin = std::size_t{37} * 6 + 18;
  for (std::size_t node = 0; node < rest.node_count(); ++node) {
    rest.pinned.push_back(in_body(point(rest, node), 10) || in_body(point(rest, node), 26) || node == pin ? 1 : 0);
  }
  for (const Cell& cell : cells_of(rest)) rest.regions.push_back(centre_of(rest, cell)[1] > 30 ? 1 : 0);
  Mesh mesh = moved(rest, [&](XY p) {
    if (in_body(p, 10)) return XY{p[0] + 2, p[1] + 4};
    if (in_body(p, 26))
      return XY{26 + 0.8 * (p[0] - 26) - 0.6 * (p[1] - 18), 18 + 0.6 * (p[0] - 26) + 0.8 * (p[1] - 18)};
    return p == point(rest, pin) ? XY{p[0] + 2, p[1]} : p;
  });
  const Mesh input = mesh;
  const Report report = run(mesh, {.assess = true});
  CHECK(report.after.inverted == 0);
  CHECK(report.after.target_worst > 0.6);
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    if (mesh.colors[node] < 0) CHECK(point(mesh, node) == point(input, node));
  }
  CHECK(mesh.colors[std::size_t{37} * 30 + 5] < 0);
}

TEST_CASE("what the predictor tangles is untangled with the layer intact") {
  const Aerofoil foil(600);
  Mesh mesh = pitched(foil, 160);
  Mesh predicted = mesh;
  CHECK(warns_of(run(predicted, {.sweeps = 0}), Code::still_tangled));
  CHECK(run(mesh, {.sweeps = 400}).after.inverted == 0);
  CHECK(area_change(mesh, foil.around) < 0.03);
}

TEST_CASE("on random walls, no more cells end inverted, and single precision and units are kept") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    std::mt19937 dice(seed);
    const double height = 0.5 * (dice() % 16);
    const double waves = 0.1 * (1 + dice() % 9);
    Mesh mesh = make_grid({.columns = 9, .rows = 9, .quads = 0.5 * (dice() % 3), .seed = seed});
    move_points(mesh, [](XY p) { return XY{std::round(1024 * p[0]) / 1024, std::round(1024 * p[1]) / 1024}; });
    mesh = moved(mesh, [&](XY p) {
      return p[1] == 0 ? XY{p[0], std::round(64 * height * std::sin(waves * p[0])) / 64} : p;
    });
    mesh.single_precision = dice() % 2 == 0;
    const Options options{.boundary = dice() % 2 == 0 ? Boundary::slide : Boundary::fixed, .sweeps = 60};
    Mesh scaled = mesh;
    for (auto* values : {&scaled.points, &scaled.reference}) {
      for (double& x : *values) x *= 0x1p-30;
    }
    const Report report = run(mesh, options);
    CHECK(report.after.inverted <= report.before.inverted);
    CHECK(measure(mesh).inverted == report.after.inverted);
    run(scaled, options);
    for (double& x : scaled.points) x *= 0x1p30;
    CHECK(scaled.points == mesh.points);
    const auto is_float = [](double x) { return static_cast<float>(x) == x; };
    CHECK((!mesh.single_precision || std::ranges::all_of(mesh.points, is_float)));
  }
}

TEST_CASE("a reference that cannot serve is refused, and so is what cannot be combined with one") {
  const Mesh sound = moved(square(3, 0, 0.1), [](XY p) { return p; });
  Mesh mesh = sound;
  mesh.reference[15] = 9;
  CHECK(mentions(refusal(mesh), "is inverted or flat"));
  mesh.reference[15] = NAN;
  CHECK(mentions(refusal(mesh), "in the reference, node 5 has a coordinate"));
  mesh.reference = sound.reference;
  for (std::size_t node = 0; node < mesh.node_count(); ++node)
    std::swap(mesh.reference[3 * node + 1], mesh.reference[3 * node + 2]);
  CHECK(mentions(refusal(mesh), "another plane"));
  mesh.reference.pop_back();
  CHECK(mentions(refusal(mesh), "reference has 47 values"));
  for (const Options& options : {Options{.method = Method::laplacian}, Options{.max_move = 1}, Options{.lonlat = true},
                                 Options{.only_below = 0.5}}) {
    CHECK(mentions(refusal(sound, options), "a reference cannot be combined"));
  }
  mesh = sound;
  MeshView view = mesh.view();
  view.reference = view.points;
  CHECK_THROWS_WITH(smooth(view), doctest::Contains("must be a copy"));
}

}  // namespace planish::test
