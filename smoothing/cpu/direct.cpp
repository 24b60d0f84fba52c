// The direct move has no use for wider instructions, so it is compiled once.
#include "smoothing/cpu/sweep.hpp"
#include "smoothing/move/direct/move.hpp"

namespace planish::detail {

void move_direct_nodes(const Scene& scene, const Pass& pass, Index* nodes, int count) {
  for (int i = 0; i < count; ++i) move_directly<direct_row>(scene, pass, nodes[i]);
}

void move_surface_nodes(const Scene& shared_scene, const Pass& shared_pass, Index* nodes, int count) {
  // Copies, which the compiler knows that no store to the mesh can change.
  const Scene scene = shared_scene;
  const Pass pass = shared_pass;
  for (int i = 0; i < count; ++i) {
    if (i + 1 < count) prefetch_surface_patch(scene, nodes[i + 1]);
    move_directly<surface_row>(scene, pass, nodes[i]);
  }
}

}  // namespace planish::detail
