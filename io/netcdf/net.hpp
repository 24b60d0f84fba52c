// The geometry of a UGRID mesh: its nodes in one system of coordinates, and its faces and edges.
#pragma once

#include <optional>

#include "io/elements.hpp"
#include "io/netcdf/local_map.hpp"
#include "io/side_counts.hpp"

namespace planish::io {

/// The nodes of each face or edge. An edge that was deleted has none.
class NodeLists {
 public:
  void add(NodeSpan nodes) {
    nodes_.insert(nodes_.end(), nodes.begin(), nodes.end());
    starts_.push_back(nodes_.size());
  }
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] NodeSpan operator[](std::size_t i) const {
    return NodeSpan(nodes_).subspan(starts_[i], starts_[i + 1] - starts_[i]);
  }

 private:
  std::vector<std::int32_t> nodes_;
  std::vector<std::size_t> starts_{0};
};

inline SideCounts count_sides(const NodeLists& faces) {
  return {faces.size(), [&](std::size_t face) { return faces[face]; }};
}

/// Where the nodes are.
struct Places {
  std::vector<Point> points;
  bool degrees = false;

  /// Whether they are longitudes and latitudes, given that the file says so. Models label metres as degrees.
  [[nodiscard]] bool fit_the_globe() const;
  /// For degrees that are spread over more than half a turn, the middle of the usual range that they are in.
  [[nodiscard]] std::optional<double> middle_meridian() const;
};

/// Those of x, y and z in turn.
std::vector<Point> plane_points(const std::vector<double>& points);

/// The x or the y of each.
std::vector<double> values_along(int axis, std::span<const Point> points);

/// A face or an edge on a map of its own.
class Figure {
 public:
  Figure(NodeSpan nodes, const Places& places, LocalMap::Kind if_degrees);

  [[nodiscard]] const LocalMap& map() const { return map_; }
  [[nodiscard]] int size() const { return static_cast<int>(corners_.size()); }
  /// Goes round and round.
  Point operator()(int k) const { return corners_[k % size()]; }

  [[nodiscard]] Point mean() const;
  [[nodiscard]] Point centroid() const;
  /// Positive if it is wound anticlockwise.
  [[nodiscard]] double area() const;
  [[nodiscard]] double mean_side() const;

 private:
  std::vector<Point> corners_;
  LocalMap map_;
};

/// The faces that D-Flow FM finds: the loops of three to six edges that have no other edge inside. Larger ones are
/// holes. Each is wound anticlockwise.
NodeLists faces_from_edges(const NodeLists& edges, const Places& places);

}  // namespace planish::io
