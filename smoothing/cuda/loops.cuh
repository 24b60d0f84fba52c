// The kernels behind the GPU executor's loops.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "mesh/portable.hpp"

namespace planish::detail {

inline constexpr unsigned loop_block = 256;
inline constexpr int shared_bins = 1024;

__device__ inline std::size_t thread_index() { return std::size_t{blockIdx.x} * loop_block + threadIdx.x; }

template <class Body>
__global__ void __launch_bounds__(loop_block) for_each_kernel(std::size_t count, Body body) {
  if (thread_index() < count) body(static_cast<Index>(thread_index()));
}

template <class Body>
struct WhereFlagged {
  const std::uint8_t* flags;
  Body body;
  __device__ void operator()(Index i) const {
    if (flags[i] != 0) body(i);
  }
};

/// Each block leaves one partial result, for the host to merge.
template <class T, class Body>
__global__ void __launch_bounds__(loop_block) reduce_kernel(std::size_t count, T partial, Body body, T* partials) {
  for (std::size_t i = thread_index(); i < count; i += gridDim.x * loop_block) body(static_cast<Index>(i), partial);
  using Reduce = cub::BlockReduce<T, loop_block>;
  __shared__ typename Reduce::TempStorage storage;
  const T total = Reduce(storage).Reduce(partial, [](T a, const T& b) {
    a.merge(b);
    return a;
  });
  if (threadIdx.x == 0) partials[blockIdx.x] = total;
}

template <class Body>
__global__ void __launch_bounds__(loop_block) histogram_kernel(std::size_t count, Body body, std::uint32_t* bins) {
  __shared__ std::uint32_t own[shared_bins];
  for (unsigned bin = threadIdx.x; bin < shared_bins; bin += loop_block) own[bin] = 0;
  __syncthreads();
  for (std::size_t i = thread_index(); i < count; i += gridDim.x * loop_block) {
    const int bin = body(static_cast<Index>(i));
    atomicAdd(bin < shared_bins ? own + bin : bins + bin, 1U);
  }
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < shared_bins; bin += loop_block) {
    if (own[bin] != 0) atomicAdd(bins + bin, own[bin]);
  }
}

/// A block's values stay together, which keeps a list of nodes in nearly the order of memory.
template <class Body>
__global__ void __launch_bounds__(loop_block) filter_kernel(std::size_t count, Body body, Index* kept, unsigned* size) {
  __shared__ unsigned found;
  __shared__ unsigned start;
  if (threadIdx.x == 0) found = 0;
  __syncthreads();
  const Index value = thread_index() < count ? body(static_cast<Index>(thread_index())) : none;
  const unsigned place = value != none ? atomicAdd(&found, 1U) : 0;
  __syncthreads();
  if (threadIdx.x == 0 && found > 0) start = atomicAdd(size, found);
  __syncthreads();
  if (value != none) kept[start + place] = value;
}

}  // namespace planish::detail
