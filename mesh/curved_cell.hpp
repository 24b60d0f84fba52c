// The quality of a cell of second order, and the proof that it is valid.
//
// The determinant of its Jacobian is a polynomial, which lies between the least and the greatest of its Bezier
// coefficients. Where those do not decide its sign, the cell is cut in four (Johnen, Remacle and Geuzaine, 2013).
#pragma once

#include "mesh/quadratic.hpp"

namespace planish::detail {

struct CurvedCell {
  /// Of the lattice on which q is the least. It holds the corners, the middles, and the thirds and quarters of a side.
  static constexpr int measuring_steps = 12;
  /// Of one that is smooth enough to steer a move by.
  static constexpr int steering_steps = 4;
  /// Each cut brings the bounds four times nearer. A cell that is not proven after so many is as good as flat.
  static constexpr int most_cuts = 8;

  Quadratic<Point> map;
  int sides;
  bool reversed;

  [[nodiscard]] PLANISH_INLINE EdgePair<Point> edges(const Point& p, int place = 0) const {
    return map.edges(p, place, reversed);
  }

  /// Of a steering sample, so that they add up to a straight cell's corners: one for a triangle, and four for a quad.
  [[nodiscard]] PLANISH_INLINE double sample_weight() const {
    constexpr int row = steering_steps + 1;
    return sides == 3 ? 2.0 / (row * (row + 1)) : 4.0 / (row * row);
  }

  [[nodiscard]] PLANISH_INLINE double determinant_at(const Point& p) const {
    const EdgePair<Point> e = edges(p);
    return cross(e.next, e.previous);
  }

  /// At most 0 unless the cell is valid throughout.
  [[nodiscard]] PLANISH_OUTLINED double quality() const {
    const Point regular = regular_corner(sides);
    Ratio<double> least{2, 1};
    for_each_sample(sides, measuring_steps, [&](const Point& p, int /*place*/) {
      const EdgePair<Point> e = edges(p);
      const Ratio<double> q = polygon_mean_ratio(regular, e.next, e.previous).ratio();
      if (q.top * least.bottom < least.top * q.bottom) least = q;
    });
    const double q = least.top > 1.5 * least.bottom ? 0 : value(least);  // a cell that is a point lowers nothing
    return q > 0 && !is_valid() ? 0 : without_last_bits(q);
  }

  [[nodiscard]] PLANISH_INLINE bool is_valid() const {
    // The squares are visited depth first. The bits of a square's column and row are the way to it.
    for (int cuts = 0, column = 0, row = 0;;) {
      const Bounds bounds = bounds_on(1.0 / (1 << cuts), column, row);
      if (!(bounds.reached > 0) || (!(bounds.below > 0) && cuts == most_cuts)) return false;
      if (!(bounds.below > 0)) {
        ++cuts, column *= 2, row *= 2;
        continue;
      }
      while (cuts > 0 && column % 2 == 1 && row % 2 == 1) --cuts, column /= 2, row /= 2;
      if (cuts == 0) return true;
      row += column % 2;
      column ^= 1;
    }
  }

 private:
  /// The polynomial's rounding depends on all nodes. A worst corner whose own have not moved must measure the same.
  static PLANISH_INLINE double without_last_bits(double q) {
    constexpr std::uint64_t dropped = 1U << 18U;
    return double_from((bits_of(q) + dropped / 2) & ~(dropped - 1));
  }

  /// On the least determinant.
  struct Bounds {
    double below = infinity, reached = infinity;
  };

  /// From a cubic's values at its thirds to its Bezier coefficients.
  static PLANISH_INLINE void to_bezier(double start, double& first, double& second, double end) {
    const double one = first, two = second;
    first = (18 * one - 9 * two - 5 * start + 2 * end) * (1.0 / 6);
    second = (18 * two - 9 * one - 5 * end + 2 * start) * (1.0 / 6);
  }

  /// The determinant is of degree three at most along either side of a square.
  [[nodiscard]] PLANISH_INLINE Bounds bounds_on(double size, int column, int row) const {
    Bounds found;
    double d[4][4];
    for (int j = 0; j < 4; ++j) {
      for (int i = 0; i < 4; ++i) {
        d[j][i] = determinant_at(from_square(sides, size * Point{column + i * (1.0 / 3), row + j * (1.0 / 3)}));
        found.reached = lesser(found.reached, d[j][i]);
      }
      to_bezier(d[j][0], d[j][1], d[j][2], d[j][3]);
    }
    for (int i = 0; i < 4; ++i) {
      to_bezier(d[0][i], d[1][i], d[2][i], d[3][i]);
      for (const auto& line : d) found.below = lesser(found.below, line[i]);
    }
    return found;
  }
};

}  // namespace planish::detail
