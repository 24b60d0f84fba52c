#include "smoothing/cuda/device.hpp"
#include "smoothing/cuda/executor.cuh"
#include "smoothing/pipeline_on.hpp"

namespace planish {
namespace detail {

std::unique_ptr<Pipeline> make_cuda_pipeline(const MeshView& mesh, const Options& options, const Tuning& tuning) {
  return std::make_unique<PipelineOn<CudaExecutor>>(mesh, options, tuning);
}

}  // namespace detail

// Smoothing one patch makes the context, loads the usual kernels and shows that they run.
void start_device(int device) {
  double points[] = {0, 0, 1, 0, 1, 1, 0, 1, 0.25, 0.25};
  const std::int32_t triangles[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
  smooth({.points = points, .node_count = 5, .connectivity = {triangles, 12}},
         {.backend = Backend::cuda, .threads = 1, .device = device});
}

}  // namespace planish
