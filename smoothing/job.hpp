// One mesh on the back end that suits it. The public calls are thin wrappers around this.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "smoothing/cuda/device.hpp"
#include "smoothing/pipeline.hpp"
#include "smoothing/schedule/schedule.hpp"

namespace planish::detail {

class Job {
 public:
  /// Checks everything, chooses the back end and sets the mesh up on it.
  Job(MeshView mesh, Options options, const Tuning& tuning = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  /// `reread` is for a caller whose points may have changed since the constructor saw them. The benchmark brings a
  /// schedule of its own.
  Report smooth(bool reread = false, const Schedule& schedule = run_schedule);
  Quality measure();

 private:
  void start_pipeline(const Tuning& tuning);
  void enter(std::optional<DeviceScope>& scope) const;

  MeshView mesh_;
  Options options_;
  std::unique_ptr<Pipeline> pipeline_;
  std::string gpu_failure_;
  double setup_seconds_ = 0;
};

/// The options of a Job that only measures.
Options for_measuring(Options options);

/// These give a Mesh the outputs of a call on its view, unless that throws.
Report smooth_owned(Mesh& mesh, const Options& options, const std::function<Report(const MeshView&)>& call);
Quality measure_owned(Mesh& mesh, const Options& options, const std::function<Quality(const MeshView&)>& call);

}  // namespace planish::detail
