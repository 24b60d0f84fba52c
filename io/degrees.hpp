// Longitudes and latitudes of the values that go with a mesh.
#pragma once

#include <cmath>

#include "mesh/globe.hpp"

namespace planish::io {

using detail::full_turn;
using detail::half_turn;
using detail::Point;
using detail::Vector3;

/// From the centre of the globe. Unlike longitudes, such vectors can be blended across the date line and the poles.
inline Vector3 direction_to(Point degrees) { return unit(detail::on_sphere(degrees.x, degrees.y)); }

/// The reverse, for a direction of any length.
inline Point degrees_at(const Vector3& direction) { return detail::Globe{}.degrees_at(direction); }

/// The same meridian, within half a turn of another. Both ends of that range stay as they are.
inline double longitude_near(double longitude, double other) {
  return std::abs(longitude - other) <= half_turn ? longitude : detail::longitude_from(other - half_turn, longitude);
}

}  // namespace planish::io
