// Sweeps on the GPU: one launch for each colour.
#pragma once

#include <vector>

#include "smoothing/cuda/queue.hpp"
#include "smoothing/move/scene.hpp"

namespace planish::detail {

class Sweeper {
 public:
  /// `block_size` is a multiple of 32 up to 256, or 0 for the default.
  explicit Sweeper(int block_size);
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper();

  void run(Queue& queue, const Scene& scene, const Pass& pass, const std::vector<Index>& starts, int sweeps);

 private:
  unsigned block_size_;
  // One sweep, for meshes so small that launching a kernel takes as long as running it. Made by the first that needs
  // it.
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
  std::vector<cudaGraphNode_t> nodes_;
};

}  // namespace planish::detail
