// A plane in which to measure a cell or a node's edges, wherever on the globe they are.
#pragma once

#include <cmath>
#include <span>

#include "io/degrees.hpp"

namespace planish::io {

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
    Vector3 sum{};
    for (const Point& point : points) {
      sum = sum + direction_to(point);
      const double apart = std::abs(longitude_near(point.x - origin_.x, 0));
      if (std::abs(point.y) >= quarter_turn || apart >= quarter_turn) kind_ = Kind::sphere;
    }
    origin_ = degrees_at(sum);
    shrinkage_ = std::cos(detail::radians_per_degree * origin_.y);
    const Vector3 east = direction_to({origin_.x + quarter_turn, 0}), up = direction_to(origin_);
    axes_ = {east, cross(up, east), up};
  }

  [[nodiscard]] Point to_map(Point point) const {
    if (kind_ == Kind::plane) return point - origin_;
    if (kind_ == Kind::degrees) return {shrinkage_ * longitude_near(point.x - origin_.x, 0), point.y - origin_.y};
    const Vector3 to = axes_.local(direction_to(point));
    return (1 / (1 + to.z)) * Point{to.x, to.y};
  }

  [[nodiscard]] Point from_map(Point point) const {
    if (kind_ == Kind::plane) return origin_ + point;
    if (kind_ == Kind::degrees) return origin_ + Point{point.x / shrinkage_, point.y};
    return degrees_at(axes_.in_space(2.0 * point) + (1 - dot(point, point)) * axes_.normal);
  }

 private:
  static constexpr double quarter_turn = half_turn / 2.0;

  Kind kind_;
  Point origin_;
  double shrinkage_ = 1;
  detail::Axes axes_;  ///< east, north and up
};

}  // namespace planish::io
