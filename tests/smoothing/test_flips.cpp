#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "tests/support/random_case.hpp"

namespace planish::test {
namespace {

using Edge = std::pair<std::int32_t, std::int32_t>;
using EdgeCells = std::map<Edge, std::vector<std::size_t>>;

EdgeCells cells_by_edge(const Mesh& mesh) {
  EdgeCells edges;
  const std::vector<Cell> cells = cells_of(mesh);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = cells[i];
    for (std::size_t k = 0; k < cell.size(); ++k) edges[std::minmax(cell[k], cell[(k + 1) % cell.size()])].push_back(i);
  }
  return edges;
}

/// The edges that must stay, each with the tags on its two sides.
std::map<Edge, std::multiset<std::array<std::int64_t, 3>>> borders(const Mesh& mesh) {
  std::map<Edge, std::multiset<std::array<std::int64_t, 3>>> found;
  const auto tag = [](const std::vector<std::int64_t>& tags, std::size_t cell) {
    return tags.empty() ? 0 : tags[cell];
  };
  for (const auto& [edge, cells] : cells_by_edge(mesh)) {
    std::multiset<std::array<std::int64_t, 3>> sides;
    for (const std::size_t cell : cells) {
      const bool quad = !mesh.offsets.empty() && mesh.offsets[cell + 1] - mesh.offsets[cell] == 4;
      sides.insert({tag(mesh.regions, cell), tag(mesh.labels, cell), quad ? static_cast<std::int64_t>(cell) : -1});
    }
    if (sides.size() != 2 || *sides.begin() != *sides.rbegin()) found[edge] = sides;
  }
  return found;
}

double integral_of_density(const Mesh& mesh) {
  double sum = 0;
  const std::vector<Cell> cells = cells_of(mesh);
  for (std::size_t i = 0; i < cells.size(); ++i)
    sum += std::abs(area_of(mesh, cells[i])) * mesh.cell_fields[0].values[2 * i];
  return sum;
}

void check_topology(const Mesh& input, const Mesh& mesh, const Report& report) {
  const EdgeCells before = cells_by_edge(input), after = cells_by_edge(mesh);
  CHECK(after.size() == before.size());  // so no edge was made twice
  CHECK(borders(mesh) == borders(input));
  const auto is_new = [&](const auto& entry) { return !before.contains(entry.first); };
  CHECK(std::ranges::count_if(after, is_new) == report.change.flips);
  for (std::size_t i = 0; i < input.lines.size(); i += 2)
    CHECK(after.contains(std::minmax(input.lines[i], input.lines[i + 1])));
}

void check_geometry(const Mesh& input, const Mesh& mesh, const Options& options) {
  const std::vector<Cell> before = cells_of(input), after = cells_of(mesh);
  std::size_t turned = 0, out_of_range = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    turned += area_of(mesh, after[i]) * area_of(input, before[i]) > 0 ? 0 : 1;
    const double* values = &mesh.cell_fields[0].values[2 * i];
    out_of_range += values[0] > 1 - 1e-12 && values[0] < 9 + 1e-12 && values[1] == 0.1 ? 0 : 1;
  }
  CHECK(turned == 0);
  CHECK(out_of_range == 0);
  const double tolerance = options.boundary == Boundary::slide ? 1e-2 : 1e-8;
  CHECK(std::abs(integral_of_density(mesh) / integral_of_density(input) - 1) < tolerance);
}

/// Two triangles with no free node, across the long diagonal of a rhombus.
Mesh rhombus() { return mesh_of({{-2, 0}, {0, -1}, {2, 0}, {0, 1}}, {{0, 1, 2}, {0, 2, 3}}); }

}  // namespace

TEST_CASE("flips leave a valid mesh with the same borders, and no worse a cell") {
  std::size_t flips = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    auto [mesh, options] = random_case_with_flips(seed);
    const Mesh input = mesh;
    Mesh unflipped = input;
    const Report report = run(mesh, options);
    flips += report.change.flips;
    CHECK(!warns_of(report, Code::left_unchanged));
    CHECK(report.sweeps <= options.sweeps);
    CHECK(report.after.inverted <= report.before.inverted);
    check_topology(input, mesh, report);
    if (report.before.inverted > 0) continue;
    CHECK(report.after.min >= report.before.min);
    check_geometry(input, mesh, options);
    if (input.metric.empty() && input.adapt.empty()) CHECK(measure(mesh).min == report.after.min);

    options.flip = false;
    const Report plain = run(unflipped, options);
    CHECK(unflipped.connectivity == input.connectivity);
    CHECK(unflipped.cell_fields[0].values == input.cell_fields[0].values);
    if (report.change.flips == 0 && report.sweeps == plain.sweeps) CHECK(mesh.points == unflipped.points);
    if (report.target != Target::shape || options.only_below > 0) continue;
    CHECK(report.after.min >= 0.995 * plain.after.min);
    CHECK(report.after.mean >= plain.after.mean - 0.002);
  }
  CHECK(flips > 500);
}

TEST_CASE("flips even out valence, and reach what moves cannot") {
  for (const bool metric : {false, true}) {
    Mesh moved = make_grid({.columns = 40, .rows = 40, .metric = metric});
    Mesh flipped = moved;
    const Report without = run(moved, {.assess = true});
    const Report with = run(flipped, {.assess = true, .flip = true});
    CHECK(1 - with.after.mean < 0.7 * (1 - without.after.mean));
    CHECK(with.after.worst >= without.after.worst);
    CHECK(with.stop == Stop::converged);
  }
}

TEST_CASE("a triangle with no free node is mended, unless its edge must stay") {
  Mesh mesh = rhombus();
  const Report report = run(mesh, {.target = Target::shape, .flip = true});
  CHECK(report.change.flips == 1);
  CHECK(cells_by_edge(mesh).contains({1, 3}));
  CHECK(report.after.min == doctest::Approx(shape_of(mesh, {1, 2, 3})));

  for (int barrier = 0; barrier < 3; ++barrier) {
    Mesh kept = rhombus();
    if (barrier == 0) kept.regions = {1, 2};
    if (barrier == 1) kept.labels = {1, 2};
    if (barrier == 2) kept.lines = {2, 0};
    const Report blocked = run(kept, {.target = Target::shape, .flip = true});
    CHECK(kept.connectivity == rhombus().connectivity);
    CHECK(warns_of(blocked, Code::flips_blocked) == (barrier > 0));
  }
}

TEST_CASE("a node of valence three loses no edge, inside its triangle or outside") {
  for (const XY centre : {XY{0.1, 0}, XY{-0.49, 0}, XY{-0.6, 0}, XY{-3, 0.2}}) {
    for (const bool pinned : {false, true}) {
      Mesh mesh = fan(centre, polygon(3));
      mesh.pinned.assign(4, pinned ? 1 : 0);
      CHECK(run(mesh, {.target = Target::shape, .flip = true}).change.flips == 0);
      CHECK(mesh.connectivity == fan(centre, polygon(3)).connectivity);
    }
  }
}

TEST_CASE("where four nodes lie on a circle, rounding flips nothing, and flipping ends") {
  for (const double turn : {0.0, 0.3, 1.1}) {
    Mesh mesh = square(12, 0, 0);
    move_points(mesh, [&](XY p) {
      return XY{1e3 + p[0] * std::cos(turn) - p[1] * std::sin(turn), p[0] * std::sin(turn) + p[1] * std::cos(turn)};
    });
    const Mesh input = mesh;
    Mesh held = input;
    held.pinned.assign(held.node_count(), 1);
    run(held, {.target = Target::shape, .flip = true});
    CHECK(held.connectivity == input.connectivity);

    const Report report = run(mesh, {.target = Target::shape, .flip = true});
    CHECK(report.stop == Stop::converged);
    check_topology(input, mesh, report);
  }
  std::vector<Cell> spokes;
  for (std::int32_t i = 1; i + 1 < 30; ++i) spokes.push_back({0, i, i + 1});
  const Mesh input = mesh_of(polygon(30), spokes);
  Mesh disc = input;
  check_topology(input, disc, run(disc, {.target = Target::shape, .flip = true}));
  CHECK(run(disc, {.target = Target::shape, .flip = true}).change.flips == 0);
}

TEST_CASE("a grid keeps its diagonals, unless regular cells are asked for") {
  for (const double noise : {0.0, 1e-6}) {
    Mesh mesh = square(16, 0, noise);
    CHECK(run(mesh, {.flip = true}).change.flips == 0);
    CHECK(run(mesh, {.target = Target::shape, .flip = true}).after.mean > 0.93);
  }
}

TEST_CASE("under any cap, flips end no worse than moves alone, and change no quads") {
  for (const int sweeps : {5, 20, 30, 40, 60, 10000}) {
    for (const double quads : {0.0, 1.0}) {
      CAPTURE(sweeps);
      Mesh moved = square(20, quads, 0.3);
      Mesh flipped = moved;
      const Report without = run(moved, {.target = Target::shape, .sweeps = sweeps});
      const Report with = run(flipped, {.target = Target::shape, .sweeps = sweeps, .flip = true});
      CHECK(with.after.worst >= without.after.worst);
      CHECK(with.sweeps <= sweeps);
      CHECK((flipped.points == moved.points || quads == 0));
    }
  }
}

TEST_CASE("no edge of a kept layer is flipped") {
  Mesh mesh = make_grid({.columns = 30, .rows = 60, .layout = Layout::layered});
  split_quads(mesh);
  const Mesh input = mesh;
  CHECK(run(mesh, {.flip = true}).change.flips > 0);
  const std::vector<Cell> before = cells_of(input), after = cells_of(mesh);
  std::size_t thin = 0, changed = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (shape_of(input, before[i]) > 0.1) continue;
    ++thin;
    changed += before[i] == after[i] ? 0 : 1;
  }
  CHECK(thin > 500);
  CHECK(changed == 0);
}

TEST_CASE("after flips, point fields and the metric are still sampled in the input's cells") {
  Mesh input = make_grid({.columns = 14, .rows = 11, .metric = true});
  Field product{"xy", 1, {}};  // its interpolant depends on the diagonals
  for (std::size_t node = 0; node < input.node_count(); ++node)
    product.values.push_back(point(input, node)[0] * point(input, node)[1]);
  input.fields = {product, {"metric", 3, input.metric}};
  Mesh mesh = input;
  const Report report = run(mesh, {.flip = true});
  REQUIRE(report.change.flips > 0);

  double error = 0;
  const std::vector<Cell> cells = cells_of(input);
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    double nearest = 1;
    for (const Cell& cell : cells) {
      double value = 0;
      double least_weight = 1;
      for (int k = 0; k < 3; ++k) {
        const Mesh part =
            mesh_of({point(mesh, node), point(input, cell[(k + 1) % 3]), point(input, cell[(k + 2) % 3])}, {});
        const double weight = area_of(part, {0, 1, 2}) / area_of(input, cell);
        least_weight = std::min(least_weight, weight);
        if (least_weight < -1e-9) break;
        value += weight * product.values[cell[k]];
      }
      if (least_weight >= -1e-9) nearest = std::min(nearest, std::abs(value - mesh.fields[0].values[node]));
    }
    error = std::max(error, nearest);
  }
  CHECK(error < 1e-9);
  mesh.metric = mesh.fields[1].values;
  CHECK(measure(mesh).mean == doctest::Approx(report.after.mean).epsilon(1e-9));
}

TEST_CASE("a cell field takes the mean over the area that each cell now covers, and gaps stay") {
  Mesh mesh = mesh_of({{-2, 0}, {0, -1}, {2, 0}, {0, 1.5}}, {{0, 1, 2}, {0, 2, 3}});
  mesh.cell_fields = {{"u", 1, {10, 20}}, {"gappy", 1, {-9, 20}}};
  run(mesh, {.target = Target::shape, .no_data = -9, .flip = true});
  for (const double value : mesh.cell_fields[0].values) CHECK(value == doctest::Approx(16));
  CHECK(mesh.cell_fields[1].values == std::vector<double>{-9, 20});
}

TEST_CASE("the new cells go to their own array, in the caller's layout") {
  Mesh mesh = make_grid({.columns = 12, .rows = 12, .quads = 0.2});
  Mesh expected = mesh;
  REQUIRE(run(expected, {.flip = true}).change.flips > 0);

  // As some solvers list them: a triangle is a quad with a node twice.
  const auto padded = [](const Mesh& from) {
    std::vector<std::int64_t> nodes;
    for (const Cell& cell : cells_of(from)) nodes.insert(nodes.end(), {cell[0], cell[1], cell[2], cell.back()});
    return nodes;
  };
  const std::vector<std::int64_t> given = padded(mesh);
  std::vector<std::int64_t> result(given.size());
  MeshView view{.points = mesh.points.data(),
                .node_count = mesh.node_count(),
                .dimension = 3,
                .connectivity = given,
                .nodes_per_cell = 4};
  const Options options{.backend = backend(), .flip = true};
  CHECK_THROWS_WITH_AS(smooth(view, options), "flips need an array for the new connectivity", ArgumentError);
  view.new_connectivity = result.data();
  smooth(view, options);
  CHECK(given == padded(mesh));
  CHECK(result == padded(expected));
  CHECK(mesh.points == expected.points);
}

TEST_CASE("a smoother goes on from the cells that it left, and a failed call changes none") {
  Mesh mesh = make_grid({.columns = 15, .rows = 15});
  Mesh apart = mesh;
  bool fails = false;
  Options options{.backend = backend(), .target = Target::shape, .flip = true};
  options.every = 1;
  options.on_progress = [&](const Progress& progress) {
    std::vector<std::int32_t> cells(mesh.connectivity.size());
    progress.snapshot_cells(cells.data());
    return fails && cells != mesh.connectivity ? throw Error("stop") : true;
  };
  Smoother smoother(mesh.view(), options);
  for (int step = 0; step < 3; ++step) {
    CAPTURE(step);
    fails = true;
    CHECK_THROWS_AS(smoother.smooth(), Error);
    CHECK(mesh.connectivity == apart.connectivity);
    fails = false;
    const Report report = smoother.smooth();
    CHECK(report.change.flips > 0);
    check_topology(apart, mesh, report);
    CHECK(report.before.min == measure(apart).min);
    CHECK(report.after.min == measure(mesh).min);
    move_points(mesh, [](XY p) { return XY{p[0] + 0.5 * p[1], p[1]}; });
    apart = mesh;
  }
}

TEST_CASE("flips are refused with a reference, and labels must fit the cells") {
  Mesh mesh = rhombus();
  mesh.labels = {1};
  CHECK(mentions(refusal(mesh, {.flip = true}), "labels"));
  CHECK(refusal(mesh) == "accepted");
  mesh.labels.clear();
  mesh.reference = mesh.points;
  CHECK(mentions(refusal(mesh, {.flip = true}), "flips"));
}

}  // namespace planish::test
