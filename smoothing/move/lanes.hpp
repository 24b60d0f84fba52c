// The node move is a template on its number type R. A float or a double moves one node, as a GPU thread does; a
// SIMD type (smoothing/cpu/simd.hpp) moves a node in each lane. This file is the interface between the two.
#pragma once

#include "mesh/algebra.hpp"

#ifdef __CUDACC__
#define PLANISH_GPU_UNROLL PLANISH_UNROLL
#define PLANISH_LANE_LOOP
#else
#define PLANISH_GPU_UNROLL
// Asks for a loop over lanes to be vectorised, and not unrolled first.
#define PLANISH_LANE_LOOP _Pragma("omp simd")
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
  static constexpr int count = 1;

  static PLANISH_INLINE R load(const Scalar* from) { return *from; }
  static PLANISH_INLINE void store(R value, Scalar* to) { *to = value; }
  template <class Visit>
  static PLANISH_INLINE void each(bool mask, Visit visit) {
    if (mask) visit(0);
  }
};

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

  [[nodiscard]] PLANISH_INLINE Sym2<R> whole() const { return {xx.whole(), xy.whole(), yy.whole()}; }
  PLANISH_INLINE void set(int l, const Tensor& m) {
    xx.set(l, m.xx);
    xy.set(l, m.xy);
    yy.set(l, m.yy);
  }
};

template <class R>
PLANISH_INLINE Vec2<R> pick_vec(const MaskOf<R>& mask, const Vec2<R>& yes, const Vec2<R>& no) {
  return {pick(mask, yes.x, no.x), pick(mask, yes.y, no.y)};
}

}  // namespace planish::detail
