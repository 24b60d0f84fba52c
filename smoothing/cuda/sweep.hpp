// The node move on the GPU: one launch for each range, and one more if it has nodes for the direct move.
#pragma once

#include <functional>
#include <vector>

#include "smoothing/cuda/queue.hpp"
#include "smoothing/move/scene.hpp"

namespace planish::detail {

class MoveLauncher {
 public:
  /// `block_size` is a multiple of 32 up to 256, or 0 for the default.
  MoveLauncher(Queue& queue, int block_size);
  MoveLauncher(const MoveLauncher&) = delete;
  MoveLauncher& operator=(const MoveLauncher&) = delete;
  ~MoveLauncher();

  void launch(const Scene& scene, const Pass& pass, const NodeRange& range);
  /// Records the launches that `moves` makes, and then makes them `times` times.
  void repeat(int times, const std::function<void()>& moves);
  /// For when the device has been reset, and has taken the graph with it.
  void abandon_graph();

 private:
  struct Launch;
  /// Moves the nodes whose row is among the `wanted` bits.
  void launch(const Scene& scene, const Pass& pass, const NodeRange& range, unsigned wanted, Method compiled_for);
  void replay_as_graph(int times, std::vector<Launch>& launches);
  void destroy_graph();

  Queue& queue_;
  unsigned block_size_;
  bool backwards_ = false;                    ///< the way that the next launch runs through its range
  std::vector<Launch>* recording_ = nullptr;  ///< set during `repeat`
  // The last recording, for meshes so small that launching a kernel takes as long as running it.
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
  std::vector<cudaGraphNode_t> nodes_;
};

}  // namespace planish::detail
