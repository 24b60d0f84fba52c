// Cell quality against each cell's own target.
#pragma once

#include "mesh/statistics.hpp"
#include "smoothing/targets/target.hpp"

namespace planish::detail {

/// The reported measure, but that a cell with a target of its own is seen from that target.
struct TargetQuality {
  CellQuality reported;
  const CellTarget* targets = nullptr;

  PLANISH_INLINE double operator()(Index cell) const {
    if (targets == nullptr) return reported(cell);
    return mean_ratio_in(reported.cells.outline(cell, reported.points), targets[cell].shape);
  }
  /// Whether the cell is kept as stretched.
  [[nodiscard]] PLANISH_INLINE bool is_kept(Index cell) const {
    return targets != nullptr && trace(targets[cell].shape) > 2;
  }
};

}  // namespace planish::detail
