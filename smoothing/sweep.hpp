// The loop over colours, which is the same for every executor.
#pragma once

#include <vector>

#include "smoothing/move/scene.hpp"
#include "smoothing/tuning.hpp"

namespace planish::detail {

/// A range for each colour, in order.
inline std::vector<NodeRange> plan_sweep(const std::vector<Index>& color_starts, const KernelChoice& choice) {
  std::vector<NodeRange> ranges;
  for (std::size_t color = 0; color + 1 < color_starts.size(); ++color) {
    // Flips can leave a colour with no nodes.
    if (color_starts[color] < color_starts[color + 1])
      ranges.push_back({color_starts[color], color_starts[color + 1], choice});
  }
  return ranges;
}

template <class Exec>
void run_sweeps(Exec& exec, const Scene& scene, const Pass& pass, const std::vector<NodeRange>& ranges, int sweeps,
                const HaloExchange& exchange) {
  const auto sweep = [&] {
    for (const NodeRange& range : ranges) {
      exec.move_nodes(scene, pass, range);
      if (exchange) exchange(range);
    }
  };
  if (exchange) {
    for (int i = 0; i < sweeps; ++i) sweep();
  } else {
    exec.repeat_moves(sweeps, sweep);
  }
  exec.finish("move_color");
}

}  // namespace planish::detail
