#include "io/native/companion_points.hpp"

#include <cmath>
#include <optional>
#include <utility>

#include "io/degrees.hpp"
#include "io/formats.hpp"

namespace planish::io {
namespace {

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

/// A projection hardly changes from one cell to the next. A node that has moved by a tenth of an edge in only one of
/// the two files changes it by this share, and smoothing moves more than this share of the nodes so far.
constexpr double telling_share = 0.1;

/// Whether many nodes have cells that the companion's coordinates map in different ways.
bool is_rough_image(const Mesh& mesh, const std::vector<double>& points) {
  std::vector<std::array<Point, 2>> images(mesh.node_count());  // of the two axes, by each node's first cell
  std::vector<std::uint8_t> seen(mesh.node_count()), rough(mesh.node_count());
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const NodeSpan nodes = nodes_of_cell(mesh, cell);
    const auto way = [&](const std::vector<double>& in, int k) {
      const double *from = &in[3 * static_cast<std::size_t>(nodes[0])],
                   *to = &in[3 * static_cast<std::size_t>(nodes[k])];
      return Point{to[0] - from[0], to[1] - from[1]};
    };
    const Point a = way(mesh.points, 1), b = way(mesh.points, 2);
    const Point u = (1 / cross(a, b)) * way(points, 1), v = (1 / cross(a, b)) * way(points, 2);
    const std::array image{b.y * u - a.y * v, a.x * v - b.x * u};
    for (const std::int32_t node : nodes) {
      if (std::exchange(seen[node], 1) == 0) images[node] = image;
      const double miss = length(images[node][0] - image[0]) + length(images[node][1] - image[1]);
      if (miss > telling_share * (length(image[0]) + length(image[1]))) rough[node] = 1;
    }
  }
  return static_cast<double>(std::ranges::count(rough, 1)) > telling_share * static_cast<double>(rough.size());
}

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
  if (relation_ == Relation::mapped && is_rough_image(reader.mesh, points_)) {
    warn(reader.mesh, Code::companion_mismatch,
         cat("the coordinates in ", reader.document().file.name(),
             " are not a smooth image of the mesh's; it may belong to another version of the mesh"));
  }
  carrier_ = {reader.auxiliary_name(), 3, points_};
  for (std::size_t at = 0; at < points_.size() && relation_ == Relation::sphere; at += 3) {
    const auto [x, y, z] = direction_to({points_[at], points_[at + 1]});
    std::ranges::copy(std::array{x, y, z}, &carrier_.values[at]);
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
    const bool degrees = std::max(std::abs(own[0]), std::abs(grid[0])) <= 2 * full_turn && detail::is_latitude(own[1]);
    const double x = degrees ? longitude_near(grid[0], own[0]) : grid[0];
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
  if (std::max(-west, east) > 2 * full_turn || east - west > full_turn || !detail::is_latitude(farthest_latitude))
    return;
  for (std::size_t cell = 0; cell < reader.mesh.cell_count() && !jumps_; ++cell) {
    const auto x_of = [&](std::int32_t node) { return points_[3 * static_cast<std::size_t>(node)]; };
    const auto [low, high] = std::ranges::minmax(nodes_of_cell(reader.mesh, cell), {}, x_of);
    jumps_ = x_of(high) - x_of(low) > half_turn;
  }
  west_ = west >= -half_turn && east <= half_turn ? -half_turn : west >= 0 && east <= full_turn ? 0 : west;
  const bool polar = farthest_latitude > polar_latitude && extension_of(reader.document().file.path) == ".ll";
  if (relation_ == Relation::mapped && (jumps_ || polar)) relation_ = Relation::sphere;
}

double CompanionPoints::in_own_range(double longitude, std::size_t node) const {
  const double near = longitude_near(longitude, points_[3 * node]);
  return jumps_ && (near < west_ || near > west_ + full_turn) ? longitude_near(longitude, west_ + half_turn) : near;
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
      const Point degrees = degrees_at({v[0], v[1], v[2]});
      points[at] = in_own_range(degrees.x, node);
      points[at + 1] = degrees.y;
    }
  }
  return points;
}

}  // namespace planish::io
