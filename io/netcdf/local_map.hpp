// A plane in which to measure a cell or a node's edges, wherever on the globe they are.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "mesh/algebra.hpp"
#include "mesh/series.hpp"

namespace planish::io {

using detail::Point;
using Direction = std::array<double, 3>;

inline constexpr double degrees_per_turn = 360;

/// From the centre of the globe to a longitude and latitude.
inline Direction direction_to(Point degrees) {
  const Point angle = detail::radians_per_degree * degrees;
  return {std::cos(angle.y) * std::cos(angle.x), std::cos(angle.y) * std::sin(angle.x), std::sin(angle.y)};
}

/// The reverse, for a direction of any length.
inline Point degrees_of(const Direction& to) {
  return (1 / detail::radians_per_degree) *
         Point{std::atan2(to[1], to[0]), std::atan2(to[2], std::hypot(to[0], to[1]))};
}

/// The same meridian, within half a turn of another.
inline double longitude_near(double longitude, double other) {
  return longitude - degrees_per_turn * std::round((longitude - other) / degrees_per_turn);
}

class LocalMap {
 public:
  enum class Kind {
    plane,
    degrees,  ///< longitudes shrink with the cosine of the latitude. At a pole this becomes `sphere`
    sphere,   ///< stereographic, which keeps circles
  };

  /// For the surroundings of some points.
  LocalMap(Kind kind, std::span<const Point> points) : kind_(kind), origin_(points[0]) {
    if (kind == Kind::plane) return;
    Direction sum{};
    for (const Point& point : points) {
      const Direction to = direction_to(point);
      for (int axis = 0; axis < 3; ++axis) sum[axis] += to[axis];
      const double apart = std::abs(longitude_near(point.x - origin_.x, 0));
      if (std::abs(point.y) >= quarter_turn || apart >= quarter_turn) kind_ = Kind::sphere;
    }
    origin_ = degrees_of(sum);
    shrinkage_ = std::cos(detail::radians_per_degree * origin_.y);
    axes_ = {direction_to({origin_.x + quarter_turn, 0}), direction_to({origin_.x, origin_.y + quarter_turn}),
             direction_to(origin_)};
  }

  [[nodiscard]] Point to_map(Point point) const {
    if (kind_ == Kind::plane) return point - origin_;
    if (kind_ == Kind::degrees) return {shrinkage_ * longitude_near(point.x - origin_.x, 0), point.y - origin_.y};
    const Direction to = direction_to(point);
    const auto along = [&](int k) { return to[0] * axes_[k][0] + to[1] * axes_[k][1] + to[2] * axes_[k][2]; };
    return (1 / (1 + along(2))) * Point{along(0), along(1)};
  }

  [[nodiscard]] Point from_map(Point point) const {
    if (kind_ == Kind::plane) return origin_ + point;
    if (kind_ == Kind::degrees) return origin_ + Point{point.x / shrinkage_, point.y};
    Direction to{};
    for (int k = 0; k < 3; ++k) {
      to[k] = 2 * (point.x * axes_[0][k] + point.y * axes_[1][k]) + (1 - dot(point, point)) * axes_[2][k];
    }
    return degrees_of(to);
  }

 private:
  static constexpr double quarter_turn = degrees_per_turn / 4;

  Kind kind_;
  Point origin_;
  double shrinkage_ = 1;
  std::array<Direction, 3> axes_{};  ///< east, north and up
};

}  // namespace planish::io
