// The two quality measures: the mean ratio, and that of Vasilevskii and Lipnikov for a metric.
//
// Each takes the cross product of two edges and squared edge lengths, so that the reports, the node move and its
// derivatives share one formula.
#pragma once

#include "mesh/series.hpp"
#include "planish/mesh.hpp"

namespace planish::detail {

inline constexpr double root3 = 1.7320508075688772;

/// A quality whose division has not been done yet, since the node move wants 1 / q.
template <class T>
struct Ratio {
  T top, bottom;
};

/// The mean ratio of a triangle, or of a quad's corner: factor * cross / lengths2.
template <class T>
struct MeanRatio {
  double factor;  ///< makes it 1 for an equilateral triangle or a square corner
  T cross;        ///< of two edges
  T lengths2;     ///< the sum of the squared edge lengths

  [[nodiscard]] PLANISH_INLINE Ratio<T> ratio() const { return {scaled(cross, factor), lengths2}; }
  /// The same times a weight.
  [[nodiscard]] PLANISH_INLINE Ratio<T> ratio(const T& weight) const {
    return {scaled(weight, factor) * cross, lengths2};
  }
  /// 1 / q is `lengths2` times this.
  [[nodiscard]] PLANISH_INLINE T inverse_weight(const T& inverse_cross) const { return T(1 / factor) * inverse_cross; }
};

inline constexpr double triangle_factor = 2 * root3;

template <class T>
PLANISH_INLINE MeanRatio<T> triangle_mean_ratio(const T& cross, const T& a2, const T& b2, const T& c2) {
  return {triangle_factor, cross, a2 + b2 + c2};
}

template <class T>
PLANISH_INLINE MeanRatio<T> corner_mean_ratio(const T& cross, const T& a2, const T& b2) {
  return {2, cross, a2 + b2};
}

/// The cosine and the sine of a regular polygon's angle, by its number of sides.
struct RegularCorners {
  double cosine[max_sides + 1], sine[max_sides + 1];
};

constexpr RegularCorners find_regular_corners() {
  RegularCorners corners{{0, 0, 0, 0.5, 0}, {0, 0, 0, root3 / 2, 1}};
  for (int sides = 5; sides <= max_sides; ++sides) {
    corners.cosine[sides] = -sine_of_degrees(90 - 360.0 / sides);
    corners.sine[sides] = sine_of_degrees(360.0 / sides);
  }
  return corners;
}

// Not a static member of the function below, which nvcc would leave zero on the GPU.
#ifdef __CUDACC__
static __device__ const RegularCorners regular_corners_on_gpu = find_regular_corners();
#endif
inline constexpr RegularCorners regular_corners = find_regular_corners();

PLANISH_INLINE Point regular_corner(int sides) {
#ifdef __CUDA_ARCH__
  return {regular_corners_on_gpu.cosine[sides], regular_corners_on_gpu.sine[sides]};
#else
  return {regular_corners.cosine[sides], regular_corners.sine[sides]};
#endif
}

/// Of the map from that corner to one with the edges a and b. It is either of the above for three and four sides.
template <class T>
PLANISH_INLINE MeanRatio<T> polygon_mean_ratio(const Point& regular, const Vec2<T>& a, const Vec2<T>& b) {
  return {2 * regular.y, cross(a, b), dot(a, a) + dot(b, b) - scaled(dot(a, b), 2 * regular.x)};
}

/// F, which is 1 when the mean edge length in the metric is 1.
template <class T>
PLANISH_INLINE T size_factor(const T& mean_length) {
  const T f = lesser(mean_length, inverse(mean_length));
  const T g = f * (T(2.0) - f);
  return g * g * g;
}

template <class T>
PLANISH_INLINE Ratio<T> triangle_in_metric(const T& cross, const T (&lengths2)[3], const T& determinant) {
  const T mean = scaled(root(lengths2[0]) + root(lengths2[1]) + root(lengths2[2]), 1.0 / 3);
  return {cross * root(determinant) * size_factor(mean), scaled(mean * mean, 3 / triangle_factor)};
}

/// Corner k lies between edges k - 1 and k.
template <class T>
PLANISH_INLINE void quad_in_metric(const T (&crosses)[4], const T (&lengths2)[4], const T& determinant,
                                   Ratio<T> (&corners)[4]) {
  const T mean = scaled(root(lengths2[0]) + root(lengths2[1]) + root(lengths2[2]) + root(lengths2[3]), 0.25);
  const T weight = root(determinant) * size_factor(mean);
  PLANISH_UNROLL
  for (int k = 0; k < 4; ++k)
    corners[k] = corner_mean_ratio(crosses[k], lengths2[(k + 3) % 4], lengths2[k]).ratio(weight);
}

/// A cell's edges, anticlockwise if it is valid. A triangle repeats its last edge as the fourth.
struct Outline {
  Point edge[4];
  int size;

  /// The edge that ends at corner k.
  [[nodiscard]] PLANISH_INLINE const Point& before(int k) const { return edge[(k + 3) % 4]; }
  [[nodiscard]] PLANISH_INLINE double longest2() const {
    return greater(greater(dot(edge[0], edge[0]), dot(edge[1], edge[1])),
                   greater(dot(edge[2], edge[2]), dot(edge[3], edge[3])));
  }

  [[nodiscard]] PLANISH_INLINE double area() const {
    return size == 3 ? cross(edge[0], edge[1]) / 2 : (cross(edge[0], edge[1]) + cross(edge[2], edge[3])) / 2;
  }
};

/// A cell that has shrunk to a point is flat.
PLANISH_INLINE double value(const Ratio<double>& q) { return q.bottom > 0 ? q.top / q.bottom : 0.0; }

PLANISH_INLINE double quality_of(const Outline& cell) {
  const Point* e = cell.edge;
  if (cell.size == 3) {
    return value(triangle_mean_ratio(cross(e[0], e[1]), dot(e[0], e[0]), dot(e[1], e[1]), dot(e[2], e[2])).ratio());
  }
  double least = infinity;
  PLANISH_UNROLL
  for (int k = 0; k < 4; ++k) {
    const Point& in = cell.before(k);
    least = lesser(least, value(corner_mean_ratio(cross(in, e[k]), dot(in, in), dot(e[k], e[k])).ratio()));
  }
  return least;
}

PLANISH_INLINE double quality_of(const Outline& cell, const Tensor& m) {
  const Point* e = cell.edge;
  if (cell.size == 3) {
    const double lengths2[3] = {length2(m, e[0]), length2(m, e[1]), length2(m, e[2])};
    return value(triangle_in_metric(cross(e[0], e[1]), lengths2, determinant(m)));
  }
  const double crosses[4] = {cross(e[3], e[0]), cross(e[0], e[1]), cross(e[1], e[2]), cross(e[2], e[3])};
  const double lengths2[4] = {length2(m, e[0]), length2(m, e[1]), length2(m, e[2]), length2(m, e[3])};
  Ratio<double> q[4];
  quad_in_metric(crosses, lengths2, determinant(m), q);
  return lesser(lesser(value(q[0]), value(q[1])), lesser(value(q[2]), value(q[3])));
}

}  // namespace planish::detail
