// A frame of a node's own.
//
// Coordinates stay double. Only differences from the node, scaled to be near 1, become the move's number type, so
// position and units cost no precision.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

/// An upper triangular map from working coordinates to the node's. With a metric, it makes the node's own tensor the
/// identity.
template <bool Sheared>
struct Frame {
  double xx, xy, yy;
  double inverse_xx, inverse_xy, inverse_yy;

  static PLANISH_INLINE Frame of_size(double size) {
    // The powers of two next to `size` and to its inverse.
    const std::uint64_t exponent = bits_of(size) & 0x7ff0000000000000U;
    const double scale = double_from(0x7fe0000000000000U - exponent);
    return {scale, 0, scale, double_from(exponent), 0, double_from(exponent)};
  }
  static PLANISH_INLINE Frame of_metric(const Tensor& m) {
    const double xx = root(m.xx);
    const double inverse_xx = 1 / xx;
    const double yy = root(determinant(m)) * inverse_xx;
    const double inverse_yy = 1 / yy;
    const double xy = m.xy * inverse_xx;
    return {xx, xy, yy, inverse_xx, -xy * inverse_xx * inverse_yy, inverse_yy};
  }

  [[nodiscard]] PLANISH_INLINE Point inward(const Point& v) const {
    return {Sheared ? xx * v.x + xy * v.y : xx * v.x, (Sheared ? yy : xx) * v.y};
  }
  [[nodiscard]] PLANISH_INLINE Point outward(const Point& v) const {
    return {Sheared ? inverse_xx * v.x + inverse_xy * v.y : inverse_xx * v.x,
            (Sheared ? inverse_yy : inverse_xx) * v.y};
  }
  [[nodiscard]] PLANISH_INLINE Tensor inward(const Tensor& m) const {
    const Point second = m * Point{inverse_xy, inverse_yy};
    return {inverse_xx * inverse_xx * m.xx, inverse_xx * second.x, inverse_xy * second.x + inverse_yy * second.y};
  }
};

}  // namespace planish::detail
