#include <algorithm>
#include <bit>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "smoothing/cuda/sweep.hpp"
#include "smoothing/move/direct/move.hpp"

namespace planish::detail {
namespace {

constexpr unsigned largest_block = 256;
constexpr unsigned largest_tile = 1024;
constexpr int warp = 32;
constexpr int kept_cells = 8;
constexpr Index graph_limit = 2'000'000;  // nodes in a full sweep; beyond it, a launch costs nothing beside its kernel
constexpr const char* kernel_name = "move_color";

/// Single-precision variants keep their neighbours in registers or in shared memory. The others' would not fit.
template <class V>
constexpr bool uses_shared = std::is_same_v<typename V::Scalar, float> && !Patch<float, V, kept_cells>::in_registers;

/// Rows of `kernels` that one launch can run. It needs the registers of the greediest, so the first bundle that has all
/// the rows in use is taken.
struct Bundle {
  int first, last;
  int registers;    ///< for each thread: the fewest with which it hardly spills
  bool any_method;  ///< or only Method::optimize

  [[nodiscard]] constexpr PLANISH_INLINE unsigned rows() const { return (2U << last) - (1U << first); }
};
constexpr Bundle bundles[] = {{0, 0, 96, true},
                              {1, 1, 96, false},
                              {0, 2, 128, false},
                              {0, 4, 168, true},
                              {5, 5, 96, true},
                              {5, 6, 128, false},
                              {5, 7, 128, true},
                              {8, 8, 168, false},
                              {9, 9, 168, false},
                              {10, 10, 168, false},
                              {11, 11, 168, false},
                              {shadow_row, shadow_row, 128, false},
                              {direct_row, direct_row, 168, false}};
static_assert(bundles[std::size(bundles) - 1].last + 1 == no_kernel);

/// The threads that a multiprocessor holds if each has so many registers. Its four schedulers have equal shares.
constexpr int threads_with(int registers) { return 65536 / registers / (4 * warp) * (4 * warp); }

/// What a kernel may take for granted about its pass. That changes no result, but lets the compiler drop branches.
enum class Given { nothing, relaxing, lifting, probing };

template <Given given>
__device__ Pass folded(Pass pass) {
  if (given != Given::nothing) pass.probes = given == Given::probing;
  if (given == Given::relaxing) pass.lift = {};
  if (given == Given::lifting) pass.lift.on = true;
  return pass;
}

struct Span {
  NodeRange nodes;
  unsigned tile;  ///< nodes for each block
  bool lists;     ///< some sleep, or they differ in their kernels
  bool backwards;
};

template <class V>
__device__ void move_node(const Scene& scene, const Pass& pass, Index node) {
  using Scalar = typename V::Scalar;
  if constexpr (uses_shared<V>) {
    extern __shared__ float shared_scratch[];
    move_lanes<Scalar, V, kept_cells>(scene, pass, &node, shared_scratch + threadIdx.x, blockDim.x);
  } else {
    Scalar scratch[V::scratch_size(kept_cells)];
    move_lanes<Scalar, V, kept_cells>(scene, pass, &node, scratch, 1);
  }
}

/// The nodes of one block, in runs of a warp's length.
struct Tile {
  Index first;
  Index pitch;  ///< from one run to the next

  /// The nodes that are awake often lie together, so in a sparse pass the blocks take runs in turn.
  __device__ Tile(const Span& span, bool sparse)
      : first(span.nodes.begin +
              (span.backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * (sparse ? warp : span.tile)),
        pitch(sparse ? warp * gridDim.x : warp) {}
  __device__ Index operator[](unsigned i) const { return first + i / warp * pitch + i % warp; }
};

/// The nodes of a tile that one row is to move.
struct List {
  unsigned count;
  std::uint16_t nodes[largest_tile];
};

/// Works through the lists from `Row` down, the slowest first. Each begins at the warp after the last one's end.
template <int First, int Row, Method M>
__device__ void move_listed(const Scene& scene, const Pass& pass, const List* lists, const Tile& tile,
                            unsigned thread) {
  if constexpr (Row >= First) {
    const List& list = lists[Row - First];
    if constexpr (is_compiled<Row, M>) {
      for (; thread < list.count; thread += blockDim.x)
        move_node<Variant<Row, M>>(scene, pass, tile[list.nodes[thread]]);
    }
    const unsigned taken = (list.count + warp - 1) / warp * warp;
    move_listed<First, Row - 1, M>(scene, pass, lists, tile, (thread + largest_tile * blockDim.x - taken) % blockDim.x);
  }
}

/// Each block takes a tile of one colour. It first lists, row by row, those of its nodes that are awake, so that a
/// warp is full and runs one row, and sleeping nodes cost one byte each.
template <std::size_t Number, Method M, Given given, int First = bundles[Number].first, int Last = bundles[Number].last>
__global__ void __launch_bounds__(threads_with(bundles[Number].registers), 1)
    move_color(const __grid_constant__ Scene scene, const __grid_constant__ Pass any_pass, const Span span) {
  const Pass pass = folded<given>(any_pass);
  __shared__ List lists[Last - First + 1];

  const Tile tile(span, pass.sparse);
  const bool sorts = First != Last || span.nodes.kernels.used() != 1U << First;
  if (span.lists) {
    if (threadIdx.x <= Last - First) lists[threadIdx.x].count = 0;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < span.tile && tile[i] < span.nodes.end; i += blockDim.x) {
      if (pass.sparse && scene.mesh.awake[tile[i]] == 0) continue;
      const int row = sorts ? span.nodes.kernels.row(scene.mesh.kinds[tile[i]]) : First;
      if (pass.sparse && row == no_kernel) scene.mesh.awake[tile[i]] = 0;
      PLANISH_UNROLL
      for (int k = 0; k <= Last - First; ++k) {
        if (row == First + k) lists[k].nodes[atomicAdd(&lists[k].count, 1U)] = static_cast<std::uint16_t>(i);
      }
    }
    __syncthreads();
  }
  if constexpr (First == Last) {
    const unsigned count =
        span.lists ? lists[0].count : min(span.tile, static_cast<unsigned>(span.nodes.end - tile.first));
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
      const Index node = tile[span.lists ? lists[0].nodes[i] : i];
      if constexpr (First < kernel_count) {
        move_node<Variant<First, M>>(scene, pass, node);
      } else {
        move_directly(scene, pass, node);
      }
    }
  } else {
    move_listed<First, Last, M>(scene, pass, lists, tile, threadIdx.x);
  }
}

template <int First, int Row>
constexpr unsigned shared_floats() {
  using V = Variant<std::min(Row, kernel_count - 1), Method::optimize>;
  const unsigned own = Row < kernel_count && uses_shared<V> ? V::scratch_size(kept_cells) : 0;
  if constexpr (Row > First) return std::max(own, shared_floats<First, Row - 1>());
  return own;
}

struct Compiled {
  void (*function)(Scene, Pass, Span);
  unsigned rows;
  unsigned shared_floats;  ///< for each thread
};

template <Method M, std::size_t Number = 0>
Compiled find_bundle(const Pass& pass, unsigned rows) {
  if constexpr (Number < std::size(bundles)) {
    constexpr Bundle bundle = bundles[Number];
    if constexpr (bundle.any_method || M == Method::optimize) {
      if ((rows & ~bundle.rows()) == 0) {
        Compiled found{nullptr, bundle.rows(), shared_floats<bundle.first, bundle.last>()};
        if constexpr (M == Method::optimize && bundle.last < kernel_count &&
                      kernels[bundle.last % kernel_count].precision == Precision::float32 &&
                      kernels[bundle.last % kernel_count].objective != Objective::orthogonal) {
          found.function = pass.probes    ? move_color<Number, M, Given::probing>
                           : pass.lift.on ? move_color<Number, M, Given::lifting>
                                          : move_color<Number, M, Given::relaxing>;
        } else {
          found.function = move_color<Number, M, Given::nothing>;
        }
        return found;
      }
    }
    return find_bundle<M, Number + 1>(pass, rows);
  } else {
    throw std::logic_error("no GPU kernel has all the rows of a pass");
  }
}

}  // namespace

struct MoveLauncher::Launch {
  const Scene* scene;
  const Pass* pass;
  Span span;
  cudaKernelNodeParams parameters{};
  void* arguments[3]{};

  /// The result points into this object.
  const cudaKernelNodeParams& bound() {
    arguments[0] = const_cast<Scene*>(scene);
    arguments[1] = const_cast<Pass*>(pass);
    arguments[2] = &span;
    parameters.kernelParams = arguments;
    return parameters;
  }
  void start(cudaStream_t stream) {
    const cudaKernelNodeParams& p = bound();
    check(cudaLaunchKernel(p.func, p.gridDim, p.blockDim, p.kernelParams, p.sharedMemBytes, stream), kernel_name);
  }
};

MoveLauncher::MoveLauncher(Queue& queue, int block_size)
    : queue_(queue), block_size_(block_size == 0 ? 128 : block_size) {
  if (block_size_ % warp != 0 || block_size_ > largest_block) {
    throw ArgumentError("the block size must be a multiple of 32 up to 256");
  }
}

MoveLauncher::~MoveLauncher() { destroy_graph(); }

void MoveLauncher::destroy_graph() {
  if (executable_ != nullptr && cudaGraphExecDestroy(executable_) != cudaSuccess) cudaGetLastError();
  if (graph_ != nullptr && cudaGraphDestroy(graph_) != cudaSuccess) cudaGetLastError();
  abandon_graph();
}

void MoveLauncher::abandon_graph() {
  executable_ = nullptr;
  graph_ = nullptr;
  nodes_.clear();
}

// The direct move would take the registers of any row that shared its launch. It tells the methods apart itself.
void MoveLauncher::launch(const Scene& scene, const Pass& pass, const NodeRange& range) {
  const unsigned gathering = range.kernels.used() & ((1U << kernel_count) - 1);
  const unsigned direct = range.kernels.used() & 1U << direct_row;
  if (gathering != 0 || direct == 0) launch(scene, pass, range, gathering, pass.method);
  if (direct != 0) launch(scene, pass, range, direct, Method::optimize);
}

void MoveLauncher::launch(const Scene& scene, const Pass& pass, const NodeRange& range, unsigned wanted,
                          Method compiled_for) {
  const auto count = static_cast<unsigned>(range.end - range.begin);
  const unsigned rows = range.kernels.used();
  Compiled kernel{};
  with_method(compiled_for, [&](auto method) { kernel = find_bundle<method()>(pass, wanted); });
  const bool lists = pass.sparse || rows != kernel.rows || !std::has_single_bit(rows);
  constexpr unsigned most_shared_floats = 10 * 1024;  // which leaves room for the lists in the 48 KiB of any device
  const unsigned block = std::min(block_size_, most_shared_floats / std::max(kernel.shared_floats, 1U) / warp * warp);
  // Tiles grow only while there are blocks enough to fill the device, at this many threads a multiprocessor.
  // A full pass wants twice as many, or it ends with a few blocks that have only slow nodes.
  const unsigned resident_threads = pass.sparse ? 768 : 1536;
  const unsigned per_thread =
      lists ? std::clamp(count / (resident_threads * queue_.channel().multiprocessors), 1U, largest_tile / block) : 1;
  // Every other launch starts where the last ended, on coordinates that are still in the cache.
  Launch next{&scene, &pass, {range, block * per_thread, lists, std::exchange(backwards_, !backwards_)}};
  next.parameters.func = reinterpret_cast<void*>(kernel.function);
  next.parameters.sharedMemBytes = kernel.shared_floats * sizeof(float) * block;
  next.parameters.gridDim = std::max(1U, blocks_for(count, next.span.tile));
  next.parameters.blockDim = block;
  recording_ != nullptr ? recording_->push_back(next) : next.start(queue_.stream());
}

void MoveLauncher::repeat(int times, const std::function<void()>& moves) {
  std::vector<Launch> launches;
  {
    const auto stop_recording = [](MoveLauncher* self) { self->recording_ = nullptr; };
    const std::unique_ptr<MoveLauncher, decltype(stop_recording)> guard(this, stop_recording);
    recording_ = &launches;
    moves();
  }
  const bool sparse = !launches.empty() && launches[0].pass->sparse;
  Index nodes = 0;
  for (const Launch& each : launches) nodes += each.span.nodes.end - each.span.nodes.begin;
  if ((sparse || nodes <= graph_limit) && times > 1) return replay_as_graph(times, launches);
  for (int i = 0; i < times; ++i) {
    for (Launch& each : launches) each.start(queue_.stream());
  }
}

void MoveLauncher::replay_as_graph(int times, std::vector<Launch>& launches) {
  if (executable_ != nullptr && nodes_.size() == launches.size()) {
    for (std::size_t i = 0; i < launches.size(); ++i) {
      check(cudaGraphExecKernelNodeSetParams(executable_, nodes_[i], &launches[i].bound()), kernel_name);
    }
  } else {
    destroy_graph();
    check(cudaGraphCreate(&graph_, 0), kernel_name);
    for (Launch& each : launches) {
      cudaGraphNode_t node = nullptr;
      const cudaGraphNode_t* last = nodes_.empty() ? nullptr : &nodes_.back();
      check(cudaGraphAddKernelNode(&node, graph_, last, nodes_.empty() ? 0 : 1, &each.bound()), kernel_name);
      nodes_.push_back(node);
    }
    check(cudaGraphInstantiate(&executable_, graph_, 0), kernel_name);
  }
  for (int i = 0; i < times; ++i) check(cudaGraphLaunch(executable_, queue_.stream()), kernel_name);
}

}  // namespace planish::detail
