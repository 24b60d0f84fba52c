// Mercator's projection, which keeps angles: a small cell has the same shape on it as on the sphere.
#pragma once

#include "mesh/series.hpp"

namespace planish::detail {

PLANISH_INLINE bool is_latitude(double y) { return magnitude(y) <= 90; }
PLANISH_INLINE bool has_projection(double latitude) { return magnitude(latitude) < 90; }

/// The projection's ordinate, in degrees at the equator.
PLANISH_INLINE double mercator(double latitude) {
  const double secant_plus_tangent = (1 + sine_of_degrees(magnitude(latitude))) / cosine_of_degrees(latitude);
  return (latitude < 0 ? -1 : 1) * logarithm(secant_plus_tangent) / radians_per_degree;
}

/// The reverse, by Newton's method from a latitude, best one close by.
PLANISH_INLINE double latitude_of(double ordinate, double latitude) {
  for (int step = 0; step < 40; ++step) {
    const double change = (ordinate - mercator(latitude)) * cosine_of_degrees(latitude);
    const double halfway_to_pole = (90 - (change < 0 ? -latitude : latitude)) / 2;
    latitude += greater(-halfway_to_pole, lesser(change, halfway_to_pole));
    if (magnitude(change) < 1e-11) break;  // what is left is the square of this
  }
  return latitude;
}

}  // namespace planish::detail
