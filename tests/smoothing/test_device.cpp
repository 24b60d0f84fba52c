// What only a GPU can show.
#include <doctest/doctest.h>

#include "apps/benchmark/device_mesh.hpp"
#include "tests/support/random_case.hpp"

namespace planish::test {

TEST_SUITE("gpu") {
  TEST_CASE("device arrays give the bits of host arrays") {
    Mesh host = make_grid({.columns = 40, .rows = 30, .quads = 0.3, .metric = true});
    host.fields = {{"copy", 3, host.points}};
    host.lines = {5, 6};
    Mesh mesh = host;
    const Options options{.boundary = Boundary::slide, .sweeps = 40};
    run(host, options);
    mesh.quality.resize(mesh.cell_count());
    mesh.colors.resize(mesh.node_count());
    benchmark::DeviceMesh device(mesh.view(), 0);
    CHECK(smooth(device.view(), options).seconds.transfer == 0);
    device.download();
    CHECK(mesh.points == host.points);
    CHECK(mesh.fields[0].values == host.fields[0].values);
    CHECK(mesh.quality == host.quality);
    CHECK(mesh.colors == host.colors);

    MeshView mixed = device.view();
    mixed.metric = host.metric.data();
    CHECK_THROWS_WITH_AS(smooth(mixed), "metric is not in device memory", ArgumentError);
  }

  TEST_CASE("a reference and a field to adapt to may be on the device") {
    for (const bool adapts : {false, true}) {
      Mesh host = square(30, 0.3, 0.2);
      host.fields = {{"u", 1, {}}};
      for (std::size_t node = 0; node < host.node_count(); ++node)
        host.fields[0].values.push_back(point(host, node)[0] > 15 ? 1 : 0);
      if (adapts) {
        host.adapt = "u";
        host.adapted_metric.resize(6 * host.node_count());
      } else {
        host.reference = host.points;
        move_points(host, [](XY p) { return p[0] == 0 ? XY{12, p[1]} : p; });
      }
      Mesh mesh = host;
      smooth(host, {.backend = Backend::cpu, .boundary = Boundary::slide});
      benchmark::DeviceMesh device(mesh.view(), 0);
      CHECK(smooth(device.view(), {.boundary = Boundary::slide}).seconds.transfer == 0);
      device.download();
      CHECK(mesh.points == host.points);
      CHECK(mesh.adapted_metric == host.adapted_metric);
    }
  }

  TEST_CASE("new cells, labels and cell fields may be on the device") {
    for (unsigned seed = 0; seed < 20; ++seed) {
      auto [host, options] = random_case_with_flips(seed);
      Mesh mesh = host;
      run(host, options);
      benchmark::DeviceMesh device(mesh.view(), 0);
      smooth(device.view(), options);
      device.download();
      CHECK(mesh.points == host.points);
      CHECK(mesh.connectivity == host.connectivity);
      CHECK(mesh.cell_fields[0].values == host.cell_fields[0].values);

      MeshView mixed = device.view();
      mixed.new_connectivity = mesh.connectivity.data();
      CHECK_THROWS_WITH_AS(smooth(mixed, options), "new_connectivity is not in device memory", ArgumentError);
    }
  }

  TEST_CASE("a mesh large enough for staged transfers and tiles gives the CPU's bits") {
    Mesh mesh = make_grid({.columns = 1900, .rows = 1900, .thrown = 0.001});
    Mesh expected = mesh;
    run(mesh, {.sweeps = 40});
    smooth(expected, {.backend = Backend::cpu, .sweeps = 40});
    CHECK((mesh.points == expected.points));
    CHECK((mesh.quality == expected.quality));
  }

  TEST_CASE("a smoother may outlive its caller's stream, after a failed call too") {
    for (const bool fails : {false, true}) {
      Mesh mesh = make_grid({.columns = 40, .rows = 30, .metric = true});
      const benchmark::DeviceMesh device(mesh.view(), 0);
      MeshView view = device.view();
      cudaStream_t stream = nullptr;
      detail::check(cudaDeviceSynchronize(), "waiting");
      detail::check(cudaStreamCreate(&stream), "creating a stream");
      view.stream = stream;
      {
        Smoother smoother(view, {.on_progress = [=](const Progress&) { return fails ? throw Error("stop") : true; }});
        if (fails) {
          CHECK_THROWS_WITH(smoother.smooth(), "stop");
        } else {
          CHECK(smoother.smooth().sweeps > 0);
        }
        detail::check(cudaStreamDestroy(stream), "destroying the stream");
      }
      CHECK(cudaDeviceSynchronize() == cudaSuccess);
    }
  }

  TEST_CASE("after a reset of the device, new calls work and an old smoother says why it cannot") {
    const Mesh input = make_grid({.columns = 900, .rows = 900});  // large enough for staged transfers
    const Options options{.backend = Backend::cuda, .sweeps = 10};
    Mesh expected = input;
    Mesh kept = input;
    Mesh mesh = input;
    {
      Smoother smoother(kept.view(), options);
      smoother.smooth();
      smooth(expected, options);
      detail::check(cudaDeviceReset(), "resetting");
      smooth(mesh, options);
      CHECK((mesh.points == expected.points));
      CHECK_THROWS_WITH_AS(smoother.smooth(), doctest::Contains("has been reset"), DeviceError);
    }
    mesh = input;
    smooth(mesh, options);
    CHECK((mesh.points == expected.points));
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
  }

  TEST_CASE("exhausted device memory is an error that says so, and the device works afterwards") {
    Mesh mesh = make_grid({.columns = 2000, .rows = 2000});
    start_device();
    detail::check(cudaDeviceSynchronize(), "waiting");
    detail::check(cudaMemPoolTrimTo(detail::Channel::acquire(0)->pool, 0), "emptying the pool");
    std::size_t free = 0;
    std::size_t total = 0;
    detail::check(cudaMemGetInfo(&free, &total), "reading the memory size");
    void* ballast = nullptr;
    detail::check(cudaMalloc(&ballast, free - (std::size_t{200} << 20U)), "filling the device");
    CHECK(mentions(refusal(mesh), "out of memory"));
    CHECK(mentions(smooth(mesh, {.sweeps = 1}).warnings.at(0), "running on the CPU: the GPU ran out of memory"));
    detail::check(cudaFree(ballast), "freeing");
    CHECK(run(mesh, {.sweeps = 1}).backend == Backend::cuda);
  }
}

}  // namespace planish::test
