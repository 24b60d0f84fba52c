// The direct move has no use for wider instructions, so it is compiled once.
#include "smoothing/cpu/sweep.hpp"
#include "smoothing/move/direct/move.hpp"

namespace planish::detail {

void move_direct_nodes(const Scene& scene, const Pass& pass, Index* nodes, int count) {
  for (int i = 0; i < count; ++i) move_directly(scene, pass, nodes[i]);
}

}  // namespace planish::detail
