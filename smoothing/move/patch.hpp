// A node's neighbours, gathered once and expressed in its own frame.
#pragma once

#include "smoothing/move/frame.hpp"
#include "smoothing/move/scene.hpp"
#include "smoothing/move/sector.hpp"
#include "smoothing/move/tangent.hpp"

namespace planish::detail {

/// `Most` cells of each node are held in scratch memory; a node with more reads those again each time.
/// Numbers of one kind lie `pitch` apart there, which is room for R's lanes or for a block's threads.
template <class R, class V, int Most>
class Patch {
 public:
  using Number = R;
  using Wide = WideOf<R>;
  using Scalar = typename V::Scalar;
  static constexpr int lanes = Lanes<R>::count;
  static constexpr FanKind fan = V::fan;
  static constexpr bool simple = V::simple;
  static constexpr bool has_metric = V::has_metric;
  static constexpr bool has_rest = V::has_rest;
  static constexpr bool guarded = V::guarded;
  /// Unrolls the loop over kept cells, so that a GPU can hold the scratch memory in registers.
  static constexpr bool in_registers = on_gpu && simple && !has_metric;

  PLANISH_INLINE Patch(const Scene& scene, const Index* nodes, Scalar* scratch, int pitch)
      : scene_(scene),
        scratch_(scratch),
        pitch_(pitch),
        planes_(scene, nodes),
        at_(V::has_planes ? Vec2<Wide>{Wide(0.0), Wide(0.0)} : points_of(nodes)) {
    for (int l = 0; l < lanes; ++l) {
      node_[l] = nodes[l];
      begin_[l] = scene.mesh.fans.begin[nodes[l]];
      size_[l] = fan == FanKind::quads ? kept : scene.mesh.fans.size(nodes[l]);
      longest_ = greater(longest_, size_[l]);
    }
    sizes_ = by_lane<R>([&](int l) PLANISH_INLINE_LAMBDA { return size_[l]; });
    if constexpr (has_rest) rest_ = Lanes<R>::gather(rest_points(), nodes);
    gather_edge_neighbours();
    if constexpr (fan != FanKind::triangles) gather_opposites();
    if constexpr (!simple) {
      for (int l = 0; l < lanes; ++l) track_[l] = scene.placements.track(scene.mesh.input_node(node_[l]));
    }
  }

  [[nodiscard]] PLANISH_INLINE const Scene& scene() const { return scene_; }
  [[nodiscard]] PLANISH_INLINE const Index* nodes() const { return node_; }
  [[nodiscard]] PLANISH_INLINE const auto& planes() const { return planes_; }
  [[nodiscard]] PLANISH_INLINE const Vec2<Wide>& at() const { return at_; }
  [[nodiscard]] PLANISH_INLINE const Frame<Wide, has_metric>& frame() const { return frame_; }
  [[nodiscard]] PLANISH_INLINE Track track(int l) const { return simple ? Track{} : track_[simple ? 0 : l]; }
  [[nodiscard]] PLANISH_INLINE int size(int l) const { return size_[l]; }
  [[nodiscard]] PLANISH_INLINE int longest() const { return fan == FanKind::quads ? kept : longest_; }
  [[nodiscard]] PLANISH_INLINE R sizes() const { return sizes_; }

  /// Lane l's slot for cell k; past its last cell, the first again.
  [[nodiscard]] PLANISH_INLINE Slot slot(int l, int k) const { return begin_[l] + (k < size_[l] ? k : 0); }
  [[nodiscard]] PLANISH_INLINE const Index* links(int l, int k) const { return scene_.mesh.fans.link(slot(l, k)); }

  /// From each node to its k-th edge neighbour, in working coordinates.
  [[nodiscard]] PLANISH_INLINE Vec2<Wide> edge(int k) const { return points_of(neighbours(k, 0).node) - at_; }

  /// The same for one lane and any other node, until the lane's own has moved.
  [[nodiscard]] PLANISH_INLINE Point way(int l, Index other) const {
    return scene_.mesh.points[other] - scene_.mesh.points[node_[l]];
  }

  [[nodiscard]] PLANISH_INLINE Vec2<Wide> pull() const { return Lanes<R>::gather(scene_.mesh.pulls, node_); }

  /// The lanes whose node passes the test.
  template <class Test>
  [[nodiscard]] PLANISH_INLINE MaskOf<R> where(Test test) const {
    return R(0.0) < by_lane<R>([&](int l) PLANISH_INLINE_LAMBDA { return test(node_[l]) ? 1 : 0; });
  }

  /// Visits the edge neighbours, some of them twice.
  template <class Visit>
  PLANISH_INLINE void for_each_neighbour(Visit visit) const {
    for_each_in_ring([&](int /*k*/, const Sector<R>& s) PLANISH_INLINE_LAMBDA { visit(s.next); });
  }

  /// Visits the nodes that lie opposite in quads, and for other cells a stand-in with the node's own tensor.
  template <class Visit>
  PLANISH_INLINE void for_each_opposite([[maybe_unused]] Visit visit) const {
    if constexpr (fan != FanKind::triangles) {
      for (int k = 0; k < longest(); ++k) visit(fetch(k, 1));
    }
  }

  /// Calls on_triangle(k, sector) for each triangle, and then on_quad(k, sector) for each quad. In that order, the
  /// threads of a warp do the same work at the same time.
  template <class OnTriangle, class OnQuad>
  PLANISH_INLINE void for_each_cell([[maybe_unused]] OnTriangle on_triangle, [[maybe_unused]] OnQuad on_quad) const {
    if constexpr (fan == FanKind::triangles) {
      for_each_in_ring(on_triangle);
    } else if constexpr (fan == FanKind::quads) {
      for_each_in_ring(on_quad);
    } else {
      for_each_listed(false, on_triangle);
      for_each_listed(true, on_quad);
    }
  }

 private:
  static constexpr int kept = V::kept_cells(Most);
  /// As an opposite node's x, this marks a triangle; as its y too, a gap.
  static constexpr double no_node = infinity;

  struct Nodes {
    Index node[lanes];
  };

  [[nodiscard]] PLANISH_INLINE const Point* rest_points() const {
    return V::objective == Objective::reference ? scene_.target.rest : scene_.target.anchors.points;
  }

  [[nodiscard]] PLANISH_INLINE Vec2<Wide> points_of(const Index* others) const {
    if constexpr (V::has_planes) {
      return planes_.shadows(others);
    } else {
      return Lanes<R>::gather(scene_.mesh.points, others);
    }
  }

  [[nodiscard]] PLANISH_INLINE Nodes neighbours(int k, int side) const {
    Nodes found;
    const bool linked = simple || side < scene_.mesh.fans.links_per_slot;
    for (int l = 0; l < lanes; ++l) found.node[l] = linked ? links(l, k)[side] : none;
    return found;
  }

  [[nodiscard]] PLANISH_INLINE Neighbour<R> in_frame(const Nodes& other, const Vec2<Wide>& at) const {
    Neighbour<R> n{narrow<R>(frame_.inward(at - at_)), {}, {}};
    if constexpr (has_rest) n.rest = narrow<R>(frame_.inward(Lanes<R>::gather(rest_points(), other.node) - rest_));
    if constexpr (has_metric) n.tensor = narrow<R>(frame_.inward(Lanes<R>::gather(scene_.mesh.metric, other.node)));
    return n;
  }

  [[nodiscard]] PLANISH_INLINE Neighbour<R> read(int k, int side) const {
    Nodes other = neighbours(k, side);
    if (simple || side == 0) return in_frame(other, points_of(other.node));
    const R link = by_lane<R>([&](int l) PLANISH_INLINE_LAMBDA { return other.node[l]; });
    for (int l = 0; l < lanes; ++l) other.node[l] = other.node[l] < 0 ? node_[l] : other.node[l];
    Neighbour<R> n = in_frame(other, points_of(other.node));
    n.at = {pick(link < R(0.0), R(no_node), n.at.x), pick(link < R(1.0 * none), R(no_node), n.at.y)};
    return n;
  }

  [[nodiscard]] PLANISH_INLINE Scalar* entry(int k, int side) const {
    return scratch_ + (k * V::width + side) * V::channels * pitch_;
  }

  PLANISH_INLINE void keep(int k, int side, const Neighbour<R>& n) const {
    Scalar* to = entry(k, side);
    Lanes<R>::store(n.at.x, to);
    Lanes<R>::store(n.at.y, to + pitch_);
    if constexpr (has_metric) {
      Lanes<R>::store(n.tensor.xx, to + 2 * pitch_);
      Lanes<R>::store(n.tensor.xy, to + 3 * pitch_);
      Lanes<R>::store(n.tensor.yy, to + 4 * pitch_);
    } else if constexpr (has_rest) {
      Lanes<R>::store(n.rest.x, to + 2 * pitch_);
      Lanes<R>::store(n.rest.y, to + 3 * pitch_);
    }
  }

  [[nodiscard]] PLANISH_INLINE Neighbour<R> fetch(int k, int side) const {
    if (fan != FanKind::quads && k >= kept) return read(k, side);
    const Scalar* from = entry(k, side);
    Neighbour<R> n{{Lanes<R>::load(from), Lanes<R>::load(from + pitch_)}, {}, {}};
    if constexpr (has_metric) {
      n.tensor = {Lanes<R>::load(from + 2 * pitch_), Lanes<R>::load(from + 3 * pitch_),
                  Lanes<R>::load(from + 4 * pitch_)};
    } else if constexpr (has_rest) {
      n.rest = {Lanes<R>::load(from + 2 * pitch_), Lanes<R>::load(from + 3 * pitch_)};
    }
    return n;
  }

  /// Also chooses the frames. All loads come before the first use, which hides their latency.
  PLANISH_INLINE void gather_edge_neighbours() {
    const int count = on_gpu ? kept : greater(lesser(longest(), kept), 2);  // a GPU needs constants, for registers
    Nodes other[kept];
    Vec2<Wide> at[kept];
    PLANISH_GPU_UNROLL
    for (int k = 0; k < count; ++k) other[k] = neighbours(k, 0);
    PLANISH_GPU_UNROLL
    for (int k = 0; k < count; ++k) at[k] = points_of(other[k].node);
    if constexpr (has_metric) {
      frame_ = frame_.of_metric(Lanes<R>::gather(scene_.mesh.metric, node_));
    } else {
      const Wide span = magnitude(at[0].x - at_.x) + magnitude(at[0].y - at_.y) + magnitude(at[1].x - at_.x) +
                        magnitude(at[1].y - at_.y);
      // In a tangle, neighbours may sit on the node.
      frame_ = frame_.of_size(simple ? span : pick(Wide(0.0) < span, span, Wide(1.0)));
    }
    PLANISH_GPU_UNROLL
    for (int k = 0; k < count; ++k) keep(k, 0, in_frame(other[k], at[k]));
  }

  [[nodiscard]] PLANISH_INLINE MaskOf<R> has_cell(int k) const {
    return lanes == 1 || fan == FanKind::quads ? MaskOf<R>(true) : R(static_cast<Scalar>(k)) < sizes_;
  }
  [[nodiscard]] PLANISH_INLINE MaskOf<R> has_cell(int k, bool quad, const Vec2<R>& opposite) const {
    const MaskOf<R> is_quad = opposite.x < R(no_node);
    return both(has_cell(k), quad ? is_quad : both(!is_quad, opposite.y < R(no_node)));
  }

  PLANISH_INLINE void gather_opposites() {
    PLANISH_GPU_UNROLL
    for (int k = 0; k < (on_gpu ? kept : lesser(longest(), kept)); ++k) {
      const Neighbour<R> opposite = read(k, 1);
      keep(k, 1, opposite);
      if (simple || k >= longest_) continue;
      triangle_slots_ |= any(has_cell(k, false, opposite.at)) ? 1U << k : 0U;
      quad_slots_ |= any(has_cell(k, true, opposite.at)) ? 1U << k : 0U;
    }
  }

  /// Takes every slot for a cell.
  template <class Visit>
  PLANISH_INLINE void for_each_in_ring(Visit visit) const {
    const Neighbour<R> first = fetch(0, 0);
    Sector<R> s{first, {}, first, MaskOf<R>(true)};
    const auto advance = [&](int k, const Neighbour<R>& previous) PLANISH_INLINE_LAMBDA {
      s.next = s.previous;
      s.previous = previous;
      s.live = has_cell(k);
      if constexpr (fan == FanKind::quads) s.opposite = fetch(k, 1);
      visit(k, s);
    };
    int k = 0;
    if constexpr (in_registers) {
      PLANISH_UNROLL
      for (; k < kept; ++k) {
        if (k >= longest()) return;
        advance(k, k + 1 < kept || k + 1 < longest() ? fetch(k + 1, 0) : first);  // kept neighbours wrap round
      }
    }
    for (; k < longest(); ++k) advance(k, k + 1 >= longest() ? first : in_registers ? read(k + 1, 0) : fetch(k + 1, 0));
  }

  /// The quads, or the triangles.
  template <class Visit>
  PLANISH_INLINE void for_each_listed(bool quads, Visit visit) const {
    std::uint32_t slots = quads ? quad_slots_ : triangle_slots_;
    for (int k = -1;; slots &= slots - 1) {
      k = slots != 0 ? lowest_bit(slots) : greater(k + 1, kept);
      if (k >= longest_) return;
      Sector<R> s{fetch(k, 0), fetch(k, 1), fetch(k + 1 < longest_ ? k + 1 : 0, 0), {}};
      s.live = has_cell(k, quads, s.opposite.at);
      if (any(s.live)) visit(k, s);
    }
  }

  const Scene& scene_;
  Scalar* scratch_;
  int pitch_;
  int longest_ = 0;
  std::uint32_t triangle_slots_ = 0;  ///< a bit for each kept slot that has one in some lane
  std::uint32_t quad_slots_ = 0;
  std::conditional_t<V::has_planes, TangentPlanes<R>, NoTangentPlanes> planes_;
  Vec2<Wide> at_;
  Vec2<Wide> rest_;
  Frame<Wide, has_metric> frame_;
  R sizes_;
  Index node_[lanes];
  int size_[lanes];
  Slot begin_[lanes];
  Track track_[simple ? 1 : lanes];
};

}  // namespace planish::detail
