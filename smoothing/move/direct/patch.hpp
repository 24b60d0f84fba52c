// The patch of the direct move, which gathers nothing: it reads its cells from the mesh whenever it scores them.
//
// So it serves cells of any kind, one node at a time and in double precision. To the steps it looks like any Patch,
// whose plane on a curved surface is the one that touches it at the node.
#pragma once

#include "smoothing/move/frame.hpp"
#include "smoothing/move/scene.hpp"
#include "smoothing/move/sector.hpp"

namespace planish::detail {

/// Turns the plane with a given normal into the frame's, by the least rotation.
class Unfolding {
 public:
  explicit PLANISH_INLINE Unfolding(const Vector3& normal) {
    const double sum = length(normal) + normal.z;
    if (sum > 0) lean_ = (1 / sum) * Point{normal.x, normal.y};
  }

  PLANISH_INLINE Point operator()(const Vector3& v) const { return Point{v.x, v.y} - v.z * lean_; }

 private:
  Point lean_{0, 0};
};

class DirectPatch {
 public:
  using Number = double;
  using Wide = double;
  using Scalar = double;
  static constexpr int lanes = 1;
  static constexpr FanKind fan = FanKind::any;
  static constexpr bool simple = false;
  static constexpr bool guarded = true;

  PLANISH_INLINE DirectPatch(const Scene& scene, const Pass& pass, Index node)
      : scene_(scene),
        pass_(pass),
        node_(node),
        begin_(scene.mesh.fans.begin[node]),
        size_(scene.mesh.fans.size(node)),
        start_(positions()[node]) {
    Vector3 normal{0, 0, 0};
    double span2 = 0;
    for_each_corner([&](Index /*corner*/, const Vector3& next, const Vector3& previous) {
      // Along a feature, a side with large cells must not outweigh the other.
      normal = normal + (slides() ? unit(cross(next, previous)) : cross(next, previous));
      span2 = greater(span2, dot(next, next));
    });
    if (curved()) axes_ = Axes::round(unit(scene.input.spherical ? start_ : normal));
    frame_ = frame_.of_size(span2 > 0 ? root(span2) : 1.0);
    if (!slides()) return;
    const Index origin = scene.mesh.input_node(node);
    if (curved()) {
      track_ = scene.placements.track<Vector3>(origin);
    } else {
      const Track flat = scene.placements.track(origin);
      track_ = {{flat.heading.x, flat.heading.y, 0}, flat.arc};
    }
  }

  [[nodiscard]] PLANISH_INLINE const Scene& scene() const { return scene_; }
  [[nodiscard]] PLANISH_INLINE const Pass& pass() const { return pass_; }
  [[nodiscard]] PLANISH_INLINE Positions positions() const { return scene_.mesh.positions(); }
  [[nodiscard]] PLANISH_INLINE bool curved() const { return positions().curved(); }
  [[nodiscard]] PLANISH_INLINE bool slides() const { return scene_.mesh.slides(node_); }
  [[nodiscard]] PLANISH_INLINE Index node() const { return node_; }
  [[nodiscard]] PLANISH_INLINE const Vector3& start() const { return start_; }
  [[nodiscard]] PLANISH_INLINE const Axes& axes() const { return axes_; }
  [[nodiscard]] PLANISH_INLINE const TrackIn<Vector3>& track_in_space() const { return track_; }
  [[nodiscard]] PLANISH_INLINE Vector3 in_frame(const Vector3& way) const { return frame_.xx * axes_.local(way); }

  /// Calls visit(corner, next, previous) for each cell, with the ways from where the node is now to its edge
  /// neighbours.
  template <class Visit>
  PLANISH_INLINE void for_each_corner(Visit visit) const {
    const Fans& fans = scene_.mesh.fans;
    const auto to = [&](Index other) { return positions().way(node_, other); };
    const Vector3 first = to(*fans.link(begin_));
    Vector3 next = first;
    for (int k = 0; k < size_; ++k) {
      const Vector3 previous = k + 1 < size_ ? to(*fans.link(begin_ + k + 1)) : first;
      if (const Index corner = fans.corners[begin_ + k]; corner != none) visit(corner, next, previous);
      next = previous;
    }
  }

  template <class Visit>
  PLANISH_INLINE void for_each_cell(Visit visit) const {
    scene_.mesh.fans.for_each_corner(node_, [&](Index corner) { visit(scene_.mesh.cells.cell_of(corner)); });
  }

  // The rest is as in Patch.

  [[nodiscard]] PLANISH_INLINE const Index* nodes() const { return &node_; }
  [[nodiscard]] PLANISH_INLINE const Frame<double, false>& frame() const { return frame_; }
  [[nodiscard]] PLANISH_INLINE Track track(int /*lane*/) const { return {axes_.flat(track_.heading), track_.arc}; }
  [[nodiscard]] PLANISH_INLINE int size(int /*lane*/) const { return size_; }
  [[nodiscard]] PLANISH_INLINE int longest() const { return size_; }
  [[nodiscard]] PLANISH_INLINE double sizes() const { return size_; }
  [[nodiscard]] PLANISH_INLINE const Index* links(int /*lane*/, int k) const {
    return scene_.mesh.fans.link(begin_ + k);
  }
  [[nodiscard]] PLANISH_INLINE Point way(int /*lane*/, Index other) const {
    return axes_.flat(positions()[other] - start_);
  }
  [[nodiscard]] PLANISH_INLINE Point edge(int k) const { return way(0, *links(0, k)); }

  [[nodiscard]] PLANISH_INLINE Point pull() const {
    return curved() ? axes_.flat(scene_.mesh.size_pull(node_)) : scene_.mesh.pulls[node_];
  }

  template <class Visit>
  PLANISH_INLINE void for_each_neighbour(Visit visit) const {
    for (int k = 0; k < size_; ++k) visit(Neighbour<double>{frame_.inward(edge(k)), {}, {}});
  }

 private:
  const Scene& scene_;
  const Pass& pass_;
  Index node_;
  Slot begin_;
  int size_;
  Vector3 start_;
  Axes axes_;
  Frame<double, false> frame_{};
  TrackIn<Vector3> track_{};
};

}  // namespace planish::detail
