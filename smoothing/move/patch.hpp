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

  struct Centre {
    Index node;
    int size;
    Slot begin;
    Place place;
    Frame<has_metric> frame;
  };

  PLANISH_INLINE Patch(const Scene& scene, const Index* nodes, Scalar* scratch, int pitch)
      : scene_(scene), scratch_(scratch), pitch_(pitch), mixed_(!V::plain && scene.fans.pitch == 2) {
    Spread<R> sizes;
    for (int l = 0; l < lanes; ++l) {
      Centre& c = centres_[l];
      c.node = nodes[l];
      c.begin = scene.fans.begin[c.node];
      c.size = static_cast<int>(scene.fans.begin[c.node + 1] - c.begin);
      c.place = V::plain ? Place{scene.points[c.node], {0, 0}, 0} : current_place(scene, c.node);
      sizes.lane[l] = static_cast<Scalar>(c.size);
      longest_ = greater(longest_, c.size);
    }
    sizes_ = sizes.whole();
    for (int l = 0; l < lanes; ++l) gather(l);
  }

  [[nodiscard]] PLANISH_INLINE const Scene& scene() const { return scene_; }
  [[nodiscard]] PLANISH_INLINE const Centre& centre(int l) const { return centres_[l]; }
  [[nodiscard]] PLANISH_INLINE int longest() const { return longest_; }
  [[nodiscard]] PLANISH_INLINE R sizes() const { return sizes_; }

  /// Lane l's links for cell k; past its last cell, the first again.
  [[nodiscard]] PLANISH_INLINE const Index* links(int l, int k) const {
    const Centre& c = centres_[l];
    const Slot slot = c.begin + (k < c.size ? k : 0);
    return V::plain ? scene_.fans.links + slot : scene_.fans.link(slot);
  }

  /// The neighbour along edge k.
  [[nodiscard]] PLANISH_INLINE Neighbour<R> edge_neighbour(int k) const { return fetch(k, 0); }

  /// A place in the fan: `for (auto cell = patch.cells(); patch.advance(cell);)`.
  struct Cursor {
    Sector<R> sector;
    Neighbour<R> first;
    int k = -1;
  };

  PLANISH_INLINE bool advance(Cursor& cursor) const {
    const int k = ++cursor.k;
    if (k == longest_) return false;
    Sector<R>& s = cursor.sector;
    s.next = s.previous;
    s.previous = k + 1 < longest_ ? fetch(k + 1, 0) : cursor.first;
    s.triangle = lanes == 1 ? MaskOf<R>(true) : R(static_cast<Scalar>(k)) < sizes_;
    s.quad = MaskOf<R>(false);
    if (mixed_) {
      s.opposite = fetch(k, 1);
      s.quad = both(s.triangle, s.opposite.at.x < R(no_node));
      s.triangle = both(s.triangle, both(!s.quad, s.opposite.at.y < R(no_node)));
    }
    return true;
  }

  [[nodiscard]] PLANISH_INLINE Cursor cells() const {
    Cursor cursor{};
    cursor.first = cursor.sector.previous = fetch(0, 0);
    return cursor;
  }

 private:
  /// As an opposite node's x, this marks a triangle; as its y too, a gap.
  static constexpr double no_node = infinity;

  [[nodiscard]] PLANISH_INLINE Scalar* entry(int k, int side) const {
    return scratch_ + (k < Kept ? k * V::width + side : Kept * V::width) * V::channels * pitch_;
  }

  PLANISH_INLINE void keep(int l, Scalar* to, Index other, const Point& at) const {
    const Centre& c = centres_[l];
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

  PLANISH_INLINE void read(int l, int k, int side) const {
    const Index other = links(l, k)[side];
    Scalar* to = entry(k, side);
    if (side == 0 || other >= 0) return keep(l, to, other, scene_.points[other]);
    for (int channel = 0; channel < V::channels; ++channel) {
      to[channel * pitch_ + l] = static_cast<Scalar>(channel == 0 || other == Fans::gap ? no_node : 0.0);
    }
  }

  PLANISH_INLINE void choose_frame(Centre& c, const Point& first, const Point& second) const {
    if constexpr (has_metric) {
      c.frame = Frame<true>::of_metric(scene_.tensors[c.node]);
    } else {
      const Point a = first - c.place.at;
      const Point b = second - c.place.at;
      const double size = magnitude(a.x) + magnitude(a.y) + magnitude(b.x) + magnitude(b.y);
      c.frame = Frame<false>::of_size(size > 0 ? size : 1.0);  // in a tangle, neighbours may sit on the node
    }
  }

  PLANISH_INLINE void gather(int l) {
#ifdef __CUDA_ARCH__
    // All loads are issued before the first is used, which hides their latency.
    Index other[Kept];
    Point at[Kept];
    PLANISH_UNROLL
    for (int k = 0; k < Kept; ++k) other[k] = *links(l, k);
    PLANISH_UNROLL
    for (int k = 0; k < Kept; ++k) at[k] = scene_.points[other[k]];
    choose_frame(centres_[l], at[0], at[1]);
    PLANISH_UNROLL
    for (int k = 0; k < Kept; ++k) keep(l, entry(k, 0), other[k], at[k]);
#else
    choose_frame(centres_[l], scene_.points[*links(l, 0)], scene_.points[*links(l, 1)]);
    for (int k = 0; k < lesser(longest_, Kept); ++k) read(l, k, 0);
#endif
    for (int k = 0; mixed_ && k < lesser(longest_, Kept); ++k) read(l, k, 1);
  }

  [[nodiscard]] PLANISH_INLINE Neighbour<R> fetch(int k, int side) const {
    if (k >= Kept) {
      for (int l = 0; l < lanes; ++l) read(l, k, side);
    }
    const Scalar* from = entry(k, side);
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
  Centre centres_[lanes];
};

}  // namespace planish::detail
