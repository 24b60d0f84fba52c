// Mercator's projection, which keeps angles: a small cell has the same shape on it as on the sphere.
//
// The sine and the logarithm are series of our own, since no two maths libraries round alike.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

inline constexpr double radians_per_degree = 3.141592653589793 / 180;

/// For angles within a quarter turn of zero.
PLANISH_INLINE double sine_of_degrees(double degrees) {
  const double x = degrees * radians_per_degree;
  double sum = 1;
  for (int k = 23; k > 1; k -= 2) sum = 1 - sum * x * x / (k * (k - 1));
  return x * sum;
}

PLANISH_INLINE double cosine_of_degrees(double degrees) { return sine_of_degrees(90 - magnitude(degrees)); }

/// For x of 1 or more.
PLANISH_INLINE double logarithm(double x) {
  int twos = 0;
  for (; x > 1.5; ++twos) x /= 2;
  const double z = (x - 1) / (x + 1);
  double sum = 0;
  for (int k = 25; k > 0; k -= 2) sum = sum * z * z + 1.0 / k;
  return twos * 0.6931471805599453 + 2 * z * sum;
}

/// The projection's ordinate, in degrees at the equator.
PLANISH_INLINE double mercator(double latitude) {
  const double secant_plus_tangent = (1 + sine_of_degrees(magnitude(latitude))) / cosine_of_degrees(latitude);
  return (latitude < 0 ? -1 : 1) * logarithm(secant_plus_tangent) / radians_per_degree;
}

/// The reverse, by Newton's method from a latitude close by.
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
