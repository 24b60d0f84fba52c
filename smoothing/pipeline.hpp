// A mesh that has been checked, ordered and coloured on one back end, and the calls that can be made on it.
#pragma once

#include <functional>
#include <memory>

#include "planish/smooth.hpp"
#include "smoothing/schedule/run.hpp"
#include "smoothing/tuning.hpp"

namespace planish::detail {

using Schedule = std::function<void(Run& run)>;

class Pipeline {
 public:
  virtual ~Pipeline() = default;

  /// `reread` is for a caller whose points may have changed since the pipeline was made. Adds to `report`, whose
  /// set-up time does not include that making.
  virtual Report smooth(const Report& report, const Schedule& schedule, bool reread) = 0;
  virtual Quality measure() = 0;
};

std::unique_ptr<Pipeline> make_cpu_pipeline(const MeshView& mesh, const Options& options, const Tuning& tuning);
std::unique_ptr<Pipeline> make_cuda_pipeline(const MeshView& mesh, const Options& options, const Tuning& tuning);

}  // namespace planish::detail
