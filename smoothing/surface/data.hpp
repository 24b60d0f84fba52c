// What the moves know of a curved input surface, besides its cells.
#pragma once

namespace planish::detail {

/// Numbered as the input's nodes. All null in a plane.
struct SurfaceData {
  const float* sizes =
      nullptr;  ///< the lesser of the mean edge length at the node, and that of the mesh; less at a ridge
  /// No cell that has a node in this one's fan, and is no wider than this, can be too far from the input.
  const float* safe_widths = nullptr;
  double allowed = 0;  ///< the distance that a move may leave, in sizes
};

}  // namespace planish::detail
