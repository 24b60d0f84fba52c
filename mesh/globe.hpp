// Longitudes and latitudes, and the two ways in which we work on them: on the sphere, and on Mercator's projection.
// In both, a unit of length is a degree of the equator.
#pragma once

#include "mesh/mercator.hpp"
#include "mesh/space.hpp"

namespace planish::detail {

inline constexpr int full_turn = 360;
inline constexpr int half_turn = 180;
/// The Earth's mean radius is 6,371,008.8 m.
inline constexpr double metres_per_degree = 6371008.8 * radians_per_degree;
inline constexpr double sphere_radius = 1 / radians_per_degree;

/// The same meridian, in the turn that starts at `west`.
PLANISH_INLINE double longitude_from(double west, double longitude) {
  const double turns = ::floor((longitude - west) / full_turn);
  return turns != 0 ? longitude - full_turn * turns : longitude;
}

PLANISH_OUTLINED Vector3 on_sphere(double longitude, double latitude) {
  const double east = longitude_from(-half_turn, longitude);
  const double across = sphere_radius * cosine_of_degrees(latitude);
  const double sine = sine_of_degrees(magnitude(east) > 90 ? (east < 0 ? -half_turn : half_turn) - east : east);
  return {across * cosine_of_degrees(east), across * sine, sphere_radius * sine_of_degrees(latitude)};
}

/// How a caller writes its degrees.
struct Globe {
  double west = -half_turn;  ///< where its range of longitudes starts
  /// For a projected mesh across the end of that range: a meridian further east that no edge crosses. Working
  /// longitudes start there, so they are never nearer to 0 than the caller's, and a float that holds one holds both.
  double cut = infinity;
  bool floats = false;

  [[nodiscard]] PLANISH_INLINE double unwrapped(double x) const { return finite(cut) ? longitude_from(cut, x) : x; }
  [[nodiscard]] PLANISH_INLINE double wrapped(double x) const { return finite(cut) ? longitude_from(west, x) : x; }

  /// Of a point over the sphere.
  [[nodiscard]] PLANISH_OUTLINED Point degrees_at(const Vector3& p) const {
    const Point level{p.x, p.y};
    const Point degrees{longitude_from(west, degrees_of(level)), degrees_of(Point{length(level), p.z})};
    return floats ? nearest_floats(degrees) : degrees;
  }

  /// The nearest place that the caller can hold: on the sphere, and on the projection.
  [[nodiscard]] PLANISH_INLINE Vector3 held(const Vector3& p) const {
    if (!floats) return sphere_radius * unit(p);
    const Point degrees = degrees_at(p);
    return on_sphere(degrees.x, degrees.y);
  }
  [[nodiscard]] PLANISH_OUTLINED Point held(const Point& p) const {
    return {p.x, mercator(nearest_float(latitude_of(p.y, 0)))};
  }
};

}  // namespace planish::detail
