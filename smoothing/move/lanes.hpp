// The node move is a template on its number type R. A float or a double moves one node, as a GPU thread does; a
// SIMD type (smoothing/cpu/simd.hpp) moves a node in each lane. This file is the interface between the two.
#pragma once

#include "mesh/algebra.hpp"

#ifdef __CUDACC__
#define PLANISH_GPU_UNROLL PLANISH_UNROLL
#else
#define PLANISH_GPU_UNROLL
#endif

namespace planish::detail {

#ifdef __CUDACC__
inline constexpr bool on_gpu = true;
#else
inline constexpr bool on_gpu = false;
#endif

template <class R>
struct Lanes {
  using Scalar = R;
  using Mask = bool;
  using Wide = double;  ///< as many lanes in double precision, for coordinates
  static constexpr int count = 1;

  static PLANISH_INLINE R load(const Scalar* from) { return *from; }
  static PLANISH_INLINE void store(R value, Scalar* to) { *to = value; }
  static PLANISH_INLINE R narrow(Wide value) { return static_cast<R>(value); }
  static PLANISH_INLINE Wide widen(R value) { return value; }
  /// Lane l gets from[at[l]].
  template <class T>
  static PLANISH_INLINE T gather(const T* from, const Index* at) {
    return from[*at];
  }
  template <class Visit>
  static PLANISH_INLINE void each(bool mask, Visit visit) {
    if (mask) visit(0);
  }
};

template <class R>
using WideOf = typename Lanes<R>::Wide;

template <class R>
using MaskOf = typename Lanes<R>::Mask;

/// A value of type R, taken apart so that scalar code can read and write each lane.
template <class R>
struct LaneValues {
  typename Lanes<R>::Scalar lane[Lanes<R>::count];

  LaneValues() = default;
  explicit PLANISH_INLINE LaneValues(const R& value) { Lanes<R>::store(value, lane); }
  [[nodiscard]] PLANISH_INLINE R whole() const { return Lanes<R>::load(lane); }
  PLANISH_INLINE void set(int l, double value) { lane[l] = static_cast<typename Lanes<R>::Scalar>(value); }
};

template <class R>
struct LaneVectors {
  LaneValues<R> x, y;

  LaneVectors() = default;
  explicit PLANISH_INLINE LaneVectors(const Vec2<R>& v) : x(v.x), y(v.y) {}
  [[nodiscard]] PLANISH_INLINE Vec2<R> whole() const { return {x.whole(), y.whole()}; }
  [[nodiscard]] PLANISH_INLINE Point get(int l) const { return {x.lane[l], y.lane[l]}; }
  PLANISH_INLINE void set(int l, const Point& p) {
    x.set(l, p.x);
    y.set(l, p.y);
  }
};

template <class R>
struct LaneTensors {
  LaneValues<R> xx, xy, yy;

  explicit PLANISH_INLINE LaneTensors(const Sym2<R>& m) : xx(m.xx), xy(m.xy), yy(m.yy) {}
  [[nodiscard]] PLANISH_INLINE Tensor get(int l) const { return {xx.lane[l], xy.lane[l], yy.lane[l]}; }
};

/// Lane l gets number(l).
template <class R, class Number>
PLANISH_INLINE R by_lane(Number number) {
  LaneValues<R> values;
  for (int l = 0; l < Lanes<R>::count; ++l) values.lane[l] = static_cast<typename Lanes<R>::Scalar>(number(l));
  return values.whole();
}
template <class R, class Vector>
PLANISH_INLINE Vec2<R> vector_by_lane(Vector vector) {
  LaneVectors<R> values;
  for (int l = 0; l < Lanes<R>::count; ++l) values.set(l, vector(l));
  return values.whole();
}

template <class R>
PLANISH_INLINE Vec2<R> narrow(const Vec2<WideOf<R>>& v) {
  return {Lanes<R>::narrow(v.x), Lanes<R>::narrow(v.y)};
}
template <class R>
PLANISH_INLINE Sym2<R> narrow(const Sym2<WideOf<R>>& m) {
  return {Lanes<R>::narrow(m.xx), Lanes<R>::narrow(m.xy), Lanes<R>::narrow(m.yy)};
}
template <class R>
PLANISH_INLINE Vec2<WideOf<R>> widen(const Vec2<R>& v) {
  return {Lanes<R>::widen(v.x), Lanes<R>::widen(v.y)};
}

template <class R>
PLANISH_INLINE Vec2<R> pick_vec(const MaskOf<R>& mask, const Vec2<R>& yes, const Vec2<R>& no) {
  return {pick(mask, yes.x, no.x), pick(mask, yes.y, no.y)};
}

}  // namespace planish::detail
