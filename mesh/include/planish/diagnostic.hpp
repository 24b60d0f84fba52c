// What a call has to tell besides its result. Programs go by the code; the message is for people, and may change.
#pragma once

#include <string>
#include <string_view>

namespace planish {

enum class Code {
  other,  ///< an error that has no code of its own

  // Of errors.
  not_flat,            ///< the mesh is a curved or tilted surface, where that is not handled
  not_degrees,         ///< a latitude is out of range
  date_line,           ///< the longitudes of a cell jump
  metric_with_lonlat,  ///< these two cannot be combined
  metric_missing,      ///< a metric is to be scaled, but there is none

  // Of reading.
  maybe_truncated,
  looks_like_degrees,
  not_resampled,    ///< the file has values that go stale where nodes move
  cells_converted,  ///< cells are written as another type than they were read as

  // Of smoothing.
  option_ignored,
  gpu_unavailable,  ///< the CPU took over
  metric_mismatch,  ///< the metric asks for far more or far fewer cells than there are
  tangled_input,    ///< where the input covers a point twice, values come from one layer
  stretching_kept,  ///< Target::automatic, or adapting, keeps some cells as stretched
  move_limited,     ///< cells stay inverted, and the limit on moves may be why
  left_unchanged,   ///< the result would have broken a guarantee

  needs_vtk,  ///< an error: this build does not read or write VTK files

  layer_lost,       ///< untangling or smoothing changed the height of a wall layer
  metric_fitted,    ///< the metric was scaled to the cell count
  unmerged_points,  ///< cells that touch do not share their nodes
  companion_file,   ///< a file beside the mesh holds values at its nodes, and goes stale
  still_tangled,    ///< cells stay inverted
  regions_ignored,  ///< a cell array that looks like regions was not taken for them
  periodic_pinned,  ///< two boundaries look periodic, so their nodes stay
  data_dropped,     ///< the file has data that the output will lack
  foreign_format,   ///< an error: the format is known, but is not read

  nothing_to_adapt,  ///< the field has no curvature beyond its noise
  field_has_gaps,    ///< the field to adapt to has missing values

  flips_blocked,    ///< labels or lines keep most edges from being flipped
  companion_cells,  ///< a file beside the mesh describes its cells or edges, and goes stale if they are flipped

  cells_left_out,   ///< some cells are valid as they are, but have no quality; their nodes stay
  mostly_features,  ///< most nodes of a surface lie on sharp edges, as when z is in other units than x and y

  orthogonality_lost,  ///< a mesh for a solver that uses circumcentres has more skewed edges than it had
  companion_mismatch,  ///< a companion's own coordinates seem to be of another version of the mesh

  // Of a mesh that is spread over MPI ranks.
  ids_disagree,    ///< an error: two nodes, or two cells, have one global id
  cancelled,       ///< an error: some rank's progress callback has returned false
  ghosts_unowned,  ///< cells that are marked as ghosts are no rank's own
};

/// The enumerator's own name, as reports give it.
std::string_view name(Code code);

struct Diagnostic {
  Code code = Code::other;
  std::string message;  ///< says what was found, and names no option

  friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

}  // namespace planish
