#include "apps/cli/camera.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "io/elements.hpp"
#include "mesh/chart.hpp"

namespace planish::app {
namespace {

using detail::Axes;
using detail::Vector3;

Vector3 position(std::span<const double> points, std::size_t node) {
  return {points[3 * node], points[3 * node + 1], points[3 * node + 2]};
}

/// The normal of a cell, times twice its area.
template <class Position>
Vector3 area_vector(const io::Outline& round, const Position& at) {
  Vector3 sum{};
  for (std::size_t k = 2; k < round.size(); ++k) {
    sum = sum + cross(at(round[k - 1]) - at(round[0]), at(round[k]) - at(round[0]));
  }
  return sum;
}

Vector3 area_vector(const Moment& moment, std::size_t cell) {
  return area_vector({io::nodes_of_cell(moment.mesh, cell, moment.connectivity), moment.mesh.order},
                     [&](std::int32_t node) { return position(moment.points, node); });
}

/// The axis of the largest component, or z where that is nearly as large, as for a sphere.
std::size_t main_axis(const Vector3& v) {
  constexpr double favour = 1.1;
  const std::array sizes{std::abs(v.x), std::abs(v.y), favour * std::abs(v.z)};
  return std::ranges::max_element(sizes) - sizes.begin();
}

/// The other two axes point right and up, in their order.
Axes axes_across(std::size_t axis) { return detail::chart_across(static_cast<int>(axis), false).axes; }

/// Where to cut the globe open: at the date line or at Greenwich, if that makes the mesh narrower than it is stored.
std::optional<double> cut_for(const Mesh& mesh, const Axes& axes) {
  const auto width = [&](std::optional<double> west) {
    Box box;
    for (const std::int32_t node : mesh.connectivity) {
      const double x = dot(position(mesh.points, node), axes.first);
      box.add(Point{west ? detail::longitude_from(*west, x) : x, 0});
    }
    return box.size().x;
  };
  constexpr double clearly = 0.9;  // so that rounding, or a gap in a global mesh, does not turn the map
  for (const double west : {-180.0, 0.0}) {
    if (width(west) < clearly * width({})) return west;
  }
  return {};
}

/// As near to `like` as looking along a line allows. They are kept if the line has no direction.
Axes turned_to(const Axes& like, const Vector3& line) {
  const Vector3 normal = unit(dot(line, like.normal) < 0 ? -1.0 * line : line);
  const Vector3 across = unit(cross(like.second, normal));
  if (length(across) > 0) return {across, cross(normal, across), normal};
  return length(normal) > 0 ? Axes::round(normal) : like;
}

}  // namespace

std::optional<Camera> Camera::on_level_plane(const Mesh& mesh, const Options& options) {
  detail::Bounds bounds;
  for (const std::int32_t node : mesh.connectivity) {
    const auto [x, y, z] = position(mesh.points, node);
    bounds.merge({{x, y, z}, {x, y, z}});
  }
  const int axis = options.z_as_field ? 2 : bounds.flat_axis();
  if (axis < 0) return {};
  Camera camera(axes_across(axis), false);
  const int up = axis == 2 ? 1 : 2;
  if (!options.lonlat) return camera;
  camera.in_degrees_ = true;
  camera.west_ = cut_for(mesh, camera.axes_);
  camera.squeeze_ = std::cos(std::midpoint(bounds.low[up], bounds.high[up]) * std::numbers::pi / 180);
  return camera;
}

Camera Camera::on_tilted_plane(const Mesh& mesh) {
  Vector3 normal{};
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const Vector3 own = area_vector({mesh, mesh.points, mesh.connectivity}, cell);
    normal = dot(own, normal) < 0 ? normal - own : normal + own;
  }
  return {turned_to(axes_across(main_axis(normal)), normal), false};
}

Camera Camera::along_axis(const Mesh& mesh) {
  Vector3 shadows{};
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const auto [x, y, z] = area_vector({mesh, mesh.points, mesh.connectivity}, cell);
    shadows = shadows + Vector3{std::abs(x), std::abs(y), std::abs(z)};
  }
  return {axes_across(main_axis(shadows)), true};
}

Camera Camera::oblique(const Mesh& mesh) {
  // Unequal, so that no diagonal of a box or a grid is seen end on.
  constexpr double rightward = 0.5;
  constexpr double upward = 0.4;
  const Axes axes = along_axis(mesh).axes_;
  return {turned_to(axes, axes.normal + rightward * axes.first + upward * axes.second), true};
}

Camera Camera::opposite() const { return {{-1.0 * axes_.first, axes_.second, -1.0 * axes_.normal}, has_depth_}; }

Camera Camera::facing(const Moment& moment, std::size_t cell) const {
  if (!has_depth_) return *this;
  // The cell itself may be a sliver that stands on edge, so its neighbours have a say, by their areas.
  const io::NodeSpan own = io::nodes_of_cell(moment.mesh, cell, moment.connectivity);
  Vector3 normal{};
  for (std::size_t other = 0; other < moment.mesh.cell_count(); ++other) {
    const io::NodeSpan nodes = io::nodes_of_cell(moment.mesh, other, moment.connectivity);
    if (std::ranges::find_first_of(nodes, own) != nodes.end()) normal = normal + area_vector(moment, other);
  }
  return {turned_to(axes_, normal), true};
}

Scene Camera::scene(const Moment& moment) const {
  const std::size_t nodes = moment.mesh.node_count();
  Scene scene{&moment.mesh,
              moment.connectivity,
              std::vector<Point>(nodes),
              std::vector<double>(has_depth_ ? nodes : 0),
              moment.quality,
              in_degrees_ ? squeeze_ * detail::full_turn : 0};
  for (std::size_t node = 0; node < nodes; ++node) {
    const Vector3 seen = axes_.local(position(moment.points, node));
    scene.points[node] = {squeeze_ * unwrapped(seen.x), seen.y};
    if (has_depth_) scene.depths[node] = seen.z;
  }
  return scene;
}

std::string Camera::coordinates() const {
  return std::array{"y and z", "x and z", "x and y"}.at(main_axis(axes_.normal));
}

Box Camera::box(const Box& in_plane) const {
  const double shift = unwrapped(in_plane.centre().x) - in_plane.centre().x;
  return {{squeeze_ * (in_plane.low.x + shift), in_plane.low.y},
          {squeeze_ * (in_plane.high.x + shift), in_plane.high.y}};
}

double Camera::unwrapped(double x) const { return west_ ? detail::longitude_from(*west_, x) : x; }

double facing(const Scene& scene, std::size_t cell) {
  if (scene.depths.empty()) return 1;
  const Vector3 normal = area_vector({scene.nodes(cell), scene.mesh->order}, [&](std::int32_t node) {
    return Vector3{scene.points[node].x, scene.points[node].y, scene.depths[node]};
  });
  const double cosine = std::abs(normal.z) / length(normal);
  return std::isfinite(cosine) ? cosine : 1;
}

}  // namespace planish::app
