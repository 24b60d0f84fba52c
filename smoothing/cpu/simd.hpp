// A SIMD vector as a number type for the node move, on Highway.
//
// Include this in one file only: that file is compiled once for each instruction set, and the unnamed namespace keeps
// the copies apart.
#pragma once

#include <hwy/highway.h>

#include "smoothing/move/lanes.hpp"

namespace planish::detail {
namespace {  // NOLINT(google-build-namespaces)

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct SimdMask {
  using Tag = hn::ScalableTag<T>;
  hn::Mask<Tag> raw;

#if HWY_ARCH_ARM  // as in Simd
  PLANISH_INLINE SimdMask() : SimdMask(false) {}
#else
  SimdMask() = default;
#endif
  explicit PLANISH_INLINE SimdMask(hn::Mask<Tag> mask) : raw(mask) {}
  explicit PLANISH_INLINE SimdMask(bool all) : raw(hn::Lt(hn::Zero(Tag{}), hn::Set(Tag{}, all ? T{1} : T{0}))) {}

  friend PLANISH_INLINE SimdMask operator!(SimdMask a) { return SimdMask(hn::Not(a.raw)); }
  friend PLANISH_INLINE SimdMask both(SimdMask a, SimdMask b) { return SimdMask(hn::And(a.raw, b.raw)); }
  friend PLANISH_INLINE SimdMask either(SimdMask a, SimdMask b) { return SimdMask(hn::Or(a.raw, b.raw)); }
  friend PLANISH_INLINE bool any(SimdMask a) { return !hn::AllFalse(Tag{}, a.raw); }
};

template <class T>
struct Simd {
  using Tag = hn::ScalableTag<T>;
  hn::Vec<Tag> raw;

#if HWY_ARCH_ARM  // where Highway's own constructor would leave Simd{} undefined, not zero
  PLANISH_INLINE Simd() : Simd(0.0) {}
#else
  Simd() = default;
#endif
  // Spelt out, or GCC copies structs of vectors 16 bytes at a time, and each whole load that follows stalls.
  PLANISH_INLINE Simd(const Simd& other) : raw(other.raw) {}
  PLANISH_INLINE Simd& operator=(const Simd& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    raw = other.raw;
    return *this;
  }
  explicit PLANISH_INLINE Simd(hn::Vec<Tag> lanes) : raw(lanes) {}
  explicit PLANISH_INLINE Simd(double value) : raw(hn::Set(Tag{}, static_cast<T>(value))) {}

  friend PLANISH_INLINE Simd operator+(Simd a, Simd b) { return Simd(hn::Add(a.raw, b.raw)); }
  friend PLANISH_INLINE Simd operator-(Simd a, Simd b) { return Simd(hn::Sub(a.raw, b.raw)); }
  friend PLANISH_INLINE Simd operator*(Simd a, Simd b) { return Simd(hn::Mul(a.raw, b.raw)); }
  friend PLANISH_INLINE Simd operator/(Simd a, Simd b) { return Simd(hn::Div(a.raw, b.raw)); }
  friend PLANISH_INLINE Simd operator-(Simd a) { return Simd(hn::Neg(a.raw)); }
  friend PLANISH_INLINE SimdMask<T> operator<(Simd a, Simd b) { return SimdMask<T>(hn::Lt(a.raw, b.raw)); }
  friend PLANISH_INLINE Simd mad(Simd a, Simd b, Simd c) {
    return sizeof(T) == sizeof(float) ? Simd(hn::MulAdd(a.raw, b.raw, c.raw)) : a * b + c;
  }
  friend PLANISH_INLINE Simd root(Simd a) { return Simd(hn::Sqrt(a.raw)); }
  friend PLANISH_INLINE Simd magnitude(Simd a) { return Simd(hn::Abs(a.raw)); }
  friend PLANISH_INLINE Simd pick(SimdMask<T> mask, Simd yes, Simd no) {
    return Simd(hn::IfThenElse(mask.raw, yes.raw, no.raw));
  }
};

}  // namespace

template <class T>
struct Lanes<Simd<T>> {
  using Scalar = T;
  using Mask = SimdMask<T>;
  using Tag = hn::ScalableTag<T>;
  static constexpr int count = static_cast<int>(hn::MaxLanes(Tag{}));

  static PLANISH_INLINE Simd<T> load(const T* from) { return Simd<T>(hn::LoadU(Tag{}, from)); }
  static PLANISH_INLINE void store(Simd<T> value, T* to) { hn::StoreU(value.raw, Tag{}, to); }
  template <class Visit>
  static PLANISH_INLINE void each(Mask mask, Visit visit) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(Tag{}, mask.raw, bytes);
    for (unsigned bits = bytes[0] | bytes[1] << 8U; bits != 0; bits &= bits - 1) visit(__builtin_ctz(bits));
  }
};

}  // namespace planish::detail
