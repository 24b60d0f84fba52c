// The working mesh can be given other cells between rounds, while the input stays as it was.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "smoothing/job.hpp"
#include "tests/support/meshes.hpp"

namespace planish::test {
namespace {

/// The same squares of a jittered grid, cut along one diagonal or, where `turned` says so, along the other.
Mesh cut_squares(const std::function<bool(std::size_t)>& turned, bool metric = false) {
  Mesh mesh = make_grid({.columns = 14, .rows = 11, .quads = 1, .metric = metric});
  std::vector<Cell> squares = cells_of(mesh);
  for (std::size_t i = 0; i < squares.size(); ++i) {
    if (turned(i)) std::rotate(squares[i].begin(), squares[i].begin() + 1, squares[i].end());
  }
  set_cells(mesh, squares);
  split_quads(mesh);
  return mesh;
}

bool no_square(std::size_t /*square*/) { return false; }
bool some_squares(std::size_t square) { return square % 3 == 0; }

Report run_with(Mesh& mesh, Options options, const detail::Schedule& schedule) {
  options.backend = backend();
  mesh.colors.resize(mesh.node_count());
  return detail::Job(mesh.view(), options).smooth(false, schedule);
}

/// Two runs of the usual schedule, with `between` between them.
detail::Schedule twice(const detail::Schedule& between) {
  return [between](detail::Run& state) {
    detail::run_schedule(state);
    between(state);
    detail::run_schedule(state);
  };
}

}  // namespace

TEST_CASE("a rebuilt mesh is smoothed as one that came with those cells") {
  for (const Method method : all_methods) {
    const Options options{.method = method, .target = Target::shape};
    Mesh expected = cut_squares(some_squares);
    Mesh mesh = cut_squares(no_square);
    const Report wanted = run(expected, options);
    const Report report = run_with(mesh, options, [&](detail::Run& state) {
      state.reconnect(expected.connectivity);
      detail::run_schedule(state);
    });
    CHECK(mesh.points == expected.points);
    CHECK(mesh.colors == expected.colors);
    CHECK(report.colors == wanted.colors);
    CHECK(report.after.mean == wanted.after.mean);
  }
}

TEST_CASE("targets and placements follow their nodes through rebuilds") {
  const Mesh other = cut_squares(some_squares);
  const std::pair<Options, bool> cases[] = {{{.boundary = Boundary::slide, .max_move = 0.2}, false},
                                            {{.method = Method::laplacian, .boundary = Boundary::slide}, false},
                                            {{.target = Target::input}, false},
                                            {{.lonlat = true}, false},
                                            {{}, true},
                                            {{.boundary = Boundary::slide}, true}};
  for (const auto& [options, metric] : cases) {
    Mesh expected = cut_squares(no_square, metric);
    expected.fields = {{"copy", 3, expected.points}};
    Mesh mesh = expected;
    run_with(expected, options, twice([](detail::Run& state) { state.look(); }));
    run_with(mesh, options, twice([&](detail::Run& state) {
               state.reconnect(other.connectivity);
               state.reconnect(mesh.connectivity);
             }));
    CHECK(mesh.points == expected.points);
    CHECK(mesh.fields[0].values == expected.fields[0].values);
  }
}

TEST_CASE("after a rebuild, fields and the metric are still sampled in the input's cells") {
  Mesh input = cut_squares(no_square, true);
  Field product{"xy", 1, {}};  // its interpolant depends on the diagonals
  for (std::size_t node = 0; node < input.node_count(); ++node)
    product.values.push_back(point(input, node)[0] * point(input, node)[1]);
  input.fields = {product, {"metric", 3, input.metric}};
  const Mesh other = cut_squares(some_squares);
  Mesh mesh = input;
  const Report report = run_with(mesh, {}, [&](detail::Run& state) {
    state.reconnect(other.connectivity);
    detail::run_schedule(state);
  });
  REQUIRE(mesh.points != input.points);

  double error = 0;
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    double nearest = 1;
    for (const Cell& cell : cells_of(input)) {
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

  mesh.connectivity = other.connectivity;
  mesh.metric = mesh.fields[1].values;
  CHECK(measure(mesh).mean == doctest::Approx(report.after.mean).epsilon(1e-9));
}

TEST_CASE("new cells that do not fit together are refused, and the caller's points stay") {
  const Mesh input = cut_squares(no_square);
  Mesh mesh = input;
  std::vector<std::int32_t> cells = input.connectivity;
  std::swap(cells[30], cells[31]);
  CHECK_THROWS_AS(run_with(mesh, {}, twice([&](detail::Run& state) { state.reconnect(cells); })), MeshError);
  CHECK(mesh.points == input.points);
}

}  // namespace planish::test
