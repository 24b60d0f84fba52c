// How the work is carried out, as opposed to what is asked for.
#pragma once

#include <functional>
#include <string_view>

#include "smoothing/move/kernels.hpp"

namespace planish::detail {

/// Called when the nodes of one colour have been set moving, and before any of the next is. On a GPU, work that it
/// queues runs between the two.
using HaloExchange = std::function<void(const NodeRange& moved)>;

struct Tuning {
  int block_size = 0;                  ///< threads in a CUDA block of the sweep; 0 for the default
  std::string_view instruction_set{};  ///< empty for the widest
  int color_splits = 1;                ///< cuts each colour into this many; the only member that changes a result
  HaloExchange exchange{};
};

}  // namespace planish::detail
