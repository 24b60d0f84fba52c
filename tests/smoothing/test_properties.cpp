// The guarantees, on seeded random meshes and options.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "apps/benchmark/aerofoil.hpp"
#include "smoothing/cpu/sweep.hpp"
#include "smoothing/job.hpp"
#include "tests/support/coastal.hpp"

namespace planish::test {
using doctest::Approx;

namespace {

std::vector<Case> moved_walls(double nodes) {
  const benchmark::Aerofoil foil(nodes);
  std::vector<Case> cases;
  for (const double degrees : {50, 170}) {
    Mesh& mesh = cases.emplace_back(Case{foil.mesh, {.sweeps = 40}}).mesh;
    mesh.reference = mesh.points;
    foil.pitch(degrees, mesh.points.data());
  }
  Mesh& piston = cases.emplace_back(Case{square(15, 0.5, 0.2), {.boundary = Boundary::slide}}).mesh;
  piston.reference = piston.points;
  move_points(piston, [](XY p) { return p[0] == 0 ? XY{9, p[1]} : p; });
  return cases;
}

}  // namespace

TEST_CASE("no mesh is harmed") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    auto [mesh, options] = random_case(seed);
    const Mesh input = mesh;
    const Report report = run(mesh, options);
    CHECK(!warns_of(report, Code::left_unchanged));
    CHECK(report.sweeps <= options.sweeps);
    CHECK(report.after.inverted <= report.before.inverted);
    if (report.before.inverted == 0) CHECK(report.after.min >= report.before.min);
    CHECK(mesh.connectivity == input.connectivity);
    CHECK(std::abs(total_area(mesh) / total_area(input) - 1) < (options.boundary == Boundary::slide ? 1e-3 : 1e-8));

    std::size_t inverted = 0;
    for (const Cell& cell : cells_of(mesh)) inverted += shape_of(mesh, cell) > 0 ? 0 : 1;
    CHECK(inverted == report.after.inverted);
    std::size_t strayed = 0;
    for (std::size_t node = 0; node < mesh.node_count(); ++node) {
      strayed += (mesh.colors[node] < 0 || input.pinned[node] != 0) && point(mesh, node) != point(input, node) ? 1 : 0;
    }
    CHECK(strayed == 0);
  }
}

TEST_CASE("no surface, polygon or cell of second order is harmed") {
  for (unsigned seed = 0; seed < 180 / thinning; ++seed) {
    CAPTURE(seed);
    const auto make = std::array{random_surface, random_second_order, random_polygons}[seed % 3];
    auto [mesh, options] = make(seed);
    const Mesh input = mesh;
    const Report report = run(mesh, options);
    CHECK(!warns_of(report, Code::left_unchanged));
    CHECK(report.after.inverted <= report.before.inverted);
    if (report.before.inverted == 0) CHECK(report.after.min >= report.before.min);
    if (mesh.metric.empty() && report.before.left_out == 0)
      CHECK(measure(mesh, options).min == Approx(report.after.min).epsilon(1e-5));
    if (report.before.surface) {
      CHECK(deviation_between(input, mesh) <= options.max_deviation);
      CHECK(turned_over(input, mesh) == 0);
    }

    double strayed = 0, missed = 0;
    for (std::size_t i = 0; i < mesh.points.size(); ++i) {
      if (mesh.colors[i / 3] < 0 || input.pinned[i / 3] != 0) strayed += std::abs(mesh.points[i] - input.points[i]);
      if (mesh.single_precision) strayed += std::abs(mesh.points[i] - static_cast<float>(mesh.points[i]));
      missed = std::max(missed, std::abs(mesh.fields[0].values[i] - mesh.points[i]));
    }
    CHECK(strayed == 0);
    if (report.before.inverted == 0) CHECK(missed < (options.boundary == Boundary::slide ? 3e-3 : 1e-5));
    for (const Field& field : mesh.cell_fields) CHECK(field.values == input.cell_fields[0].values);
  }
}

TEST_CASE("every back end, instruction set and block size gives the bits of one scalar thread") {
  std::vector<detail::Tuning> tunings;
  if (backend() == Backend::cuda) {
    tunings = {{.block_size = 32}, {.block_size = 96}, {.block_size = 256}};
  } else {
    for (const detail::InstructionSet& set : detail::instruction_sets())
      tunings.push_back({.instruction_set = set.name});
  }
  std::vector<Case> cases = moved_walls(2000.0 / thinning);
  for (unsigned seed = 1000; seed < 1000 + 80 / thinning; ++seed) cases.push_back(random_case(seed));
  for (unsigned seed = 2000; seed < 2000 + 40 / thinning; ++seed) cases.push_back(random_case_with_flips(seed));
  for (unsigned seed = 3000; seed < 3000 + 20 / thinning; ++seed)
    cases.insert(cases.end(), {random_surface(seed), random_second_order(seed), random_polygons(seed)});
  for (unsigned seed = 4000; seed < 4000 + 20 / thinning; ++seed)
    cases.insert(cases.end(), {random_orthogonal(seed), random_on_globe(seed)});
  cases.push_back({make_grid({.columns = 100, .rows = 100, .quads = 0.9}),
                   {.target = Target::orthogonal, .sweeps = 20 / thinning}});
  const auto gentle = [](XYZ p) { return XYZ{p[0], p[1], p[2] / 6}; };  // nearly flat in parts only
  cases.push_back(
      {draped(make_grid({.columns = 90, .rows = 90, .layout = Layout::wavy}), gentle), {.sweeps = 20 / thinning}});
  raise_order(cases.emplace_back(Case{make_grid({.columns = 50, .rows = 50}), {.sweeps = 5 / thinning}}).mesh,
              Bowing::all, 0.05);
  cases.push_back({make_grid({.columns = 120, .rows = 120}), {.sweeps = 100 / thinning, .flip = true}});
  const Mesh enough_for_threads = make_grid({.columns = 150, .rows = 150, .thrown = 0.01});
  cases.push_back({enough_for_threads, {.sweeps = 40 / thinning}});
  const Mesh enough_for_strides = make_grid({.columns = 150, .rows = 150, .quads = 0.02, .layout = Layout::far});
  cases.push_back({enough_for_strides, {.boundary = Boundary::slide, .sweeps = thinning == 1 ? 60 : 8}});
  cases.push_back({make_grid({.columns = 30, .rows = 60, .layout = Layout::layered}), {}});
  cases.push_back({make_grid({.columns = 12, .rows = 12}), {.lonlat = true}});
  cases.push_back({fan({0.5, 0.2}, polygon(50)), {.target = Target::shape}});
  int index = 0;
  for (auto& [input, options] : cases) {
    ++index;
    CAPTURE(index);
    Mesh expected = input;
    options.backend = Backend::cpu;
    options.threads = 1;
    const Report wanted = detail::Job(expected.view(), options, {.instruction_set = "scalar"}).smooth();
    options.backend = backend();
    options.threads = 0;
    for (const detail::Tuning& tuning : tunings) {
      Mesh mesh = input;
      const Report report = detail::Job(mesh.view(), options, tuning).smooth();
      CHECK(mesh.points == expected.points);
      CHECK((mesh.fields.empty() || mesh.fields[0].values == expected.fields[0].values));
      CHECK(mesh.connectivity == expected.connectivity);
      CHECK((mesh.cell_fields.empty() || mesh.cell_fields[0].values == expected.cell_fields[0].values));
      CHECK(report.sweeps == wanted.sweeps);
      CHECK(report.after.mean == wanted.after.mean);
      CHECK(report.after.p1 == wanted.after.p1);
    }
  }
}

TEST_CASE("units do not matter to surfaces, polygons or cells of second order") {
  for (unsigned seed = 0; seed < 30 / thinning; ++seed) {
    CAPTURE(seed);
    auto [expected, options] = std::array{random_surface, random_second_order, random_polygons}[seed % 3](seed);
    const int exponent = (seed % 2 == 0 ? 1 : -1) * (expected.single_precision ? 60 : 400);
    Mesh mesh = expected;
    for (double& x : mesh.points) x = std::ldexp(x, exponent);
    for (double& size : mesh.metric) size = std::ldexp(size, exponent);
    run(expected, options);
    run(mesh, options);
    for (double& x : mesh.points) x = std::ldexp(x, -exponent);
    CHECK(mesh.points == expected.points);
  }
}

TEST_CASE("units and position do not matter") {
  for (const Method method : all_methods) {
    for (const double thrown : {0.0, 0.05}) {
      const Mesh input = make_grid({.columns = 15, .rows = 15, .quads = 0.3, .thrown = thrown});
      Mesh expected = input;
      const Report wanted = run(expected, {.method = method});
      for (const int exponent : {-900, -40, 900}) {
        Mesh mesh = input;
        move_points(mesh, [=](XY p) { return XY{std::ldexp(p[0], exponent), std::ldexp(p[1], exponent)}; });
        run(mesh, {.method = method});
        move_points(mesh, [=](XY p) { return XY{std::ldexp(p[0], -exponent), std::ldexp(p[1], -exponent)}; });
        CHECK(mesh.points == expected.points);
      }
      Mesh far = input;
      move_points(far, [](XY p) { return XY{0.37 * p[0] + 2e7, 0.37 * p[1] - 6e6}; });
      CHECK(run(far, {.method = method}).after.mean == Approx(wanted.after.mean).epsilon(2e-3));
    }
  }
}

}  // namespace planish::test
