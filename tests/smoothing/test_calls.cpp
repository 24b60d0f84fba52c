// The public calls: views, callbacks, the Smoother, and bad arguments.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <thread>

#include "tests/support/meshes.hpp"

namespace planish::test {

TEST_CASE("strided points and 64-bit indices give the same result, and the gaps are left alone") {
  Mesh mesh = make_grid({.columns = 12, .rows = 12});
  std::vector<double> wide(5 * mesh.node_count(), -7);
  for (std::size_t node = 0; node < mesh.node_count(); ++node)
    std::ranges::copy(point(mesh, node), &wide[5 * node + 1]);
  const std::vector<std::int64_t> triangles(mesh.connectivity.begin(), mesh.connectivity.end());
  smooth({.points = &wide[1], .node_count = mesh.node_count(), .stride = 5, .connectivity = triangles},
         {.backend = backend()});
  run(mesh);
  for (std::size_t node = 0; node < mesh.node_count(); ++node)
    CHECK(XY{wide[5 * node + 1], wide[5 * node + 2]} == point(mesh, node));
  CHECK(std::ranges::count(wide, -7) == 3 * mesh.node_count());
}

TEST_CASE("the callback comes every N sweeps, sees the mesh, and changes nothing") {
  const Mesh input = square(10, 0.3, 0.24);
  Mesh plain = input;
  run(plain);
  Mesh mesh = input;
  Mesh frame = input;
  std::vector<double> qualities(input.cell_count());
  int calls = 0;
  double fraction = 0;
  const auto watch = [&](const Progress& progress) {
    CHECK(progress.sweep == 4 * ++calls);
    CHECK((progress.fraction > 0 && progress.fraction >= fraction && progress.fraction < 1));
    fraction = progress.fraction;
    progress.snapshot(frame.points.data(), qualities.data());
    CHECK(measure(frame).min == std::ranges::min(qualities));
    CHECK(mesh.points == input.points);
    return true;
  };
  CHECK(run(mesh, {.on_progress = watch, .every = 4}).sweeps / 4 == calls);
  CHECK(mesh.points == plain.points);
}

TEST_CASE("a callback can cancel, or throw") {
  const Mesh input = square(10, 0, 0.24);
  Mesh mesh = input;
  const auto fail = [](const Progress&) -> bool { throw std::logic_error("mine"); };
  CHECK_THROWS_AS(run(mesh, {.on_progress = fail, .every = 2}), std::logic_error);
  CHECK(mesh.points == input.points);
  CHECK(mesh.quality.empty());

  const Report report = run(mesh, {.on_progress = [](const Progress&) { return false; }, .every = 2});
  CHECK(report.stop == Stop::cancelled);
  CHECK(report.sweeps == 2);
  CHECK(report.after.mean > report.before.mean);
}

TEST_CASE("a Smoother gives what fresh calls do, on points that change") {
  Mesh mesh = make_grid({.columns = 14, .rows = 14, .quads = 0.2, .metric = true});
  mesh.points.insert(mesh.points.end(), {0, 0, 5});  // unused, and off the plane
  mesh.metric.insert(mesh.metric.end(), {1, 0, 1});
  std::vector<std::int32_t> cells = mesh.connectivity;
  MeshView view = mesh.view();
  view.connectivity = cells;
  Smoother smoother(view, {.backend = backend(), .sweeps = 10});
  std::ranges::fill(cells, -1);  // they are read only once
  for (int step = 0; step < 3; ++step) {
    move_points(mesh, [](XY p) { return XY{1.1 * p[0] + 0.05 * std::sin(p[1]), p[1]}; });
    Mesh fresh = mesh;
    CHECK(smoother.smooth().after.mean == run(fresh, {.sweeps = 10}).after.mean);
    CHECK(mesh.points == fresh.points);
  }
  mesh.points[0] = std::nan("");
  CHECK_THROWS_AS(smoother.smooth(), MeshError);
}

TEST_CASE("separate calls are safe from separate threads") {
  Mesh expected = make_grid({.columns = 80, .rows = 80});
  std::vector<Mesh> meshes(4, expected);
  run(expected, {.sweeps = 20});
  std::vector<std::thread> threads;
  threads.reserve(meshes.size());
  for (Mesh& mesh : meshes) threads.emplace_back([&mesh] { run(mesh, {.sweeps = 20}); });
  for (std::thread& thread : threads) thread.join();
  for (const Mesh& mesh : meshes) CHECK(mesh.points == expected.points);
}

TEST_CASE("bad arguments are named") {
  Mesh mesh = square(3, 0.5, 0.1);
  const auto message = [&](const std::function<void(MeshView&, Options&)>& spoil) -> std::string {
    MeshView view = mesh.view();
    Options options{.backend = backend()};
    spoil(view, options);
    try {
      smooth(view, options);
    } catch (const ArgumentError& error) {
      return error.what();
    }
    return "accepted";
  };
  CHECK(message([](MeshView& view, Options&) { view.points = nullptr; }) == "points is a null pointer");
  CHECK(message([](MeshView& view, Options&) { view.stride = 2; }) == "stride is less than the dimension");
  CHECK(mentions(message([&](MeshView& view, Options&) { view.regions = mesh.offsets; }), "regions has"));
  CHECK(mentions(message([&](MeshView& view, Options&) { view.offsets = {mesh.offsets.data(), 3}; }), "offsets must"));
  CHECK(mentions(message([](MeshView&, Options& options) { options.tolerance = std::nan(""); }), "tolerance"));
  CHECK(mentions(message([](MeshView&, Options& options) { options.target = Target::metric; }), "target"));
  CHECK(parse<Method>("midpoint") == Method::midpoint);
  CHECK_THROWS_WITH_AS(parse<Backend>("gpu"), "'gpu' is not one of auto, cpu, cuda", ArgumentError);
}

TEST_CASE("a GPU that is not there is an error, and auto says why it uses the CPU") {
  Mesh mesh = make_grid({.columns = 280, .rows = 280});  // just large enough for auto to want a GPU
  CHECK_THROWS_AS(smooth(mesh, {.backend = Backend::cuda, .device = 99}), DeviceError);
  const Report report = smooth(mesh, {.threads = 1, .device = 99, .sweeps = 1});
  CHECK(report.backend == Backend::cpu);
  CHECK(warns_of(report, Code::gpu_unavailable));
}

}  // namespace planish::test
