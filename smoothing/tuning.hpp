// How the work is carried out, as opposed to what is asked for.
#pragma once

#include <string_view>

namespace planish::detail {

struct Seams;

struct Tuning {
  int block_size = 0;                  ///< threads in a CUDA block of the sweep; 0 for the default
  std::string_view instruction_set{};  ///< empty for the widest
  int color_splits = 1;                ///< cuts each colour into this many; the only member that changes a result
  const Seams* seams = nullptr;        ///< if the mesh is one rank's piece
};

}  // namespace planish::detail
