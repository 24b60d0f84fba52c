#include "planish/smooth.hpp"

#include <utility>

#include "mesh/threads.hpp"
#include "smoothing/cpu/sweep.hpp"
#include "smoothing/job.hpp"

namespace planish {

Report smooth(const MeshView& mesh, const Options& options) { return detail::Job(mesh, options).smooth(); }

Report smooth(Mesh& mesh, const Options& options) {
  return detail::smooth_owned(mesh, options, [&](const MeshView& view) { return smooth(view, options); });
}

Report detail::smooth_owned(Mesh& mesh, const Options& options, const std::function<Report(const MeshView&)>& call) {
  std::vector<double> before(mesh.cell_count());
  std::vector<double> after(mesh.cell_count());
  std::vector<std::int32_t> colors(mesh.node_count());
  std::vector<double> target_before(options.assess ? mesh.cell_count() : 0);
  std::vector<double> target_after(target_before.size());
  std::vector<double> metric(mesh.adapt.empty() ? 0 : 6 * mesh.node_count());
  MeshView view = mesh.view();
  view.adapted_metric = metric.data();
  view.target_quality_before = target_before.data();
  view.target_quality = target_after.data();
  view.quality_before = before.data();
  view.quality = after.data();
  view.colors = colors.data();
  Report report = call(view);
  mesh.quality_before = std::move(before);
  mesh.quality = std::move(after);
  mesh.colors = std::move(colors);
  mesh.target_quality_before = std::move(target_before);
  mesh.target_quality = std::move(target_after);
  mesh.adapted_metric = std::move(metric);
  return report;
}

Options detail::for_measuring(Options options) {
  options.sweeps = 0;
  options.flip = false;
  return options;
}

Quality quality(const MeshView& mesh, const Options& options) {
  return detail::Job(mesh, detail::for_measuring(options)).measure();
}

Quality quality(Mesh& mesh, const Options& options) {
  return detail::measure_owned(mesh, options, [&](const MeshView& view) { return quality(view, options); });
}

Quality detail::measure_owned(Mesh& mesh, const Options& options, const std::function<Quality(const MeshView&)>& call) {
  std::vector<double> values(mesh.cell_count());
  std::vector<double> in_target(options.assess ? mesh.cell_count() : 0);
  MeshView view = mesh.view();
  view.target_quality = in_target.data();
  view.quality = values.data();
  Quality result = call(view);
  mesh.quality = std::move(values);
  mesh.target_quality = std::move(in_target);
  return result;
}

struct Smoother::State : detail::Job {
  using Job::Job;
};

Smoother::Smoother(const MeshView& mesh, const Options& options) : state_(std::make_unique<State>(mesh, options)) {}
Smoother::Smoother(Smoother&& other) noexcept = default;
Smoother& Smoother::operator=(Smoother&& other) noexcept = default;
Smoother::~Smoother() = default;

Report Smoother::smooth() {
  if (!state_) throw ArgumentError("this Smoother has been moved from");
  return state_->smooth(true);
}

Hardware hardware() {
  Hardware found;
  found.threads = detail::Threads::cores();
  found.simd = detail::instruction_sets().front().name;
  try {
    found.devices = detail::list_devices();
  } catch (const DeviceError& error) {
    found.no_device_reason = error.what();
  }
  return found;
}

}  // namespace planish
