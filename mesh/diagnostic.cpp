#include "planish/diagnostic.hpp"

namespace planish {

std::string_view name(Code code) {
  // clang-format off
  switch (code) {
    case Code::other: return "other";
    case Code::not_flat: return "not_flat";
    case Code::not_degrees: return "not_degrees";
    case Code::date_line: return "date_line";
    case Code::metric_with_lonlat: return "metric_with_lonlat";
    case Code::metric_missing: return "metric_missing";
    case Code::maybe_truncated: return "maybe_truncated";
    case Code::looks_like_degrees: return "looks_like_degrees";
    case Code::not_resampled: return "not_resampled";
    case Code::cells_converted: return "cells_converted";
    case Code::option_ignored: return "option_ignored";
    case Code::gpu_unavailable: return "gpu_unavailable";
    case Code::metric_mismatch: return "metric_mismatch";
    case Code::tangled_input: return "tangled_input";
    case Code::stretching_kept: return "stretching_kept";
    case Code::move_limited: return "move_limited";
    case Code::left_unchanged: return "left_unchanged";
    case Code::needs_vtk: return "needs_vtk";
    case Code::layer_lost: return "layer_lost";
    case Code::metric_fitted: return "metric_fitted";
    case Code::unmerged_points: return "unmerged_points";
    case Code::companion_file: return "companion_file";
    case Code::still_tangled: return "still_tangled";
    case Code::regions_ignored: return "regions_ignored";
    case Code::periodic_pinned: return "periodic_pinned";
    case Code::data_dropped: return "data_dropped";
    case Code::foreign_format: return "foreign_format";
    case Code::nothing_to_adapt: return "nothing_to_adapt";
    case Code::field_has_gaps: return "field_has_gaps";
    case Code::flips_blocked: return "flips_blocked";
    case Code::companion_cells: return "companion_cells";
    case Code::cells_left_out: return "cells_left_out";
    case Code::mostly_features: return "mostly_features";
    case Code::orthogonality_lost: return "orthogonality_lost";
    case Code::companion_mismatch: return "companion_mismatch";
    case Code::ids_disagree: return "ids_disagree";
    case Code::cancelled: return "cancelled";
    case Code::ghosts_unowned: return "ghosts_unowned";
  }
  // clang-format on
  return "unknown";
}

}  // namespace planish
