#include "smoothing/cpu/sweep.hpp"

namespace planish::detail {

RangeMover move_range_avx512, move_range_avx2, move_range_neon, move_range_scalar_fma, move_range_scalar;

const std::vector<InstructionSet>& instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found;
// instruction_sets.cmake defines a test of the processor for each set that it compiles.
#ifdef PLANISH_SUPPORTS_avx512
    if (PLANISH_SUPPORTS_avx512) found.push_back({"AVX-512", move_range_avx512});
#endif
#ifdef PLANISH_SUPPORTS_avx2
    if (PLANISH_SUPPORTS_avx2) found.push_back({"AVX2", move_range_avx2});
#endif
#ifdef PLANISH_SUPPORTS_neon
    if (PLANISH_SUPPORTS_neon) found.push_back({"NEON", move_range_neon});
#endif
#ifdef PLANISH_SUPPORTS_scalar_fma
    if (PLANISH_SUPPORTS_scalar_fma) found.push_back({"scalar with FMA", move_range_scalar_fma});
#endif
    found.push_back({"scalar", move_range_scalar});
    return found;
  }();
  return sets;
}

}  // namespace planish::detail
