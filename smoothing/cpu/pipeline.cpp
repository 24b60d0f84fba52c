#include "smoothing/cpu/executor.hpp"
#include "smoothing/pipeline_on.hpp"

namespace planish::detail {

std::unique_ptr<Pipeline> make_cpu_pipeline(const MeshView& mesh, const Options& options, const Tuning& tuning) {
  return std::make_unique<PipelineOn<CpuExecutor>>(mesh, options, tuning);
}

}  // namespace planish::detail
