// Compiled once for each instruction set. PLANISH_RANGE_MOVER names the entry point.
#include "smoothing/move/move.hpp"

#ifdef PLANISH_SIMD
#include "smoothing/cpu/simd.hpp"
#endif

namespace planish::detail {
namespace {

#ifdef PLANISH_SIMD
template <class T>
using Number = Simd<T>;
#else
template <class T>
using Number = T;
#endif

constexpr int kept_cells = 16;

template <class V>
PLANISH_FLATTEN void move_nodes(const Scene& shared_scene, const Pass& shared_pass, Index begin, Index end) {
  using R = Number<typename V::Scalar>;
  constexpr int lanes = Lanes<R>::count;
  // Copies, which the compiler knows that no store to the mesh can change.
  const Scene scene = shared_scene;
  const Pass pass = shared_pass;
  alignas(64) typename V::Scalar scratch[V::scratch_size(kept_cells) * lanes];
  Index batch[lanes];
  for (Index node = begin; node < end;) {
    int filled = 0;
    while (filled < lanes && node < end) {
      std::uint64_t eight = 1;
      if (pass.sparse && node + 8 <= end) __builtin_memcpy(&eight, scene.mesh.awake + node, sizeof eight);
      batch[filled] = node;
      filled += !pass.sparse || scene.mesh.awake[node] != 0 ? 1 : 0;
      node += eight == 0 ? 8 : 1;
    }
    if (filled == 0) break;
    // Spare lanes repeat the first node, and come to the same result.
    for (; filled < lanes; ++filled) batch[filled] = batch[0];
    move_lanes<R, V, kept_cells>(scene, pass, batch, scratch, lanes);
  }
}

}  // namespace

void PLANISH_RANGE_MOVER(const Scene& scene, const Pass& pass, const NodeRange& range) {
  with_variant(range.kernel, pass.method,
               [&](auto variant) { move_nodes<decltype(variant)>(scene, pass, range.begin, range.end); });
}

}  // namespace planish::detail
