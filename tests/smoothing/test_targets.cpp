#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>

#include "tests/support/meshes.hpp"

namespace planish::test {

namespace {

constexpr int layers = 40;
constexpr int nodes_across = layers + 1;

/// Rows that start 1e-5 high and grow by 1.2, in columns 0.025 wide. Jitter scales with the local spacing.
Mesh wall_layer(double quads, double jitter) {
  Mesh mesh = square(layers, quads, jitter);
  move_points(mesh, [](XY p) { return XY{p[0] / layers, 1e-5 * (std::pow(1.2, p[1]) - 1) / 0.2}; });
  return mesh;
}

/// The root mean square distance from the clean layer, in local spacings.
double jitter_of(const Mesh& mesh) {
  double sum = 0;
  for (int node = 0; node < nodes_across * nodes_across; ++node) {
    const XY p = point(mesh, node);
    const int layer = node / nodes_across;
    sum += std::pow(distance({p[0] * layers, std::log(p[1] * 0.2e5 + 1) / std::log(1.2)},
                             {1.0 * (node % nodes_across), 1.0 * layer}),
                    2);
  }
  return std::sqrt(sum / (nodes_across * nodes_across));
}

double mean_height(const Mesh& mesh, int layer) {
  double sum = 0;
  for (int k = 0; k < nodes_across; ++k)
    sum += point(mesh, (layer + 1) * nodes_across + k)[1] - point(mesh, layer * nodes_across + k)[1];
  return sum / nodes_across;
}

void check_heights(const Mesh& mesh, const Mesh& wanted, double tolerance) {
  for (int layer = 0; layer < layers; ++layer)
    CHECK(std::abs(mean_height(mesh, layer) / mean_height(wanted, layer) - 1) < tolerance);
}

}  // namespace

TEST_CASE("target input takes the jitter out of a wall layer and keeps its heights") {
  for (const Target target : {Target::input, Target::automatic}) {
    const Mesh input = wall_layer(1, 0.2);
    Mesh mesh = input;
    const Report report = run(mesh, {.target = target});
    CHECK(report.target == Target::input);
    CHECK(warns_of(report, Code::stretching_kept) == (target == Target::automatic));
    CHECK(report.after.min >= report.before.min);
    CHECK(jitter_of(mesh) < 0.5 * jitter_of(input));
    check_heights(mesh, input, 0.05);
  }
}

TEST_CASE("target input takes jitter out of a layer of triangles too") {
  Mesh input = wall_layer(1, 0.2);
  split_quads(input);
  Mesh mesh = input;
  CHECK(run(mesh).target == Target::input);
  CHECK(jitter_of(mesh) < 0.5 * jitter_of(input));
  check_heights(mesh, input, 0.1);
}

TEST_CASE("a clean curved layer, of quads or of triangles, keeps every wall height") {
  for (const double quads : {0.0, 1.0}) {
    Mesh mesh = wall_layer(quads, 0);
    move_points(mesh, [quads](XY p) {
      const double radius = 1 + p[1] * std::exp(3 * quads * p[0]);  // the quads thicken along the wall
      return XY{radius * std::sin(p[0]), radius * std::cos(p[0])};
    });
    const Mesh input = mesh;
    CHECK(run(mesh).target == Target::input);
    for (int node = nodes_across; node < 2 * nodes_across; ++node)
      CHECK(distance(point(mesh, node), point(input, node)) < 1e-7);
  }
}

TEST_CASE("a clean polar grid, whose long cells fan out from the centre, loses nothing") {
  for (const double degrees : {1.0, 2.0, 3.0}) {
    Mesh mesh = square(12, 1, 0);
    move_points(mesh, [step = degrees * std::numbers::pi / 180](XY p) {
      return XY{(1 + p[0]) * std::cos(step * p[1]), (1 + p[0]) * std::sin(step * p[1])};
    });
    Mesh triangles = mesh;
    split_quads(triangles);
    const Report report = run(mesh, {.target = Target::input});
    CHECK(report.after.mean >= report.before.mean);
    CHECK(report.after.max_angle == doctest::Approx(90 + degrees / 2));
    const Report split = run(triangles, {.target = Target::input});
    CHECK(split.after.mean >= split.before.mean);
    CHECK(split.after.max_angle < 110);
  }
}

TEST_CASE("a local tangle in a layer is undone without losing the layer") {
  Mesh mesh = wall_layer(1, 0);
  const Mesh clean = mesh;
  mesh.points[3 * (10 * nodes_across + 20) + 1] = point(mesh, 12 * nodes_across + 20)[1];
  const Report report = run(mesh);
  CHECK(report.before.inverted > 0);
  CHECK(report.after.inverted == 0);
  check_heights(mesh, clean, 0.05);
  int disturbed = 0;
  for (int node = 0; node < nodes_across * nodes_across; ++node)
    disturbed += point(mesh, node) != point(clean, node) ? 1 : 0;
  CHECK(disturbed < 30);
  CHECK(*std::min_element(&mesh.quality[8 * layers], &mesh.quality[13 * layers]) >
        0.5 * shape_of(clean, cells_of(clean)[8 * layers]));
}

TEST_CASE("noise of a tenth of a cell's height goes from a layer's angles as well as its heights") {
  const Mesh clean = wall_layer(1, 0);
  Mesh mesh = wall_layer(1, 0.1);
  move_points(mesh, [](XY p) {
    const double column = std::round(p[0] * layers) / layers;
    return XY{column + (p[0] - column) * std::min(1.0, layers * (1e-5 + 0.2 * p[1])), p[1]};
  });
  const Report report = run(mesh, {.assess = true});
  CHECK(report.before.min_angle < 80);
  CHECK(90 - report.after.min_angle < 0.7 * (90 - report.before.min_angle));
  CHECK(report.after.target_worst > 0.95);
  check_heights(mesh, clean, 0.05);
}

TEST_CASE("a clean layer stays while the noisy block above it is smoothed, however mild its stretching") {
  for (const double first_height : {0.5, 1e-3}) {
    constexpr int rows = 8;
    Mesh mesh = square(20, 1, 0.24);
    const double growth = std::pow(1 / first_height, 1.0 / rows);
    move_points(mesh, [&](XY p) {
      if (p[1] > rows + 0.5) return XY{p[0], p[1] - rows};
      return XY{std::round(p[0]), (std::pow(growth, std::round(p[1]) - rows) - 1) / (growth - 1)};
    });
    const Mesh input = mesh;
    CHECK(run(mesh).target == Target::input);
    for (int node = 0; node < (rows - 1) * 21; ++node) CHECK(point(mesh, node) == point(input, node));
    CHECK(*std::min_element(&mesh.quality_before[20 * (rows + 2)], &mesh.quality_before.back()) < 0.75);
    CHECK(*std::min_element(&mesh.quality[20 * (rows + 2)], &mesh.quality.back()) > 0.85);
  }
}

TEST_CASE("further runs do not wear down a leaning layer for the sake of the triangles above it") {
  constexpr int columns = 24;
  constexpr int rows = 6;
  Mesh mesh = square(columns, 0, 0.2);
  std::vector<Cell> cells = cells_of(square(columns, 1, 0));
  cells.resize(rows * columns);
  const std::vector<Cell> triangles = cells_of(mesh);
  cells.insert(cells.end(), triangles.begin() + 2 * rows * columns, triangles.end());
  set_cells(mesh, cells);
  move_points(mesh, [](XY p) {
    const double height = std::min<double>(p[1], rows);
    return XY{p[0] - 0.6 * height, p[1] - 0.4 * height};
  });
  const auto mean_of_layer = [&] {
    CHECK(run(mesh).target == Target::input);
    return std::reduce(mesh.quality.begin(), mesh.quality.begin() + rows * columns) / (rows * columns);
  };
  const double first = mean_of_layer();
  for (int again = 0; again < 3; ++again) CHECK(mean_of_layer() > first - 0.002);
}

TEST_CASE("one disturbed node in a clean layer goes back, and the report sees it") {
  for (const bool triangles : {false, true}) {
    for (const auto& [row_of_node, along, across] : {std::tuple{1, 0.0, -0.9}, {1, 0.0, 0.9}, {5, 0.8, 0.0}}) {
      CAPTURE(triangles);
      Mesh mesh = wall_layer(1, 0);
      if (triangles) split_quads(mesh);
      const int node = row_of_node * nodes_across + 20;
      mesh.points[3 * node] += along / layers;
      mesh.points[3 * node + 1] += across * 1e-5;
      CAPTURE(point(mesh, node)[1]);
      const Report report = run(mesh, {.assess = true});
      CHECK(report.before.target_worst < 0.5);
      CHECK(report.after.max_angle < 100);
      CHECK(report.after.max_area_ratio < 1.4);
    }
  }
}

TEST_CASE("a mildly graded grid of triangles keeps its rows, with any diagonals, and noise leaves it") {
  constexpr int rows = 20;
  // The diagonal turns at every `period`th node: never, in a chequerboard, or so that nodes have 5 or 7 triangles.
  const auto graded = [](double jitter, int period) {
    Mesh mesh = square(rows, 1, jitter);
    move_points(mesh, [](XY p) { return XY{p[0], 5 * std::pow(1.1, p[1])}; });  // from 2:1, through square, to 1:3
    std::vector<Cell> cells;
    for (Cell quad : cells_of(mesh)) {
      if (quad[0] % period == 1) std::rotate(quad.begin(), quad.begin() + 1, quad.end());
      cells.insert(cells.end(), {{quad[0], quad[1], quad[2]}, {quad[0], quad[2], quad[3]}});
    }
    set_cells(mesh, cells);
    return mesh;
  };
  for (const int period : {1, 2, 5}) {
    CAPTURE(period);
    Mesh clean = graded(0, period);
    CHECK(run(clean, {.assess = true}).change.move == 0);
    Mesh noisy = graded(0.1, period);
    const Report report = run(noisy, {.assess = true});
    CHECK(report.after.max_area_ratio < report.before.max_area_ratio);
    double first_row = 0;
    for (int node = rows + 2; node < 2 * rows + 1; ++node) first_row += (point(noisy, node)[1] - 5) / (rows - 1);
    CHECK(first_row == doctest::Approx(0.5).epsilon(0.05).scale(0));
  }
}

TEST_CASE("a noisy layer is judged and smoothed alike in any units") {
  for (const double quads : {0.0, 1.0}) {
    Mesh metres = wall_layer(1, 0.15);
    if (quads == 0) split_quads(metres);
    Mesh inches = metres;
    move_points(inches, [](XY p) { return XY{p[0] / 0.0254 + 3, p[1] / 0.0254}; });
    const double wanted = run(metres, {.assess = true}).before.target_mean;
    CHECK(run(inches, {.assess = true}).before.target_mean == doctest::Approx(wanted).epsilon(1e-6));
    move_points(inches, [](XY p) { return XY{(p[0] - 3) * 0.0254, p[1] * 0.0254}; });
    CHECK(largest_move(metres, inches) < 1e-3 / layers);
  }
}

TEST_CASE("a wall that has moved through its layer, or away from it, is reported") {
  for (const double quads : {0.0, 1.0}) {
    for (const double shift : {0.0, 1e-3, -1e-3}) {
      Mesh mesh = wall_layer(quads, 0);
      for (int node = 5; node < layers - 5; ++node) mesh.points[3 * node + 1] += shift;
      CHECK(warns_of(run(mesh, {.sweeps = 500}), Code::layer_lost) == (shift != 0));
    }
  }
}

TEST_CASE("under target input, a ring of cells ten times finer stays where it is") {
  for (const double quads : {0.0, 1.0}) {
    // Shells 1 thick, except for shells 10 to 15.
    Mesh mesh = square(layers, quads, 0);
    const auto shell = [](XY p) { return std::hypot(p[0], p[1]); };
    move_points(mesh, [&](XY p) {
      p = {p[0] - 20, p[1] - 20};
      const double r = std::max(shell(p), 1.0);
      const double scale = (r - 0.9 * std::clamp(r - 10, 0.0, 5.0)) / r;
      return XY{scale * p[0], scale * p[1]};
    });
    const Mesh input = mesh;
    Mesh regular = input;
    run(mesh, {.target = Target::input});
    run(regular, {.target = Target::shape});
    // The mean change of radius among the ring's nodes. The ring is 0.5 wide.
    const auto drift = [&](const Mesh& result) {
      double sum = 0;
      int count = 0;
      for (std::size_t node = 0; node < input.node_count(); ++node) {
        const double was = shell(point(input, node));
        if (std::abs(was - 10.25) > 0.25) continue;
        sum += std::abs(shell(point(result, node)) - was);
        ++count;
      }
      return sum / count;
    };
    CHECK(drift(mesh) < 0.05);
    CHECK(drift(regular) > 0.5);
  }
}

TEST_CASE("auto sees a wall layer however small its share of the mesh") {
  for (const double quads : {0.0, 1.0}) {
    Mesh mesh = square(5, quads, 0);
    move_points(mesh, [](XY p) { return XY{p[0], 0.01 * p[1]}; });
    append(mesh, square(60, 0, 0.2), 10);
    CHECK(run(mesh, {.sweeps = 1}).target == Target::input);
  }
}

TEST_CASE("target input does not make ordinary cells worse") {
  Mesh mesh = square(20, 1, 0);
  move_points(mesh, [](XY p) { return XY{p[0] + 0.6 * std::sin(p[1]), p[1] + 0.6 * std::sin(p[0])}; });
  const Report report = run(mesh, {.target = Target::input});
  CHECK(report.after.mean >= report.before.mean);
}

TEST_CASE("on jittered and tangled meshes, auto aims at shape") {
  for (const double quads : {0.0, 0.5, 1.0}) {
    for (const GridRecipe& recipe : {GridRecipe{30, 30, quads, 0.24},
                                     {30, 30, quads, 0.5},
                                     {30, 30, quads, 0.24, 0.1},
                                     {30, 30, quads, 0.24, 1}}) {
      Mesh mesh = make_grid(recipe);
      CAPTURE(quads);
      CAPTURE(recipe.jitter);
      CAPTURE(recipe.thrown);
      Mesh shaped = mesh;
      const Report report = run(mesh);
      CHECK(report.target == Target::shape);
      CHECK(report.after.mean > run(shaped, {.target = Target::shape}).after.mean - 0.01);
    }
  }
}

TEST_CASE("a metric far finer than the mesh ends valid, and suggests fitting it") {
  Mesh mesh = square(10, 0, 0.2);
  move_points(mesh, [](XY p) { return XY{0.1 * p[0], 0.1 * p[1]}; });
  mesh.metric.assign(mesh.node_count(), 1e-4);
  mesh.metric_components = 1;
  const Report report = run(mesh);
  CHECK(report.stop == Stop::converged);
  CHECK(report.sweeps < 1000);
  CHECK(report.after.inverted == 0);
  CHECK(report.after.min > report.before.min);
  CHECK(warns_of(report, Code::metric_mismatch));
  const Report fitted = run(mesh, {.fit_metric = true});
  CHECK(fitted.warnings.empty());
  CHECK(fitted.after.mean > 0.85);
}

}  // namespace planish::test
