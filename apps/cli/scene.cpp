#include "apps/cli/scene.hpp"

#include <array>
#include <cmath>
#include <numbers>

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

}  // namespace

Box bounds(const Polygon& polygon) {
  Box box;
  for (const Point corner : polygon) box.add(corner);
  return box;
}

Projection::Projection(const Mesh& mesh, const Options& options) {
  std::array<Box, 3> ranges;
  for (const std::int32_t node : mesh.connectivity) {
    for (std::size_t axis = 0; axis < 3; ++axis) ranges[axis].add({mesh.points[3 * std::size_t(node) + axis], 0});
  }
  std::size_t normal = 2;
  for (std::size_t axis = 0; axis < 2 && !options.z_as_field; ++axis) {
    if (ranges[axis].size().x < ranges[normal].size().x) normal = axis;
  }
  across_ = normal == 0 ? 1 : 0;
  up_ = normal == 2 ? 1 : 2;
  if (options.lonlat) squeeze_ = std::cos(ranges[up_].centre().x * std::numbers::pi / 180);
}

std::vector<Point> Projection::points(const Mesh& mesh) const {
  std::vector<Point> flat(mesh.node_count());
  for (std::size_t i = 0; i < flat.size(); ++i) {
    flat[i] = {squeeze_ * mesh.points[3 * i + across_], mesh.points[3 * i + up_]};
  }
  return flat;
}

Box Projection::box(const Box& in_plane) const {
  return {{squeeze_ * in_plane.low.x, in_plane.low.y}, {squeeze_ * in_plane.high.x, in_plane.high.y}};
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

Polygon Scene::outline(std::size_t cell) const {
  Polygon polygon;
  for (const std::int32_t node : nodes(cell)) polygon.push_back(points[node]);
  return polygon;
}

Box Scene::bounds() const {
  Box box;
  for (const std::int32_t node : connectivity) box.add(points[node]);
  return box;
}

std::vector<std::size_t> Scene::cells_in(const Viewport& view) const {
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < mesh->cell_count(); ++cell) {
    unsigned by_any = 0;
    unsigned by_all = ~0U;
    for (const std::int32_t node : nodes(cell)) {
      const unsigned sides = sides_passed(view.pixel(points[node]), view.size);
      by_any |= sides;
      by_all &= sides;
    }
    if (by_any == 0 || (by_all == 0 && !view.show(outline(cell)).empty())) cells.push_back(cell);
  }
  return cells;
}

}  // namespace planish::app
