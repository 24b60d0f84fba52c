// The one helper through which every CUDA call and launch is checked.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "planish/error.hpp"

namespace planish::detail {

/// `what` names the call or the kernel.
inline void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clears the error, unless it is one that ruins the context
  if (status == cudaErrorMemoryAllocation) throw DeviceError(std::string("the GPU ran out of memory in: ") + what);
  std::string message = std::string("the GPU failed in: ") + what + ": " + cudaGetErrorString(status);
  if (status == cudaErrorNoKernelImageForDevice) message += " (rebuild on this machine, or with -DPLANISH_PORTABLE=ON)";
  throw DeviceError(message);
}

inline void check_launch(const char* kernel) { check(cudaGetLastError(), kernel); }

inline unsigned blocks_for(std::size_t count, unsigned per_block) {
  return static_cast<unsigned>((count + per_block - 1) / per_block);
}

}  // namespace planish::detail
