// Compiled once for each instruction set. PLANISH_RANGE_MOVER names the entry point.
#include "smoothing/cpu/sweep.hpp"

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

constexpr int widest = Lanes<Number<float>>::count;
/// Nodes that wait for one kernel. So many fill whole vectors, and are still in the cache when their turn comes.
constexpr int queue_length = 8 * widest;

/// There is room for a vector's worth of nodes after the last.
template <class V>
PLANISH_FLATTEN void move_nodes(const Scene& shared_scene, const Pass& shared_pass, Index* nodes, int count) {
  using R = Number<typename V::Scalar>;
  constexpr int lanes = Lanes<R>::count;
  // Copies, which the compiler knows that no store to the mesh can change.
  const Scene scene = shared_scene;
  const Pass pass = shared_pass;
  alignas(64) typename V::Scalar scratch[V::scratch_size(kept_cells) * lanes];
  // Spare lanes repeat the last node, and come to the same result.
  for (int l = 0; l < lanes; ++l) nodes[count + l] = nodes[count - 1];
  for (int i = 0; i < count; i += lanes) move_lanes<R, V, kept_cells>(scene, pass, nodes + i, scratch, lanes);
}

void leave_nodes(const Scene& scene, const Pass& pass, Index* nodes, int count) {
  for (int i = 0; pass.sparse && i < count; ++i) scene.mesh.awake[nodes[i]] = 0;
}

template <Method M, int Row = 0>
Mover* mover_of(int row) {
  if constexpr (Row < kernel_count) {
    if constexpr (is_compiled<Row, M>) {
      if (row == Row) return move_nodes<Variant<Row, M>>;
    }
    return mover_of<M, Row + 1>(row);
  } else {
    return row == direct_row ? move_direct_nodes : leave_nodes;
  }
}

}  // namespace

void PLANISH_RANGE_MOVER(const Scene& scene, const Pass& pass, const NodeRange& range) {
  Index queues[no_kernel + 1][queue_length + widest];
  int waiting[no_kernel + 1] = {};
  const auto flush = [&](int row) {
    with_method(pass.method, [&](auto method) { mover_of<method()>(row)(scene, pass, queues[row], waiting[row]); });
    for (int i = 0; row == shadow_row && i < waiting[row]; ++i) {
      if (scene.mesh.kinds[queues[row][i]] == NodeKind::direct) move_direct_nodes(scene, pass, &queues[row][i], 1);
    }
    waiting[row] = 0;
  };
  const std::uint8_t* awake = pass.sparse ? scene.mesh.awake : nullptr;
  const NodeKind* kinds = scene.mesh.kinds;
  const KernelChoice choice = range.kernels;
  for (Index node = range.begin, end = range.end; node < end;) {
    // Sleeping nodes are skipped many at a time.
    constexpr int run = 32;
    std::uint64_t words[run / 8] = {1};
    if (awake != nullptr && node + run <= end) __builtin_memcpy(words, awake + node, sizeof words);
    const Index stop = lesser(node + run, end);
    if ((words[0] | words[1] | words[2] | words[3]) == 0) node = stop;
    for (; node < stop; ++node) {
      const int row = choice.row(kinds[node]);
      queues[row][waiting[row]] = node;
      waiting[row] += awake == nullptr || awake[node] != 0 ? 1 : 0;
      if (waiting[row] == queue_length) flush(row);
    }
  }
  for (int row = 0; row <= no_kernel; ++row) {
    if (waiting[row] > 0) flush(row);
  }
}

}  // namespace planish::detail
