// A node's neighbours, gathered once and expressed in its own frame.
#pragma once

#include "smoothing/move/frame.hpp"
#include "smoothing/move/scene.hpp"
#include "smoothing/move/sector.hpp"

namespace planish::detail {

/// A Place for each lane, with an array for each number, so that loops over lanes read contiguous memory. Simple nodes
/// have only a position.
template <int Count, bool Simple>
struct LanePlaces {
  double x[Count], y[Count], heading_x[Count], heading_y[Count], arc[Count];

  [[nodiscard]] PLANISH_INLINE Place get(int l) const {
    if constexpr (Simple) return {{x[l], y[l]}, {0, 0}, 0};
    return {{x[l], y[l]}, {heading_x[l], heading_y[l]}, arc[l]};
  }
  PLANISH_INLINE void set(int l, const Place& place) {
    x[l] = place.at.x, y[l] = place.at.y;
    if constexpr (!Simple) heading_x[l] = place.heading.x, heading_y[l] = place.heading.y, arc[l] = place.arc;
  }
};

/// `Kept` cells of each node are held in scratch memory; a node with more reads those again each time.
/// Numbers of one kind lie `pitch` apart there, which is room for R's lanes or for a block's threads.
template <class R, class V, int Kept>
class Patch {
 public:
  using Number = R;
  using Scalar = typename V::Scalar;
  static constexpr int lanes = Lanes<R>::count;
  static constexpr bool simple = V::simple;
  static constexpr bool has_metric = V::has_metric;
  static constexpr bool guarded = V::guarded;
  /// Unrolls the loop over kept cells, so that a GPU can hold the scratch memory in registers.
  static constexpr bool in_registers = on_gpu && simple && !has_metric;

  struct Centre {
    Index node;
    int size;
    Slot begin;
    Place place;
    Frame<has_metric> frame;
  };

  PLANISH_INLINE Patch(const Scene& scene, const Index* nodes, Scalar* scratch, int pitch)
      : scene_(scene), scratch_(scratch), pitch_(pitch), mixed_(!simple && scene.mesh.fans.links_per_slot == 2) {
    for (int l = 0; l < lanes; ++l) {
      const Index node = node_[l] = nodes[l];
      begin_[l] = scene.mesh.fans.begin[node];
      size_[l] = scene.mesh.fans.size(node);
      longest_ = greater(longest_, size_[l]);
      const Point at{scene.mesh.points[node].x, scene.mesh.points[node].y};
      places_.set(l, simple ? Place{at, {0, 0}, 0} : scene.placements.present_place(scene.mesh.input_node(node), at));
    }
    gather();
    for (int k = 0; mixed_ && k < lesser(longest_, Kept); ++k) read(k, 1, entry(k, 1));
    LaneValues<R> sizes;
    for (int l = 0; l < lanes; ++l) sizes.lane[l] = static_cast<Scalar>(size_[l]);
    sizes_ = sizes.whole();
  }

  [[nodiscard]] PLANISH_INLINE const Scene& scene() const { return scene_; }
  [[nodiscard]] PLANISH_INLINE Centre centre(int l) const {
    Centre c{node_[l], size_[l], begin_[l], places_.get(l), {}};
    if constexpr (has_metric) {
      c.frame = frame_[l];
    } else {
      c.frame = Frame<false>::of_size(span_[l]);
    }
    return c;
  }
  [[nodiscard]] PLANISH_INLINE int longest() const { return longest_; }
  [[nodiscard]] PLANISH_INLINE R sizes() const { return sizes_; }

  /// Lane l's links for cell k; past its last cell, the first again.
  [[nodiscard]] PLANISH_INLINE const Index* links(int l, int k) const {
    const Slot slot = begin_[l] + (k < size_[l] ? k : 0);
    return simple ? scene_.mesh.fans.links + slot : scene_.mesh.fans.link(slot);
  }

  /// From lane l's node to its k-th edge neighbour, in working coordinates.
  [[nodiscard]] PLANISH_INLINE Point edge(int l, int k) const {
    return scene_.mesh.points[*links(l, k)] - places_.get(l).at;
  }

  /// The lanes whose node passes the test.
  template <class Test>
  [[nodiscard]] PLANISH_INLINE MaskOf<R> where(Test test) const {
    LaneValues<R> passes;
    for (int l = 0; l < lanes; ++l) passes.set(l, test(node_[l]) ? 1 : 0);
    return R(0.0) < passes.whole();
  }

  /// Calls visit(k, sector) for each cell.
  template <class Visit>
  PLANISH_INLINE void for_each_cell(Visit visit) const {
    const Neighbour<R> first = fetch(0, 0);
    Sector<R> s{first, {}, first, MaskOf<R>(true), MaskOf<R>(false)};
    int k = 0;
    if constexpr (in_registers) {
      PLANISH_UNROLL
      for (; k < Kept; ++k) {
        if (k >= longest_) return;
        s.next = s.previous;
        s.previous = k + 1 < Kept || k + 1 < longest_ ? fetch(k + 1, 0) : first;  // kept neighbours wrap round
        visit(k, s);
      }
    }
    for (; k < longest_; ++k) {
      s.next = s.previous;
      s.previous = k + 1 < longest_ ? fetch(k + 1, 0, in_registers) : first;
      s.triangle = lanes == 1 ? MaskOf<R>(true) : R(static_cast<Scalar>(k)) < sizes_;
      if (mixed_) {
        s.opposite = fetch(k, 1);
        s.quad = both(s.triangle, s.opposite.at.x < R(no_node));
        s.triangle = both(s.triangle, both(!s.quad, s.opposite.at.y < R(no_node)));
      }
      visit(k, s);
    }
  }

 private:
  /// As an opposite node's x, this marks a triangle; as its y too, a gap.
  static constexpr double no_node = infinity;

  [[nodiscard]] PLANISH_INLINE Scalar* entry(int k, int side) const {
    return scratch_ + (k < Kept ? k * V::width + side : Kept * V::width) * V::channels * pitch_;
  }

  PLANISH_INLINE void keep(int l, Scalar* to, Index other, const Point& at) const {
    const Centre c = centre(l);
    const Point local = c.frame.inward(at - c.place.at);
    to[l] = static_cast<Scalar>(local.x);
    to[pitch_ + l] = static_cast<Scalar>(local.y);
    if constexpr (has_metric) {
      const Tensor m = c.frame.inward(scene_.mesh.metric[other]);
      to[2 * pitch_ + l] = static_cast<Scalar>(m.xx);
      to[3 * pitch_ + l] = static_cast<Scalar>(m.xy);
      to[4 * pitch_ + l] = static_cast<Scalar>(m.yy);
    }
  }

  PLANISH_INLINE void read(int k, int side, Scalar* to) const {
    for (int l = 0; l < lanes; ++l) {
      const Index other = links(l, k)[side];
      if (side == 0 || other >= 0) {
        keep(l, to, other, scene_.mesh.points[other]);
        continue;
      }
      for (int channel = 0; channel < V::channels; ++channel) {
        to[channel * pitch_ + l] = static_cast<Scalar>(channel == 0 || other == Fans::gap ? no_node : 0.0);
      }
    }
  }

  /// Reads the edge neighbours and chooses the frames. All loads come before the first use, which hides their
  /// latency, and leaves the arithmetic in loops over lanes that a compiler vectorises.
  PLANISH_INLINE void gather() {
    const int count = on_gpu ? Kept : greater(lesser(longest_, Kept), 2);  // a GPU needs constants, for registers
    Index other[Kept][lanes];
    Point at[Kept][lanes];
    PLANISH_GPU_UNROLL
    for (int k = 0; k < count; ++k) {
      for (int l = 0; l < lanes; ++l) other[k][l] = *links(l, k);
    }
    PLANISH_GPU_UNROLL
    for (int k = 0; k < count; ++k) {
      for (int l = 0; l < lanes; ++l) at[k][l] = scene_.mesh.points[other[k][l]];
    }
    PLANISH_LANE_LOOP
    for (int l = 0; l < lanes; ++l) {
      if constexpr (has_metric) {
        frame_[l] = Frame<true>::of_metric(scene_.mesh.metric[node_[l]]);
      } else {
        const double span = magnitude(at[0][l].x - places_.x[l]) + magnitude(at[0][l].y - places_.y[l]) +
                            magnitude(at[1][l].x - places_.x[l]) + magnitude(at[1][l].y - places_.y[l]);
        span_[l] = simple || span > 0 ? span : 1.0;  // in a tangle, neighbours may sit on the node
      }
    }
    PLANISH_GPU_UNROLL
    for (int k = 0; k < count; ++k) {
      Scalar* to = entry(k, 0);
      PLANISH_LANE_LOOP
      for (int l = 0; l < lanes; ++l) keep(l, to, other[k][l], {at[k][l].x, at[k][l].y});
    }
  }

  [[nodiscard]] PLANISH_INLINE Neighbour<R> fetch(int k, int side, bool surely_not_kept = false) const {
    Scalar* from = entry(surely_not_kept ? Kept : k, side);
    if (surely_not_kept || k >= Kept) read(k, side, from);
    Neighbour<R> n{{Lanes<R>::load(from), Lanes<R>::load(from + pitch_)}, {}};
    if constexpr (has_metric) {
      n.tensor = {Lanes<R>::load(from + 2 * pitch_), Lanes<R>::load(from + 3 * pitch_),
                  Lanes<R>::load(from + 4 * pitch_)};
    }
    return n;
  }

  const Scene& scene_;
  Scalar* scratch_;
  int pitch_;
  bool mixed_;
  int longest_ = 0;
  R sizes_;
  // An array for each member of Centre, so that loops over lanes read contiguous memory.
  Index node_[lanes];
  int size_[lanes];
  Slot begin_[lanes];
  LanePlaces<lanes, simple> places_;
  double span_[lanes];
  Frame<true> frame_[lanes];
};

}  // namespace planish::detail
