// A function of second order on a triangle or a quad: the cell's own map, a field, or a shape function.
//
// (u, v) runs from the first corner along the first side, and back along the last.
#pragma once

#include "mesh/corners.hpp"

namespace planish::detail {

/// The values at the corners, and the bows: what each other node has beyond the value that the nodes before it give.
template <class T>
struct Coefficients {
  T corner[4]{};
  T bow[4]{};  ///< of the middle of side k
  T centre{};
};

template <class T>
class Quadratic {
 public:
  PLANISH_INLINE Quadratic(int sides, const Coefficients<T>& given) {
    const T* p = given.corner;
    const T b[4] = {4.0 * given.bow[0], 4.0 * given.bow[1], 4.0 * given.bow[2], 4.0 * given.bow[3]};
    const T back = sides == 3 ? b[2] : b[3];
    c_[0][0] = p[0];
    c_[1][0] = (p[1] - p[0]) + b[0];
    c_[0][1] = (p[sides - 1] - p[0]) + back;
    c_[2][0] = -1.0 * b[0];
    c_[0][2] = -1.0 * back;
    if (sides == 3) {
      c_[1][1] = b[1] - b[0] - b[2];
      return;
    }
    c_[2][2] = 16.0 * given.centre;
    c_[1][1] = ((p[2] - p[3]) - (p[1] - p[0])) + (b[2] - b[0]) + (b[1] - b[3]) + c_[2][2];
    c_[2][1] = (b[0] - b[2]) - c_[2][2];
    c_[1][2] = (b[3] - b[1]) - c_[2][2];
  }

  [[nodiscard]] PLANISH_INLINE T at(const Point& p) const {
    return row(0, p.y) + p.x * (row(1, p.y) + p.x * row(2, p.y));
  }
  [[nodiscard]] PLANISH_INLINE T along_u(const Point& p) const { return row(1, p.y) + (2 * p.x) * row(2, p.y); }
  [[nodiscard]] PLANISH_INLINE T along_v(const Point& p) const {
    return row_slope(0, p.y) + p.x * (row_slope(1, p.y) + p.x * row_slope(2, p.y));
  }

  /// The derivatives in the directions of the two edges at a corner: the first, or any of a quad.
  [[nodiscard]] PLANISH_INLINE EdgePair<T> edges(const Point& p, int place, bool reversed) const {
    const T u = (place == 1 || place == 2 ? -1.0 : 1.0) * along_u(p);
    const T v = (place >= 2 ? -1.0 : 1.0) * along_v(p);
    return (place % 2 == 1) != reversed ? EdgePair<T>{v, u} : EdgePair<T>{u, v};
  }

 private:
  [[nodiscard]] PLANISH_INLINE T row(int i, double v) const { return c_[i][0] + v * (c_[i][1] + v * c_[i][2]); }
  [[nodiscard]] PLANISH_INLINE T row_slope(int i, double v) const { return c_[i][1] + (2 * v) * c_[i][2]; }

  T c_[3][3]{};  ///< of u^i v^j
};

inline constexpr int centre_place = 8;

/// From the values at a cell's nodes: its corners from place 0, its middles from place 4, and its centre.
template <class T>
PLANISH_INLINE Coefficients<T> from_values(int sides, bool has_centre, const T (&value)[centre_place + 1]) {
  Coefficients<T> found;
  for (int k = 0; k < sides; ++k) {
    found.corner[k] = value[k];
    found.bow[k] = 0.5 * ((value[4 + k] - value[k]) + (value[4 + k] - value[k + 1 < sides ? k + 1 : 0]));
  }
  if (has_centre) found.centre = value[centre_place] - Quadratic<T>(sides, found).at({0.5, 0.5});
  return found;
}

/// Calls visit(point, place) on a lattice with so many steps to a side. In a quad, `place` is the nearest corner's.
template <class Visit>
PLANISH_INLINE void for_each_sample(int sides, int steps, Visit visit) {
  const double step = 1.0 / steps;
  PLANISH_NO_UNROLL
  for (int j = 0; j <= steps; ++j) {
    const int last = sides == 3 ? steps - j : steps;
    PLANISH_NO_UNROLL
    for (int i = 0; i <= last; ++i) {
      const int place = sides == 3 ? 0 : 2 * j > steps ? (2 * i > steps ? 2 : 3) : (2 * i > steps ? 1 : 0);
      visit(Point{i * step, j * step}, place);
    }
  }
}

/// The unit square onto the cell: a triangle is a square whose last side has closed.
PLANISH_INLINE Point from_square(int sides, const Point& p) { return {sides == 3 ? p.x * (1 - p.y) : p.x, p.y}; }

}  // namespace planish::detail
