// What the moves know of a curved input surface, besides its cells.
#pragma once

#include "mesh/globe.hpp"

namespace planish::detail {

/// Of the input round one of its nodes.
struct alignas(16) Flatness {
  /// The slope against the normal is at most this, as far as `safe_width` reaches.
  static constexpr double greatest_slope = 0.09;

  float x, y, z;  ///< the unit normal
  /// No cell that has a node in this one's fan, and is no wider than this, can be too far from the input.
  float safe_width;

  [[nodiscard]] PLANISH_INLINE Vector3 normal() const { return {x, y, z}; }
};

/// Numbered as the input's nodes. All null in a plane.
struct SurfaceData {
  const float* sizes =
      nullptr;  ///< the lesser of the mean edge length at the node, and that of the mesh; less at a ridge
  const Flatness* flatness = nullptr;
  std::uint8_t* has_slack = nullptr;  ///< set if one of the node's cells may have some
  double allowed = 0;                 ///< the distance that a move may leave, in sizes
  Globe globe{};
};

}  // namespace planish::detail
