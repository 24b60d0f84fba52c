#include "planish/diagnostic.hpp"

#include <array>
#include <cstddef>

namespace planish {

std::string_view name(Code code) {
  // In the order of the enumerators.
  constexpr std::array words{
      "other",          "not_flat",        "not_degrees",        "date_line",     "metric_with_lonlat",
      "metric_missing", "maybe_truncated", "looks_like_degrees", "not_resampled", "cells_converted",
      "option_ignored", "gpu_unavailable", "metric_mismatch",    "tangled_input", "stretching_kept",
      "move_limited",   "left_unchanged",  "needs_vtk"};
  const auto index = static_cast<std::size_t>(code);
  return index < words.size() ? words[index] : "unknown";
}

}  // namespace planish
