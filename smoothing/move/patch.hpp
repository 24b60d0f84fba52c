// A node's neighbours, gathered once and expressed in a frame of the node's own.
//
// Coordinates stay double. Only differences from the node, scaled to be near 1, become the number type R, so
// position and units cost no precision.
#pragma once

#include "smoothing/move/lanes.hpp"
#include "smoothing/move/placement.hpp"

namespace planish::detail {

/// An upper triangular map from working coordinates to the node's. With a metric, it makes the node's own tensor the
/// identity.
template <bool Sheared>
struct Frame {
  double xx, xy, yy;
  double inverse_xx, inverse_xy, inverse_yy;

  static PLANISH_INLINE Frame of_size(double size) {
    // The powers of two next to `size` and to its inverse.
    const std::uint64_t exponent = bits_of(size) & 0x7ff0000000000000U;
    const double scale = double_from(0x7fe0000000000000U - exponent);
    return {scale, 0, scale, double_from(exponent), 0, double_from(exponent)};
  }
  static PLANISH_INLINE Frame of_metric(const Tensor& m) {
    const double xx = root(m.xx);
    const double inverse_xx = 1 / xx;
    const double yy = root(determinant(m)) * inverse_xx;
    const double inverse_yy = 1 / yy;
    const double xy = m.xy * inverse_xx;
    return {xx, xy, yy, inverse_xx, -xy * inverse_xx * inverse_yy, inverse_yy};
  }

  [[nodiscard]] PLANISH_INLINE Point inward(const Point& v) const {
    return {Sheared ? xx * v.x + xy * v.y : xx * v.x, (Sheared ? yy : xx) * v.y};
  }
  [[nodiscard]] PLANISH_INLINE Point outward(const Point& v) const {
    return {Sheared ? inverse_xx * v.x + inverse_xy * v.y : inverse_xx * v.x,
            (Sheared ? inverse_yy : inverse_xx) * v.y};
  }
  [[nodiscard]] PLANISH_INLINE Tensor inward(const Tensor& m) const {
    const Point second = m * Point{inverse_xy, inverse_yy};
    return {inverse_xx * inverse_xx * m.xx, inverse_xx * second.x, inverse_xy * second.x + inverse_yy * second.y};
  }
};

template <class R>
struct Neighbour {
  Vec2<R> at;
  Sym2<R> tensor;  ///< only with a metric
};

/// One cell of the fan: the node, then `next`, `opposite` (in a quad) and `previous`.
template <class R>
struct Sector {
  Neighbour<R> next, opposite, previous;
  MaskOf<R> triangle, quad;  ///< neither, in a lane that has fewer cells or a gap here
};

/// `Kept` cells of each node are held in scratch memory; a node with more reads those again each time.
/// Numbers of one kind lie `pitch` apart there, which is room for R's lanes or for a block's threads.
template <class R, class V, int Kept>
class Patch {
 public:
  using Scalar = typename V::Scalar;
  static constexpr int lanes = Lanes<R>::count;
  static constexpr bool has_metric = V::measure == Measure::metric;
  /// Unrolls the loop over kept cells, so that a GPU can hold the scratch memory in registers.
  static constexpr bool in_registers = on_gpu && V::plain && !has_metric;

  struct Centre {
    Index node;
    int size;
    Slot begin;
    Place place;
    Frame<has_metric> frame;
  };

  PLANISH_INLINE Patch(const Scene& scene, const Index* nodes, Scalar* scratch, int pitch)
      : scene_(scene), scratch_(scratch), pitch_(pitch), mixed_(!V::plain && scene.fans.pitch == 2) {
    for (int l = 0; l < lanes; ++l) {
      const Index node = node_[l] = nodes[l];
      begin_[l] = scene.fans.begin[node];
      size_[l] = static_cast<int>(scene.fans.begin[node + 1] - begin_[l]);
      longest_ = greater(longest_, size_[l]);
      x_[l] = scene.points[node].x;
      y_[l] = scene.points[node].y;
      if constexpr (!V::plain) place_[l] = current_place(scene, node);
    }
    gather();
    for (int k = 0; mixed_ && k < lesser(longest_, Kept); ++k) read(k, 1, entry(k, 1));
    Spread<R> sizes;
    for (int l = 0; l < lanes; ++l) sizes.lane[l] = static_cast<Scalar>(size_[l]);
    sizes_ = sizes.whole();
  }

  [[nodiscard]] PLANISH_INLINE const Scene& scene() const { return scene_; }
  [[nodiscard]] PLANISH_INLINE Centre centre(int l) const {
    Centre c{node_[l], size_[l], begin_[l], {{x_[l], y_[l]}, {0, 0}, 0}, {}};
    if constexpr (!V::plain) c.place = {c.place.at, place_[l].heading, place_[l].arc};
    if constexpr (has_metric) {
      c.frame = frame_[l];
    } else {
      c.frame = Frame<false>::of_size(reach_[l]);
    }
    return c;
  }
  [[nodiscard]] PLANISH_INLINE int longest() const { return longest_; }
  [[nodiscard]] PLANISH_INLINE R sizes() const { return sizes_; }

  /// Lane l's links for cell k; past its last cell, the first again.
  [[nodiscard]] PLANISH_INLINE const Index* links(int l, int k) const {
    const Slot slot = begin_[l] + (k < size_[l] ? k : 0);
    return V::plain ? scene_.fans.links + slot : scene_.fans.link(slot);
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
      const Tensor m = c.frame.inward(scene_.tensors[other]);
      to[2 * pitch_ + l] = static_cast<Scalar>(m.xx);
      to[3 * pitch_ + l] = static_cast<Scalar>(m.xy);
      to[4 * pitch_ + l] = static_cast<Scalar>(m.yy);
    }
  }

  PLANISH_INLINE void read(int k, int side, Scalar* to) const {
    for (int l = 0; l < lanes; ++l) {
      const Index other = links(l, k)[side];
      if (side == 0 || other >= 0) {
        keep(l, to, other, scene_.points[other]);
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
      for (int l = 0; l < lanes; ++l) at[k][l] = scene_.points[other[k][l]];
    }
    PLANISH_LANE_LOOP
    for (int l = 0; l < lanes; ++l) {
      if constexpr (has_metric) {
        frame_[l] = Frame<true>::of_metric(scene_.tensors[node_[l]]);
      } else {
        const double reach = magnitude(at[0][l].x - x_[l]) + magnitude(at[0][l].y - y_[l]) +
                             magnitude(at[1][l].x - x_[l]) + magnitude(at[1][l].y - y_[l]);
        reach_[l] = V::plain || reach > 0 ? reach : 1.0;  // in a tangle, neighbours may sit on the node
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
  double x_[lanes];
  double y_[lanes];
  double reach_[lanes];
  Place place_[lanes];
  Frame<true> frame_[lanes];
};

}  // namespace planish::detail
