// A mesh laid flat, and the part of it that a picture shows.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <limits>
#include <span>
#include <vector>

#include "planish/smooth.hpp"

namespace planish::app {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Point low{far, far};
  Point high{-far, -far};

  void add(Point point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  void add(const Box& other) {
    add(other.low);
    add(other.high);
  }
  [[nodiscard]] Point size() const { return {high.x - low.x, high.y - low.y}; }
  [[nodiscard]] Point centre() const { return {low.x + size().x / 2, low.y + size().y / 2}; }
};

using Polygon = boost::container::small_vector<Point, 4>;

Box bounds(const Polygon& polygon);

/// A part of the plane, and the picture that shows it.
struct Viewport {
  Point size;  ///< in pixels
  Point centre;
  Point scale{1, 1};  ///< pixels for a unit of length, along each axis

  /// The one that shows all of the box, without distortion, in this share of the picture's width or height.
  static Viewport around(const Box& box, Point size, double share);
  /// The one that the box fills.
  static Viewport onto(const Box& box, Point size);

  [[nodiscard]] Point pixel(Point point) const {
    return {size.x / 2 + (point.x - centre.x) * scale.x, size.y / 2 - (point.y - centre.y) * scale.y};
  }
  /// What is seen of a polygon, in pixels: perhaps nothing.
  [[nodiscard]] Polygon show(Polygon polygon) const;
};

/// A mesh at one moment, laid flat.
struct Scene {
  const Mesh* mesh = nullptr;  ///< for the number and the sizes of its cells
  std::span<const std::int32_t> connectivity;
  std::vector<Point> points;
  std::vector<double> depths;  ///< of each node, towards the viewer; empty for a plane
  const std::vector<double>* quality = nullptr;
  double period = 0;  ///< the width of the globe, on a map of it

  /// A cell across the edge of the map is shown on the side of its first node.
  [[nodiscard]] Point corner(std::size_t cell, std::int32_t node) const;

  [[nodiscard]] std::span<const std::int32_t> nodes(std::size_t cell) const;
  /// What is seen of a cell, in pixels: perhaps nothing.
  [[nodiscard]] Polygon outline(std::size_t cell, const Viewport& view) const;
  [[nodiscard]] Box bounds(std::size_t cell) const;
  [[nodiscard]] Box bounds() const;
  [[nodiscard]] std::vector<std::size_t> cells_in(const Viewport& view) const;
};

}  // namespace planish::app
