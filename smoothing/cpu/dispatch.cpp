#include "smoothing/cpu/sweep.hpp"

namespace planish::detail {

RangeMover move_range_avx512, move_range_avx2, move_range_neon, move_range_scalar_fma, move_range_scalar;

const std::vector<InstructionSet>& instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found;
// Each asks for the features that smoothing/CMakeLists.txt compiles it for.
#ifdef PLANISH_HAVE_avx512
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
      found.push_back({"AVX-512", move_range_avx512});
    }
#endif
#ifdef PLANISH_HAVE_avx2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
      found.push_back({"AVX2", move_range_avx2});
    }
#endif
#ifdef PLANISH_HAVE_neon
    found.push_back({"NEON", move_range_neon});
#endif
#ifdef PLANISH_HAVE_scalar_fma
    if (__builtin_cpu_supports("fma")) found.push_back({"scalar with FMA", move_range_scalar_fma});
#endif
    found.push_back({"scalar", move_range_scalar});
    return found;
  }();
  return sets;
}

}  // namespace planish::detail
