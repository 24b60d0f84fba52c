#include "io/native/companion_points.hpp"

#include <cmath>
#include <numbers>
#include <optional>

#include "io/formats.hpp"

namespace planish::io {
namespace {

constexpr double turn = 360;
constexpr double degree = 2 * std::numbers::pi / turn;
constexpr double float_error = std::numeric_limits<float>::epsilon();
/// Nearer to a pole, a cell spans so many meridians that a blend of longitudes bends it.
constexpr double polar_latitude = 80;
/// Two systems of coordinates may meet at their origin, but not at the corners of a triangle.
constexpr std::size_t points_that_fix_a_system = 3;

/// What the last digit of the number's shortest form stands for.
double last_digit(double value) {
  char text[32];
  const char* end = std::to_chars(text, text + sizeof text, value, std::chars_format::scientific).ptr;
  const char* mark = std::find(std::cbegin(text), end, 'e');
  double exponent = 0;
  if (mark != end) parse_real({mark + 1, end}, exponent);
  return std::pow(10, exponent + 1 - static_cast<double>(std::count_if(std::cbegin(text), mark, is_digit)));
}

/// Nobody prints a coordinate with less than its whole part, unless with the six digits of "%g".
bool same_coordinate(double a, double b) { return print_alike(a, b, std::max(1.0, 1e-5 * std::abs(b))); }

double nearest_turn(double longitude, double to) { return longitude + turn * std::round((to - longitude) / turn); }

}  // namespace

bool print_alike(double a, double b, double coarsest) {
  const double excess = std::abs(a - b) - float_error * std::abs(b);
  return excess <= 0 || (excess <= coarsest && excess <= std::max(last_digit(a), last_digit(b)));
}

CompanionPoints::CompanionPoints(const CompanionReader& reader, std::vector<double> points)
    : points_(std::move(points)) {
  relate(reader);
  if (relation_ == Relation::same) return;
  survey_degrees(reader);
  if (relation_ == Relation::turned) return;
  if (!reader.source.reference.empty()) {
    reader.document().file.fail(
        "its coordinates are not the mesh's, and cannot follow nodes that take their values along from a reference");
  }
  carrier_ = {reader.auxiliary_name(), 3, points_};
  for (std::size_t at = 0; at < points_.size() && relation_ == Relation::sphere; at += 3) {
    const double longitude = degree * points_[at];
    const double latitude = degree * points_[at + 1];
    carrier_.values[at] = std::cos(latitude) * std::cos(longitude);
    carrier_.values[at + 1] = std::cos(latitude) * std::sin(longitude);
    carrier_.values[at + 2] = std::sin(latitude);
  }
  reader.mesh.fields.push_back(carrier_);
}

void CompanionPoints::relate(const CompanionReader& reader) {
  std::optional<std::size_t> stray;
  std::size_t exact = 0;
  bool turned = false;
  for (std::size_t node = 0; node < reader.mesh.node_count(); ++node) {
    const double* own = &points_[3 * node];
    const double* grid = &reader.mesh.points[3 * node];
    exact += print_alike(own[0], grid[0], 0) && print_alike(own[1], grid[1], 0) ? 1 : 0;
    if (stray) continue;
    const bool degrees = std::max(std::abs(own[0]), std::abs(grid[0])) <= 2 * turn && std::abs(own[1]) <= turn / 4;
    const double x = degrees ? nearest_turn(grid[0], own[0]) : grid[0];
    turned = turned || x != grid[0];
    if (!same_coordinate(own[0], x) || !same_coordinate(own[1], grid[1])) stray = node;
  }
  if (!stray) {
    relation_ = turned ? Relation::turned : Relation::same;
  } else if (exact >= points_that_fix_a_system) {
    const auto place = [&](const std::vector<double>& all) { return cat(all[3 * *stray], ", ", all[3 * *stray + 1]); };
    reader.document().file.fail(cat("node ", node_number(reader.mesh, *stray), " is at (", place(points_),
                                    "), but in the mesh at (", place(reader.mesh.points),
                                    "), while others agree: the file belongs to another version of the mesh"));
  }
}

void CompanionPoints::survey_degrees(const CompanionReader& reader) {
  double west = points_[0];
  double east = west;
  double farthest_latitude = 0;
  for (std::size_t at = 0; at < points_.size(); at += 3) {
    west = std::min(west, points_[at]);
    east = std::max(east, points_[at]);
    farthest_latitude = std::max(farthest_latitude, std::abs(points_[at + 1]));
  }
  if (std::max(-west, east) > 2 * turn || east - west > turn || farthest_latitude > turn / 4) return;
  for (std::size_t cell = 0; cell < reader.mesh.cell_count() && !jumps_; ++cell) {
    const auto x_of = [&](std::int32_t node) { return points_[3 * static_cast<std::size_t>(node)]; };
    const auto [low, high] = std::ranges::minmax(nodes_of_cell(reader.mesh, cell), {}, x_of);
    jumps_ = x_of(high) - x_of(low) > turn / 2;
  }
  west_ = west >= -turn / 2 && east <= turn / 2 ? -turn / 2 : west >= 0 && east <= turn ? 0 : west;
  const bool polar = farthest_latitude > polar_latitude && extension_of(reader.document().file.path) == ".ll";
  if (relation_ == Relation::mapped && (jumps_ || polar)) relation_ = Relation::sphere;
}

double CompanionPoints::in_own_range(double longitude, std::size_t node) const {
  const double near = nearest_turn(longitude, points_[3 * node]);
  return jumps_ && (near < west_ || near > west_ + turn) ? nearest_turn(longitude, west_ + turn / 2) : near;
}

std::vector<double> CompanionPoints::now(const Mesh& mesh) const {
  if (mesh.points == mesh.source->points) return points_;
  if (relation_ == Relation::same) return mesh.points;
  const Field* carrier = find_like(mesh.fields, carrier_);
  if (relation_ != Relation::turned && carrier == nullptr) {
    throw ArgumentError(cat("the mesh has lost the field ", quote(carrier_.name), ", which a companion needs"));
  }
  if (relation_ == Relation::mapped) return carrier->values;
  std::vector<double> points = points_;
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    const std::size_t at = 3 * node;
    if (relation_ == Relation::turned) {
      points[at] = in_own_range(mesh.points[at], node);
      points[at + 1] = mesh.points[at + 1];
    } else if (const double* v = &carrier->values[at]; !std::equal(v, v + 3, &carrier_.values[at])) {
      points[at] = in_own_range(std::atan2(v[1], v[0]) / degree, node);
      points[at + 1] = std::atan2(v[2], std::hypot(v[0], v[1])) / degree;
    }
  }
  return points;
}

}  // namespace planish::io
