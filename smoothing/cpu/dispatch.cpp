#include "smoothing/cpu/sweep.hpp"

namespace planish::detail {

RangeMover move_range_avx512, move_range_avx2, move_range_neon, move_range_scalar_fma, move_range_scalar;

const std::vector<InstructionSet>& instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found;
#if defined(PLANISH_HAVE_avx2)
    // The features that smoothing/CMakeLists.txt compiles each variant for.
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    if (avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
      found.push_back({"AVX-512", move_range_avx512});
    }
    if (avx2) found.push_back({"AVX2", move_range_avx2});
    if (avx2) found.push_back({"scalar with FMA", move_range_scalar_fma});
#elif defined(PLANISH_HAVE_neon)
    found.push_back({"NEON", move_range_neon});
#endif
    found.push_back({"scalar", move_range_scalar});
    return found;
  }();
  return sets;
}

}  // namespace planish::detail
