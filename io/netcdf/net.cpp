#include "io/netcdf/net.hpp"

#include <numeric>

namespace planish::io {
namespace {

constexpr std::size_t most_found_sides = 6;

using Link = std::pair<std::int32_t, std::int32_t>;

std::vector<Point> points_of(NodeSpan nodes, const Places& places) {
  std::vector<Point> points;
  points.reserve(nodes.size());
  for (const std::int32_t node : nodes) points.push_back(places.points[node]);
  return points;
}

/// Each edge once in either direction, sorted.
std::vector<Link> links_of(const NodeLists& edges) {
  std::vector<Link> links;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (edges[i].size() != 2) continue;
    links.emplace_back(edges[i][0], edges[i][1]);
    links.emplace_back(edges[i][1], edges[i][0]);
  }
  std::ranges::sort(links);
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return links;
}

/// For each link, the one that follows it round the face on its left.
std::vector<std::size_t> successors(const std::vector<Link>& links, const Places& places) {
  std::vector<std::size_t> next(links.size());
  std::vector<std::pair<double, std::size_t>> fan;
  for (std::size_t link = 0; link < links.size();) {
    const std::int32_t node = links[link].first;
    const LocalMap map(places.degrees ? LocalMap::Kind::sphere : LocalMap::Kind::plane, {&places.points[node], 1});
    for (fan.clear(); link < links.size() && links[link].first == node; ++link) {
      const Point way = map.to_map(places.points[links[link].second]);
      const double angle = std::atan2(way.y, way.x);
      fan.emplace_back(std::isnan(angle) ? 0 : angle, link);
    }
    std::ranges::sort(fan);
    for (std::size_t k = 0; k < fan.size(); ++k) {
      const Link arriving{links[fan[(k + 1) % fan.size()].second].second, node};
      next[std::ranges::lower_bound(links, arriving) - links.begin()] = fan[k].second;
    }
  }
  return next;
}

bool repeats_a_node(NodeSpan nodes) {
  return std::ranges::any_of(nodes, [&](std::int32_t node) { return std::ranges::count(nodes, node) > 1; });
}

}  // namespace

bool Places::fit_the_globe() const {
  return std::ranges::all_of(points, [](Point p) { return std::abs(p.x) <= full_turn && detail::is_latitude(p.y); });
}

std::optional<double> Places::middle_meridian() const {
  if (!degrees || points.empty()) return std::nullopt;
  const auto [west, east] = std::ranges::minmax(points, {}, &Point::x);
  if (east.x - west.x <= half_turn) return std::nullopt;
  if (west.x >= -half_turn && east.x <= half_turn) return 0;
  return west.x >= 0 ? half_turn : (west.x + east.x) / 2;
}

std::vector<Point> plane_points(const std::vector<double>& points) {
  std::vector<Point> found(points.size() / 3);
  for (std::size_t node = 0; node < found.size(); ++node) found[node] = {points[3 * node], points[3 * node + 1]};
  return found;
}

std::vector<double> values_along(int axis, std::span<const Point> points) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), axis == 0 ? &Point::x : &Point::y);
  return values;
}

Figure::Figure(NodeSpan nodes, const Places& places, LocalMap::Kind if_degrees)
    : corners_(points_of(nodes, places)), map_(places.degrees ? if_degrees : LocalMap::Kind::plane, corners_) {
  for (Point& corner : corners_) corner = map_.to_map(corner);
}

Point Figure::mean() const { return (1.0 / size()) * std::accumulate(corners_.begin(), corners_.end(), Point{}); }

Point Figure::centroid() const {
  Point moment{};
  for (int k = 0; k < size(); ++k)
    moment = moment + cross(corners_[k], (*this)(k + 1)) * (corners_[k] + (*this)(k + 1));
  return size() > 3 && area() != 0 ? (1 / (6 * area())) * moment : mean();
}

double Figure::area() const {
  double twice = 0;
  for (int k = 0; k < size(); ++k) twice += cross(corners_[k], (*this)(k + 1));
  return twice / 2;
}

double Figure::mean_side() const {
  double sum = 0;
  for (int k = 0; k < size(); ++k) sum += length((*this)(k + 1) - corners_[k]);
  return sum / size();
}

NodeLists faces_from_edges(const NodeLists& edges, const Places& places) {
  const std::vector<Link> links = links_of(edges);
  const std::vector<std::size_t> next = successors(links, places);
  std::vector<bool> walked(links.size());
  NodeLists faces;
  std::vector<std::int32_t> loop;
  for (std::size_t first = 0; first < links.size(); ++first) {
    loop.clear();
    for (std::size_t link = first; !walked[link]; link = next[link]) {
      walked[link] = true;
      loop.push_back(links[link].first);
    }
    if (loop.size() < 3 || loop.size() > most_found_sides || repeats_a_node(loop)) continue;
    // The way round the outside of a mesh is clockwise.
    if (Figure(loop, places, LocalMap::Kind::sphere).area() > 0) faces.add(loop);
  }
  return faces;
}

}  // namespace planish::io
