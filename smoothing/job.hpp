// One mesh on one back end, from set-up to report. The public calls are thin wrappers around this.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "smoothing/cuda/device.hpp"
#include "smoothing/engine.hpp"

namespace planish::detail {

class Job {
 public:
  /// Checks everything, chooses the back end and sets the mesh up on it.
  Job(MeshView mesh, Options options, const Tuning& tuning = {});

  /// `reread` is for a caller whose points may have changed since the constructor saw them.
  Report smooth(bool reread = false);
  Quality measure();

  /// For the benchmark, which times single sweeps.
  Engine& engine() { return *engine_; }

 private:
  void start_engine(const Tuning& tuning);
  void enter(std::optional<DeviceScope>& scope) const;

  MeshView mesh_;
  Options options_;
  std::unique_ptr<Engine> engine_;
  std::string gpu_failure_;
  double setup_seconds_ = 0;
  double reported_transfer_ = 0;
};

}  // namespace planish::detail
