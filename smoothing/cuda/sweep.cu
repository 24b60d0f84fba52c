#include <algorithm>
#include <type_traits>

#include "smoothing/cuda/sweep.hpp"
#include "smoothing/move/move.hpp"

namespace planish::detail {
namespace {

constexpr unsigned largest_block = 256;
constexpr unsigned largest_tile = 1024;
constexpr int kept_cells = 8;
constexpr Index graph_limit = 2'000'000;  // nodes

/// Single-precision variants keep their neighbours in registers or in shared memory. The others' would not fit.
template <class V>
constexpr bool uses_shared = std::is_same_v<typename V::Scalar, float> && !Patch<float, V, kept_cells>::in_registers;

/// What a kernel may take for granted about its pass. That changes no result, but lets the compiler drop branches.
enum class Given { nothing, relaxing, lifting, other_method };

template <Given given>
__device__ Pass folded(Pass pass) {
  if (given == Given::relaxing || given == Given::lifting) pass.method = Method::optimize;
  if (given == Given::relaxing || given == Given::other_method) pass.lift = {};
  if (given == Given::lifting) __builtin_assume(pass.lift.squarings > 0);
  if (given == Given::other_method)
    pass.method = pass.method == Method::midpoint ? Method::midpoint : Method::laplacian;
  return pass;
}

struct Span {
  Index begin, end;
  unsigned tile;  ///< nodes for each block
  bool backwards;
};

/// Each block takes a tile of one colour. In a sparse pass it first lists those of its nodes that are awake, so that
/// its warps are full and sleeping nodes cost one byte each.
template <class V, Given given>
__global__ void __launch_bounds__(largest_block, V::plain ? 3 : 1)
    move_color(const __grid_constant__ Scene scene, const __grid_constant__ Pass any_pass, const Span span) {
  const Pass pass = folded<given>(any_pass);
  using Scalar = typename V::Scalar;
  extern __shared__ float shared_scratch[];
  __shared__ std::uint16_t listed[largest_tile];
  __shared__ unsigned listed_count;

  const Index first = span.begin + (span.backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * span.tile;
  unsigned count = min(span.tile, static_cast<unsigned>(span.end - first));
  if (pass.sparse) {
    if (threadIdx.x == 0) listed_count = 0;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
      if (scene.awake[first + i] != 0) listed[atomicAdd(&listed_count, 1U)] = static_cast<std::uint16_t>(i);
    }
    __syncthreads();
    count = listed_count;
  }
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    const Index node = first + (pass.sparse ? listed[i] : i);
    if constexpr (uses_shared<V>) {
      Move<Scalar, V, kept_cells>(scene, pass, &node, shared_scratch + threadIdx.x, blockDim.x).run();
    } else {
      Scalar scratch[V::scratch_size(kept_cells)];
      Move<Scalar, V, kept_cells>(scene, pass, &node, scratch, 1).run();
    }
  }
}

template <class V>
auto* kernel_for(const Pass& pass) {
  if constexpr (V::plain) {
    if (pass.method != Method::optimize) return move_color<V, Given::other_method>;
    return pass.lift.squarings > 0 ? move_color<V, Given::lifting> : move_color<V, Given::relaxing>;
  } else {
    return move_color<V, Given::nothing>;
  }
}

/// The launch for one colour. Its arguments point into the object.
struct Launch {
  Span span;
  void* arguments[3];
  cudaKernelNodeParams parameters{};

  Launch(const Scene& scene, const Pass& pass, const std::vector<Index>& starts, std::size_t color, unsigned block,
         int multiprocessors) {
    const auto count = static_cast<unsigned>(starts[color + 1] - starts[color]);
    // Tiles grow only while there are blocks enough to fill the device several times.
    const unsigned per_thread =
        pass.sparse ? std::clamp(count / (8192 * multiprocessors / 4), 1U, largest_tile / block) : 1;
    // Every other colour starts where the last ended, on coordinates that are still in the cache.
    span = {starts[color], starts[color + 1], block * per_thread, color % 2 == 1};
    arguments[0] = const_cast<Scene*>(&scene);
    arguments[1] = const_cast<Pass*>(&pass);
    arguments[2] = &span;
    with_variant(pass.kernel, [&](auto variant) {
      using V = decltype(variant);
      parameters.func = reinterpret_cast<void*>(kernel_for<V>(pass));
      parameters.sharedMemBytes = uses_shared<V> ? V::scratch_size(kept_cells) * sizeof(float) * block : 0;
    });
    parameters.gridDim = std::max(1U, blocks_for(count, span.tile));
    parameters.blockDim = block;
    parameters.kernelParams = arguments;
  }
  Launch(const Launch&) = delete;
};

}  // namespace

Sweeper::Sweeper(int block_size) : block_size_(block_size == 0 ? 128 : block_size) {
  if (block_size_ % 32 != 0 || block_size_ > largest_block)
    throw ArgumentError("the block size must be a multiple of 32 up to 256");
}

Sweeper::~Sweeper() {
  if (executable_ != nullptr && cudaGraphExecDestroy(executable_) != cudaSuccess) cudaGetLastError();
  if (graph_ != nullptr && cudaGraphDestroy(graph_) != cudaSuccess) cudaGetLastError();
}

void Sweeper::run(Queue& queue, const Scene& scene, const Pass& pass, const std::vector<Index>& starts, int sweeps) {
  const char* const name = "move_color";
  const std::size_t colors = starts.size() - 1;
  const int multiprocessors = queue.channel().multiprocessors;
  if (starts.back() > graph_limit || sweeps < 2) {
    for (std::size_t i = 0; i < sweeps * colors; ++i) {
      const Launch launch(scene, pass, starts, i % colors, block_size_, multiprocessors);
      const cudaKernelNodeParams& p = launch.parameters;
      check(cudaLaunchKernel(p.func, p.gridDim, p.blockDim, p.kernelParams, p.sharedMemBytes, queue.stream()), name);
    }
    return;
  }
  if (graph_ == nullptr) check(cudaGraphCreate(&graph_, 0), name);
  for (std::size_t color = 0; color < colors; ++color) {
    const Launch launch(scene, pass, starts, color, block_size_, multiprocessors);
    if (executable_ != nullptr) {
      check(cudaGraphExecKernelNodeSetParams(executable_, nodes_[color], &launch.parameters), name);
    } else if (color == nodes_.size()) {
      cudaGraphNode_t node = nullptr;
      check(cudaGraphAddKernelNode(&node, graph_, color > 0 ? &nodes_.back() : nullptr, color > 0 ? 1 : 0,
                                   &launch.parameters),
            name);
      nodes_.push_back(node);
    } else {
      check(cudaGraphKernelNodeSetParams(nodes_[color], &launch.parameters), name);
    }
  }
  if (executable_ == nullptr) check(cudaGraphInstantiate(&executable_, graph_, 0), name);
  for (int sweep = 0; sweep < sweeps; ++sweep) check(cudaGraphLaunch(executable_, queue.stream()), name);
}

}  // namespace planish::detail
