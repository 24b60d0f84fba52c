// Keeps the cells of a curved surface from turning over, or standing up from it.
#pragma once

#include "mesh/corners.hpp"

namespace planish::detail {

/// The cosines of the angles by which a cell may lean from the mean of a node's cells, and turn from its own normal in
/// the input: 30 degrees, which is where edges become features, and 60, which is well short of turning over.
inline constexpr double least_leaning_cosine = root3 / 2;
inline constexpr double least_turning_cosine = 0.5;

/// Not negative if a cell with this normal is within both. `mean` is a unit normal, or zero where cells have no mean.
PLANISH_INLINE double uprightness(const Vector3& normal, const Facing& facing, const Vector3& mean) {
  const Vector3 n = unit(normal);
  const double turning = dot(n, facing.up()) - least_turning_cosine;
  return dot(mean, mean) > 0 ? lesser(turning, dot(n, mean) - least_leaning_cosine) : turning;
}

}  // namespace planish::detail
