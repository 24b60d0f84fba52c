// A number with its gradient in the plane, for differentiating a formula without writing it again.
#pragma once

#include "smoothing/move/lanes.hpp"

namespace planish::detail {

template <class R>
struct Dual {
  R value;
  Vec2<R> slope;

  Dual() = default;
  PLANISH_INLINE Dual(const R& number, const Vec2<R>& gradient) : value(number), slope(gradient) {}
  explicit PLANISH_INLINE Dual(double constant) : value(R(constant)), slope{R(0.0), R(0.0)} {}

  friend PLANISH_INLINE R value_of(const Dual& a) { return a.value; }
  friend PLANISH_INLINE Dual operator-(const Dual& a) { return {-a.value, {-a.slope.x, -a.slope.y}}; }
  friend PLANISH_INLINE Dual operator+(const Dual& a, const Dual& b) { return {a.value + b.value, a.slope + b.slope}; }
  friend PLANISH_INLINE Dual operator-(const Dual& a, const Dual& b) { return {a.value - b.value, a.slope - b.slope}; }
  friend PLANISH_INLINE Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, mad(b.value, a.slope, a.value * b.slope)};
  }
  friend PLANISH_INLINE Dual root(const Dual& a) {
    const R r = root(a.value);
    return {r, (R(0.5) * inverse(r)) * a.slope};
  }
  friend PLANISH_INLINE Dual inverse(const Dual& a) {
    const R r = inverse(a.value);
    return {r, -(r * r) * a.slope};
  }
  friend PLANISH_INLINE Dual scaled(const Dual& a, double s) { return {a.value * R(s), R(s) * a.slope}; }
  friend PLANISH_INLINE Dual lesser(const Dual& a, const Dual& b) {
    const MaskOf<R> first = a.value < b.value;
    return {pick(first, a.value, b.value), pick_vec<R>(first, a.slope, b.slope)};
  }
};

/// A number of the moving node's position: with its gradient, or without.
template <class R, bool Slopes>
using Sloped = std::conditional_t<Slopes, Dual<R>, R>;

}  // namespace planish::detail
