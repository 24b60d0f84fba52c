// Adapting to a field.
#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "apps/benchmark/aerofoil.hpp"
#include "mesh/eigenvalues.hpp"
#include "mesh/series.hpp"
#include "tests/support/meshes.hpp"

namespace planish::test {
using doctest::Approx;

namespace {

using Solution = std::function<double(XY)>;
constexpr int cells_across = 24;

double front(XY p) { return std::tanh(p[1] - 12 - 3 * std::sin(p[0] / 4)); }

void sample(Mesh& mesh, const Solution& solution) {
  mesh.adapt = "u";
  mesh.fields.resize(1, {"u", 1, std::vector<double>(mesh.node_count())});
  for (std::size_t node = 0; node < mesh.node_count(); ++node)
    mesh.fields[0].values[node] = solution(point(mesh, node));
}

Mesh sampled(Mesh mesh, const Solution& solution) {
  sample(mesh, solution);
  return mesh;
}

/// The L2 error of interpolating the solution, from the middles of the edges.
double interpolation_error(const Mesh& mesh, const Solution& solution) {
  double sum = 0;
  for (const Cell& cell : cells_of(mesh)) {
    for (std::size_t k = 0; k < cell.size(); ++k) {
      const XY a = point(mesh, cell[k]);
      const XY b = point(mesh, cell[(k + 1) % cell.size()]);
      const double miss = solution({(a[0] + b[0]) / 2, (a[1] + b[1]) / 2}) - (solution(a) + solution(b)) / 2;
      sum += miss * miss * area_of(mesh, cell) / static_cast<double>(cell.size());
    }
  }
  return std::sqrt(sum);
}

/// The metric at a node, with the nodes where they are.
detail::Tensor metric_at(const Mesh& mesh, std::size_t node) {
  const double* m = &mesh.adapted_metric[6 * node];
  return {m[0], m[3], m[1]};
}

const Options sliding{.boundary = Boundary::slide, .sweeps = 100};

}  // namespace

TEST_CASE("eigenvalues are replaced along their own axes, and cube roots are right") {
  const detail::Tensor base{2, 1, 3};
  const detail::Eigenvalues mixed({1, 2, -2}, base);
  const detail::Eigenvalues absolute(mixed.absolute(), base);
  CHECK(mixed.low() * mixed.high() == Approx(-6.0 / 5));
  CHECK(absolute.low() == Approx(mixed.high()));
  CHECK(absolute.high() == Approx(-mixed.low()));
  CHECK(detail::Eigenvalues(4.0 * base, base).clamped(0, 2).xy == Approx(2));
  for (const double x : {1e-90, 0.3, 1.0, 7.9, 5e200})
    CHECK(detail::cube_root(x) / std::cbrt(x) == Approx(1).epsilon(1e-12));
}

TEST_CASE("adapting to a front cuts the error of interpolation, on any cells") {
  for (const double quads : {0.0, 0.5, 1.0}) {
    CAPTURE(quads);
    Mesh mesh = sampled(square(cells_across, quads, 0.1), front);
    const double error = interpolation_error(mesh, front);
    const Report report = run(mesh, sliding);
    CHECK(report.target == Target::metric);
    CHECK(report.diagnostics.empty());
    CHECK(report.after.inverted == 0);
    CHECK(interpolation_error(mesh, front) < error / 3);
  }
}

TEST_CASE("the metric has the axes of the second derivatives, limited stretch, and the mesh's cell count") {
  const std::size_t centre = (cells_across + 1) * (cells_across / 2) + cells_across / 2;
  Mesh mesh =
      sampled(square(cells_across, 1, 0), [](XY p) { return 1.5 * p[0] * p[0] - p[0] * p[1] - 1.5 * p[1] * p[1]; });
  run(mesh, {.boundary = Boundary::slide, .sweeps = 0});  // a saddle bends alike along both its axes
  CHECK(metric_at(mesh, centre).xx == Approx(1).epsilon(0.1));
  CHECK(metric_at(mesh, centre).yy == Approx(metric_at(mesh, centre).xx));
  CHECK(metric_at(mesh, centre).xy == Approx(0));

  sample(mesh, [](XY p) { return std::pow(p[0] + p[1], 2) + 2 * std::pow(p[0] - p[1], 2); });
  run(mesh, {.sweeps = 0});
  CHECK(metric_at(mesh, centre).xy / metric_at(mesh, centre).xx == Approx(-1.0 / 3).epsilon(0.01));

  sample(mesh, [](XY p) { return std::tanh(3 * (p[1] - 12.4)); });
  run(mesh, {.boundary = Boundary::slide, .sweeps = 0});
  double asked = 0;
  for (const Cell& cell : cells_of(mesh)) {
    detail::Tensor sum{0, 0, 0};
    for (const std::int32_t node : cell) sum = sum + metric_at(mesh, node);
    asked += std::sqrt(determinant(0.25 * sum));
  }
  CHECK(asked == Approx(cells_across * cells_across));
  CHECK(metric_at(mesh, centre).yy > 9 * metric_at(mesh, centre).xx);
  for (std::size_t node = cells_across + 1; node < mesh.node_count(); ++node) {
    const detail::Eigenvalues axes(metric_at(mesh, node));
    CHECK(axes.high() <= 100.001 * axes.low());
    const double ratio = std::sqrt(metric_at(mesh, node).yy / metric_at(mesh, node - cells_across - 1).yy);
    CHECK(std::max(ratio, 1 / ratio) < 5);
  }
}

TEST_CASE("a field with nothing to resolve leaves the mesh, and says so") {
  std::mt19937 dice(1);
  const Solution solutions[] = {
      [](XY) { return 0; },
      [](XY) { return 101325; },
      [](XY p) { return 0.1 + p[0] / 3 - 0.7 * p[1]; },
      [](XY p) { return static_cast<float>(300 + p[0] / 3 - 0.7 * p[1]); },
      [&](XY p) { return p[0] + std::normal_distribution(0.0, 0.01)(dice); },
      [](XY) { return NAN; },
  };
  for (const Layout layout : {Layout::uniform, Layout::graded}) {
    for (const Solution& solution : solutions) {
      CAPTURE(&solution - solutions);
      Mesh mesh = sampled(make_grid({.columns = 20, .rows = 20, .quads = 0.3, .layout = layout}), solution);
      const Mesh input = mesh;
      CHECK(warns_of(run(mesh), Code::nothing_to_adapt));
      CHECK(mesh.points == input.points);
    }
  }
}

TEST_CASE("a front is still found under noise, and beside missing values") {
  std::mt19937 dice(2);
  const double error = interpolation_error(square(cells_across, 0, 0.1), front);
  Mesh noisy = sampled(square(cells_across, 0, 0.1),
                       [&](XY p) { return front(p) + std::normal_distribution(0.0, 0.005)(dice); });
  CHECK(run(noisy, sliding).diagnostics.empty());
  CHECK(interpolation_error(noisy, front) < error / 2);
  for (const double gap : {double{NAN}, double{INFINITY}, -99999.0}) {
    Mesh mesh = sampled(square(cells_across, 0, 0.1), [&](XY p) { return p[1] > 21 ? gap : front(p); });
    CHECK(warns_of(run(mesh, sliding), Code::field_has_gaps));
    CHECK(interpolation_error(mesh, front) < error / 3);
  }
}

TEST_CASE("the field's units do not matter, and each component of a vector counts") {
  Mesh expected = sampled(square(12, 0.3, 0.1), [](XY p) { return std::tanh(p[0] - 6); });
  Mesh scaled = expected;
  Mesh vector = expected;
  for (double& value : scaled.fields[0].values) value *= 0x1p-700;
  vector.fields[0] = {"u", 2, {}};
  for (const double value : expected.fields[0].values)
    vector.fields[0].values.insert(vector.fields[0].values.end(), {0, value});
  for (Mesh* mesh : {&expected, &scaled, &vector}) run(*mesh, {.sweeps = 10});
  CHECK(scaled.points == expected.points);
  CHECK(largest_move(expected, vector) < 1e-3);
}

TEST_CASE("adapting leaves a wall layer as it is") {
  const benchmark::Aerofoil foil(3000);
  Mesh mesh = sampled(foil.mesh, [](XY p) { return std::tanh(8 * (p[0] - 0.6)) / (1 + p[1] * p[1]); });
  const Report report = run(mesh, {.sweeps = 30, .assess = true});
  CHECK(report.change.move > 0.5);
  CHECK(report.after.target_worst > 0.1);
  constexpr std::ptrdiff_t rows = 24;  // up to a stretch of 5
  CHECK(std::equal(mesh.points.begin(), mesh.points.begin() + 3 * rows * foil.around, foil.mesh.points.begin()));
}

TEST_CASE("a layer is named, and moves under the target shape; a sliver is no layer") {
  Mesh channel = sampled(square(12, 1, 0), [](XY p) { return std::tanh(p[0] - 6); });
  move_points(channel, [](XY p) { return XY{p[0], p[1] / 20}; });
  Mesh mesh = channel;
  CHECK(warns_of(run(mesh, {.sweeps = 10}), Code::stretching_kept));
  CHECK(mesh.points == channel.points);
  CHECK(run(mesh, {.target = Target::shape, .sweeps = 10}).diagnostics.empty());
  CHECK(mesh.points != channel.points);

  mesh = sampled(square(cells_across, 1, 0), front);
  const std::size_t node = 3 * (cells_across + 1) + 5;
  mesh.points[3 * node] += 0.995;
  CHECK(run(mesh, {.sweeps = 30}).diagnostics.empty());
  CHECK(distance(point(mesh, node), point(mesh, node + 1)) > 0.1);
}

TEST_CASE("a smoother lets go of a layer that it has made itself") {
  Mesh mesh = sampled(square(16, 0, 0), front);
  Smoother smoother(mesh.view(), {.backend = backend(), .boundary = Boundary::slide, .sweeps = 30});
  const auto second_row_after = [&](const Solution& solution) {
    for (int step = 0; step < 12; ++step) {
      sample(mesh, solution);
      CHECK(smoother.smooth().diagnostics.empty());
    }
    return point(mesh, 17 + 8)[1];
  };
  CHECK(second_row_after([](XY p) { return std::exp(-10 * p[1]); }) < 1.0 / 15);
  CHECK(second_row_after([](XY p) { return std::tanh(p[1] - 11); }) > 1);
}

TEST_CASE("a wave of twelve cells is no noise") {
  Mesh mesh = sampled(square(cells_across, 0, 0), [](XY p) { return std::sin(p[0] / 2) * std::sin(p[1] / 2); });
  CHECK(run(mesh, {.sweeps = 1}).diagnostics.empty());
}

TEST_CASE("with nothing to adapt to, a tangle is still undone, and its cells are not taken for perfect") {
  Mesh mesh = sampled(make_grid({.thrown = 0.2}), [](XY) { return 1; });
  const Report report = run(mesh, {.assess = true});
  CHECK(report.before.inverted > 0);
  CHECK(report.after.inverted == 0);
  CHECK(report.after.target_worst < 1);
}

TEST_CASE("a smoother follows the field's present values") {
  Mesh mesh = sampled(square(cells_across, 0, 0), front);
  const Mesh uniform = mesh;
  Options options = sliding;
  options.backend = backend();
  Smoother smoother(mesh.view(), options);
  for (const double place : {8, 9, 10, 11, 12, 13, 14}) {
    const Solution now = [=](XY p) { return std::tanh(p[0] - place); };
    sample(mesh, now);
    CHECK(smoother.smooth().after.inverted == 0);
    CHECK(interpolation_error(mesh, now) < interpolation_error(uniform, now) / 3);
  }
}

TEST_CASE("adapting refuses an unknown field, and what it cannot be combined with") {
  Mesh mesh = sampled(square(3, 0, 0.1), front);
  CHECK(mentions(refusal(mesh, {.lonlat = true}), "longitudes"));
  mesh.reference = mesh.points;
  CHECK(mentions(refusal(mesh), "a reference cannot be combined with adapting"));
  mesh.reference.clear();
  mesh.metric.assign(3 * mesh.node_count(), 1);
  CHECK(mentions(refusal(mesh), "not both"));
  mesh.adapt = "v";
  CHECK(mentions(refusal(mesh),
                 "no point field 'v' to adapt to; of floating-point arrays that are resampled, the mesh has 'u'"));
}

}  // namespace planish::test
