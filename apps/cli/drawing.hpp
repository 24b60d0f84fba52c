// Cells as SVG, in a number of bytes that depends on the picture's size and not on the mesh's.
#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <string>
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
  [[nodiscard]] Point size() const { return {high.x - low.x, high.y - low.y}; }
  [[nodiscard]] Point centre() const { return {low.x + size().x / 2, low.y + size().y / 2}; }
};

/// A mesh at one moment, laid flat.
struct Scene {
  const Mesh* mesh = nullptr;  ///< for its cells
  std::vector<Point> points;
  const std::vector<double>* quality = nullptr;

  [[nodiscard]] std::span<const std::int32_t> nodes(std::size_t cell) const;
  [[nodiscard]] Box bounds(std::size_t cell) const;
};

/// A part of the plane, and the picture that shows it.
struct Viewport {
  Point size;  ///< in pixels
  Point centre;
  double scale = 1;  ///< pixels for a unit of length

  /// The one that shows all of the box, without distortion.
  static Viewport around(const Box& box, Point size);
  [[nodiscard]] Point pixel(Point point) const {
    return {size.x / 2 + (point.x - centre.x) * scale, size.y / 2 - (point.y - centre.y) * scale};
  }
};

inline constexpr int quality_bins = std::tuple_size_v<decltype(Quality::histogram)>;
inline constexpr int inverted_bin = -1;

/// The colour of a bin of the report's histogram, or of `inverted_bin`.
std::string bin_color(int bin);

/// Draws the cells that are large enough to see. Smaller ones merge into tiles, coloured by their worst cell.
std::string draw_cells(const Scene& scene, const Viewport& view);

}  // namespace planish::app
