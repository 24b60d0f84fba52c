// A frame of a node's own.
//
// Coordinates stay double. Only differences from the node, scaled to be near 1, become the move's number type, so
// position and units cost no precision.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

/// An upper triangular map from working coordinates to the node's. With a metric, it makes the node's own tensor the
/// identity.
template <class T, bool Sheared>
struct Frame {
  T xx, xy, yy;
  T inverse_xx, inverse_xy, inverse_yy;

  /// Scales by a power of two, which rounds nothing.
  static PLANISH_INLINE Frame of_size(const T& size) {
    const T unit = power_below(size);
    return {inverse_of_power(unit), {}, {}, unit, {}, {}};
  }
  static PLANISH_INLINE Frame of_metric(const Sym2<T>& m) {
    const T xx = root(m.xx);
    const T inverse_xx = inverse(xx);
    const T yy = root(determinant(m)) * inverse_xx;
    const T inverse_yy = inverse(yy);
    const T xy = m.xy * inverse_xx;
    return {xx, xy, yy, inverse_xx, -xy * inverse_xx * inverse_yy, inverse_yy};
  }

  [[nodiscard]] PLANISH_INLINE Vec2<T> inward(const Vec2<T>& v) const {
    if constexpr (Sheared) return {xx * v.x + xy * v.y, yy * v.y};
    return xx * v;
  }
  [[nodiscard]] PLANISH_INLINE Vec2<T> outward(const Vec2<T>& v) const {
    if constexpr (Sheared) return {inverse_xx * v.x + inverse_xy * v.y, inverse_yy * v.y};
    return inverse_xx * v;
  }
  [[nodiscard]] PLANISH_INLINE Sym2<T> inward(const Sym2<T>& m) const {
    const Vec2<T> second = m * Vec2<T>{inverse_xy, inverse_yy};
    return {inverse_xx * inverse_xx * m.xx, inverse_xx * second.x, inverse_xy * second.x + inverse_yy * second.y};
  }
};

}  // namespace planish::detail
