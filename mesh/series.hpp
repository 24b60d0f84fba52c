// Elementary functions as series of our own, since no two maths libraries round alike.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

inline constexpr double radians_per_degree = 3.141592653589793 / 180;
inline constexpr double log_of_two = 0.6931471805599453;

/// For angles within a quarter turn of zero.
constexpr PLANISH_INLINE double sine_of_degrees(double degrees) {
  const double x = degrees * radians_per_degree;
  double sum = 1;
  for (int k = 23; k > 1; k -= 2) sum = 1 - sum * x * x / (k * (k - 1));
  return x * sum;
}

/// For angles within half a turn of zero.
PLANISH_INLINE double cosine_of_degrees(double degrees) { return sine_of_degrees(90 - magnitude(degrees)); }

/// The angle of a vector from the x axis, from -180 to 180 degrees.
PLANISH_INLINE double degrees_of(const Point& v) {
  const double small = lesser(magnitude(v.x), magnitude(v.y)), large = greater(magnitude(v.x), magnitude(v.y));
  double t = large > 0 ? small / large : 0;
  for (int halvings = 0; halvings < 2; ++halvings) t /= 1 + root(1 + t * t);
  double sum = 0;
  for (int k = 23; k > 0; k -= 2) sum = 1.0 / k - sum * t * t;
  const double octant = 4 * t * sum / radians_per_degree;
  const double quadrant = magnitude(v.y) > magnitude(v.x) ? 90 - octant : octant;
  const double half = v.x < 0 ? 180 - quadrant : quadrant;
  return v.y < 0 ? -half : half;
}

/// For a positive x, to about 12 digits.
PLANISH_INLINE double cube_root(double x) {
  double guess = double_from(bits_of(x) / 3 + bits_of(1.0) / 3 * 2);  // a third of the exponent
  for (int k = 0; k < 4; ++k) guess = (2 * guess + x / (guess * guess)) * (1.0 / 3);
  return guess;
}

/// For a finite x of 1 or more.
PLANISH_INLINE double logarithm(double x) {
  int twos = 0;
  for (; x > 1.5; ++twos) x /= 2;
  const double z = (x - 1) / (x + 1);
  double sum = 0;
  for (int k = 25; k > 0; k -= 2) sum = sum * z * z + 1.0 / k;
  return twos * log_of_two + 2 * z * sum;
}

/// The reverse.
PLANISH_INLINE double exponential(double x) {
  double twos = 1;
  for (; x > log_of_two && finite(twos); twos *= 2) x -= log_of_two;
  double sum = 1;
  for (int k = 18; k > 0; --k) sum = 1 + sum * x / k;
  return twos * sum;
}

}  // namespace planish::detail
