#include <algorithm>
#include <type_traits>
#include <utility>

#include "smoothing/cuda/sweep.hpp"
#include "smoothing/move/move.hpp"

namespace planish::detail {
namespace {

constexpr unsigned largest_block = 256;
constexpr unsigned largest_tile = 1024;
constexpr int kept_cells = 8;
constexpr Index graph_limit = 2'000'000;  // nodes in a sweep; beyond it, a launch costs nothing beside its kernel
constexpr const char* kernel_name = "move_color";

/// Single-precision variants keep their neighbours in registers or in shared memory. The others' would not fit.
template <class V>
constexpr bool uses_shared = std::is_same_v<typename V::Scalar, float> && !Patch<float, V, kept_cells>::in_registers;

/// What a kernel may take for granted about its pass. That changes no result, but lets the compiler drop branches.
enum class Given { nothing, relaxing, lifting };

template <Given given>
__device__ Pass folded(Pass pass) {
  if (given == Given::relaxing) pass.lift = {};
  if (given == Given::lifting) pass.lift.on = true;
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
__global__ void __launch_bounds__(largest_block, V::simple ? 3 : 1)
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
      if (scene.mesh.awake[first + i] != 0) listed[atomicAdd(&listed_count, 1U)] = static_cast<std::uint16_t>(i);
    }
    __syncthreads();
    count = listed_count;
  }
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    const Index node = first + (pass.sparse ? listed[i] : i);
    if constexpr (uses_shared<V>) {
      move_lanes<Scalar, V, kept_cells>(scene, pass, &node, shared_scratch + threadIdx.x, blockDim.x);
    } else {
      Scalar scratch[V::scratch_size(kept_cells)];
      move_lanes<Scalar, V, kept_cells>(scene, pass, &node, scratch, 1);
    }
  }
}

template <class V>
auto* kernel_for(const Pass& pass) {
  if constexpr (V::simple && V::method == Method::optimize) {
    return pass.lift.on ? move_color<V, Given::lifting> : move_color<V, Given::relaxing>;
  } else {
    return move_color<V, Given::nothing>;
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
  if (block_size_ % 32 != 0 || block_size_ > largest_block) {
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

void MoveLauncher::launch(const Scene& scene, const Pass& pass, const NodeRange& range) {
  const auto count = static_cast<unsigned>(range.end - range.begin);
  // Tiles grow only while there are blocks enough to fill the device, at this many threads a multiprocessor.
  constexpr unsigned resident_threads = 2048;
  const unsigned per_thread = pass.sparse ? std::clamp(count / (resident_threads * queue_.channel().multiprocessors),
                                                       1U, largest_tile / block_size_)
                                          : 1;
  // Every other launch starts where the last ended, on coordinates that are still in the cache.
  Launch next{
      &scene, &pass, {range.begin, range.end, block_size_ * per_thread, std::exchange(backwards_, !backwards_)}};
  with_variant(range.kernel, pass.method, [&](auto variant) {
    using V = decltype(variant);
    next.parameters.func = reinterpret_cast<void*>(kernel_for<V>(pass));
    next.parameters.sharedMemBytes = uses_shared<V> ? V::scratch_size(kept_cells) * sizeof(float) * block_size_ : 0;
  });
  next.parameters.gridDim = std::max(1U, blocks_for(count, next.span.tile));
  next.parameters.blockDim = block_size_;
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
  Index nodes = 0;
  for (const Launch& each : launches) nodes += each.span.end - each.span.begin;
  if (nodes <= graph_limit && times > 1) return replay_as_graph(times, launches);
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
