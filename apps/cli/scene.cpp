#include "apps/cli/scene.hpp"

#include <cmath>

#include "io/elements.hpp"

namespace planish::app {
namespace {

/// Cells are cut this many pixels outside the picture, where the stroke of the cut does not show.
constexpr double overhang = 1;

/// A bit for each side of the picture that the pixel lies beyond.
unsigned sides_passed(Point pixel, Point size) {
  return (pixel.x < -overhang ? 1U : 0U) | (pixel.x > size.x + overhang ? 2U : 0U) | (pixel.y < -overhang ? 4U : 0U) |
         (pixel.y > size.y + overhang ? 8U : 0U);
}

/// Keeps the part where `side` times a coordinate is at most `limit`: a step of Sutherland and Hodgman's clipping.
void cut(Polygon& polygon, double Point::*axis, double side, double limit) {
  const auto excess = [&](const Point& point) { return side * (point.*axis) - limit; };
  if (std::ranges::none_of(polygon, [&](const Point& point) { return excess(point) > 0; })) return;
  Polygon kept;
  Point from = polygon.back();
  for (const Point to : polygon) {
    if ((excess(from) > 0) != (excess(to) > 0)) {
      const double t = excess(from) / (excess(from) - excess(to));
      Point& crossing = kept.emplace_back(Point{std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t)});
      crossing.*axis = side * limit;
    }
    if (excess(to) <= 0) kept.push_back(to);
    from = to;
  }
  polygon = kept;
}

/// An edge of a second-order cell.
struct Parabola {
  Point from, middle, to;

  static Parabola of_side(const Scene& scene, const io::Outline& round, std::size_t side) {
    return {scene.points[round[2 * side]], scene.points[round[2 * side + 1]], scene.points[round[2 * side + 2]]};
  }
  /// From the middle of the chord to that of the edge.
  [[nodiscard]] Point bow() const { return {middle.x - (from.x + to.x) / 2, middle.y - (from.y + to.y) / 2}; }
  [[nodiscard]] Point at(double t) const {
    const double rise = 4 * t * (1 - t);
    return {std::lerp(from.x, to.x, t) + rise * bow().x, std::lerp(from.y, to.y, t) + rise * bow().y};
  }
  /// Where it turns back along an axis, or else an end.
  [[nodiscard]] Point extreme(double Point::*axis) const {
    return bow().*axis == 0 ? from : at(std::clamp(0.5 + (to.*axis - from.*axis) / (8 * (bow().*axis)), 0.0, 1.0));
  }
  /// How many chords look like the curve. The gap between the two falls with the square of their number.
  [[nodiscard]] int chords(Point scale) const {
    constexpr double unseen_pixels = 0.1;  // the resolution of the drawing
    constexpr double most = 256;           // bounds the file of a zoom that is stretched without end
    const double pixels = std::hypot(bow().x * scale.x, bow().y * scale.y);
    return static_cast<int>(std::clamp(std::ceil(std::sqrt(pixels / unseen_pixels)), 1.0, most));
  }
};

}  // namespace

Box bounds(const Polygon& polygon) {
  Box box;
  for (const Point corner : polygon) box.add(corner);
  return box;
}

Viewport Viewport::around(const Box& box, Point size, double share) {
  const double fitted = share * std::min(size.x / box.size().x, size.y / box.size().y);
  const double scale = std::isfinite(fitted) ? fitted : 1;
  return {size, box.centre(), {scale, scale}};
}

Viewport Viewport::onto(const Box& box, Point size) {
  return {size, box.centre(), {size.x / box.size().x, size.y / box.size().y}};
}

Polygon Viewport::show(Polygon polygon) const {
  unsigned crossed = 0;
  for (Point& point : polygon) {
    point = pixel(point);
    crossed |= sides_passed(point, size);
  }
  if (crossed == 0) return polygon;
  for (const auto axis : {&Point::x, &Point::y}) {
    cut(polygon, axis, -1, overhang);
    cut(polygon, axis, 1, size.*axis + overhang);
  }
  return polygon;
}

std::span<const std::int32_t> Scene::nodes(std::size_t cell) const {
  return io::nodes_of_cell(*mesh, cell, connectivity);
}

Point Scene::corner(std::size_t cell, std::int32_t node) const {
  if (period == 0) return points[node];
  const double first = points[nodes(cell)[0]].x;
  return {first + std::remainder(points[node].x - first, period), points[node].y};
}

Polygon Scene::outline(std::size_t cell, const Viewport& view) const {
  Polygon polygon;
  if (mesh->order == 1) {
    for (const std::int32_t node : nodes(cell)) polygon.push_back(corner(cell, node));
    return view.show(polygon);
  }
  const io::Outline round(nodes(cell), 2);
  for (std::size_t side = 0; side < round.size() / 2; ++side) {
    const Parabola edge = Parabola::of_side(*this, round, side);
    const int chords = edge.chords(view.scale);
    for (int k = 0; k < chords; ++k) polygon.push_back(edge.at(static_cast<double>(k) / chords));
  }
  return view.show(polygon);
}

Box Scene::bounds(std::size_t cell) const {
  Box box;
  for (const std::int32_t node : nodes(cell)) box.add(corner(cell, node));
  if (mesh->order == 1) return box;
  const io::Outline round(nodes(cell), 2);
  for (std::size_t side = 0; side < round.size() / 2; ++side) {
    for (const auto axis : {&Point::x, &Point::y}) box.add(Parabola::of_side(*this, round, side).extreme(axis));
  }
  return box;
}

Box Scene::bounds() const {
  Box box;
  for (std::size_t cell = 0; cell < mesh->cell_count(); ++cell) box.add(bounds(cell));
  return box;
}

std::vector<std::size_t> Scene::cells_in(const Viewport& view) const {
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < mesh->cell_count(); ++cell) {
    const Box box = bounds(cell);
    const unsigned low = sides_passed(view.pixel(box.low), view.size);
    const unsigned high = sides_passed(view.pixel(box.high), view.size);
    if ((low | high) == 0 || ((low & high) == 0 && !outline(cell, view).empty())) cells.push_back(cell);
  }
  return cells;
}

}  // namespace planish::app
