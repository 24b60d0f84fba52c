#include "apps/benchmark/steps.hpp"

#include <cmath>
#include <map>
#include <optional>

#include "apps/benchmark/aerofoil.hpp"
#include "apps/benchmark/suite.hpp"
#include "smoothing/stopwatch.hpp"
#ifdef PLANISH_HAVE_CUDA
#include "apps/benchmark/device_mesh.hpp"
#include "smoothing/cuda/device.hpp"
#endif

namespace planish::benchmark {
namespace {

/// A Smoother on arrays that are where its back end works.
class ResidentSmoother {
 public:
  ResidentSmoother(const MeshView& host, const Options& options) {
#ifdef PLANISH_HAVE_CUDA
    if (options.backend == Backend::cuda) {
      scope_.emplace(options.device);
      smoother_.emplace(device_.emplace(host, options.device).view(), options);
      return;
    }
#endif
    smoother_.emplace(host, options);
  }

  /// From the host's points and back to the host's arrays, but those copies are not timed.
  Report step(double& seconds) {
#ifdef PLANISH_HAVE_CUDA
    if (device_) device_->upload_points();
#endif
    const detail::Stopwatch watch;
    Report report = smoother_->smooth();
    seconds = watch.seconds();
#ifdef PLANISH_HAVE_CUDA
    if (device_) device_->download();
#endif
    return report;
  }

 private:
#ifdef PLANISH_HAVE_CUDA
  std::optional<detail::DeviceScope> scope_;
  std::optional<DeviceMesh> device_;
#endif
  std::optional<Smoother> smoother_;
};

/// A shock that stands on the aerofoil, and the suction peak at its nose.
Field pressure_on(const Mesh& mesh) {
  Field field{"pressure", 1, {}};
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    const double x = mesh.points[3 * node];
    const double y = mesh.points[3 * node + 1];
    const double shock = std::tanh(60 * (x - 0.6 - 0.2 * y)) * std::exp(-4 * ((x - 0.6) * (x - 0.6) + y * y));
    field.values.push_back(shock + 1 / (1 + 400 * (x * x + y * y)));
  }
  return field;
}

/// Each repeat starts from the mesh's present points. One untimed step comes first.
Row time_step(const std::string& name, Mesh& mesh, const MeshView& view, const Options& options, int repeats) {
  const std::vector<double> start = mesh.points;
  ResidentSmoother smoother(view, options);
  std::vector<double> times(repeats + 1);
  Report report;
  for (double& seconds : times) {
    std::ranges::copy(start, mesh.points.begin());
    report = smoother.step(seconds);
  }
  times.erase(times.begin());
  if (report.after.inverted > 0) throw Error(name + " leaves inverted cells");
  return {name,
          {{"ms", 1e3 * median(times)},
           {"nodes", static_cast<double>(report.nodes)},
           {"sweeps", static_cast<double>(report.sweeps)},
           {"digest", digest_of(mesh.points)}}};
}

}  // namespace

void time_steps(double nodes, const std::vector<Options>& configurations, int repeats,
                const std::function<void(const Row&)>& emit) {
  const Aerofoil foil(nodes);
  std::map<std::string, std::vector<double>> results;
  for (Options options : configurations) {
    const auto time = [&](const std::string& step, Mesh& mesh, const MeshView& view) {
      emit(time_step(label(options) + " " + step, mesh, view, options, repeats));
      if (results.try_emplace(step, mesh.points).first->second != mesh.points) {
        throw Error(label(options) + " gives other coordinates");
      }
    };
    Mesh mesh = foil.mesh;
    mesh.reference = mesh.points;
    for (const int degrees : {1, 10, 30}) {
      foil.pitch(degrees, mesh.points.data());
      time("pitch " + std::to_string(degrees), mesh, mesh.view());
    }
    mesh = foil.mesh;
    mesh.fields = {pressure_on(mesh)};
    std::vector<double> sensor = mesh.fields[0].values;  // which is not resampled, so that the repeats are alike
    MeshView view = mesh.view();
    view.adapt.values = sensor.data();
    options.sweeps = 10;
    time("adapt, 10 sweeps", mesh, view);
  }
}

}  // namespace planish::benchmark
