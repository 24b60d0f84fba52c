// A SIMD vector as a number type for the node move, on Highway.
//
// Include this in one file only: that file is compiled once for each instruction set, and the unnamed namespace keeps
// the copies apart.
#pragma once

#include <hwy/highway.h>

#include <type_traits>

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

using Doubles = Simd<double>;
using Words = hn::ScalableTag<std::uint64_t>;

PLANISH_INLINE Doubles power_below(const Doubles& x) {
  return Doubles(hn::And(x.raw, hn::BitCast(Doubles::Tag{}, hn::Set(Words{}, exponent_bits))));
}
PLANISH_INLINE Doubles inverse_of_power(const Doubles& x) {
  const auto sum = hn::Set(Words{}, exponents_of_inverses);
  return Doubles(hn::BitCast(Doubles::Tag{}, hn::Sub(sum, hn::BitCast(Words{}, x.raw))));
}

/// A double for each lane of a vector of floats.
struct TwoVectors {
  struct Mask {
    SimdMask<double> low, high;
  };
  Doubles low, high;

  TwoVectors() = default;
  PLANISH_INLINE TwoVectors(const Doubles& first, const Doubles& second) : low(first), high(second) {}
  explicit PLANISH_INLINE TwoVectors(double value) : low(value), high(value) {}

  using Self = const TwoVectors&;
  friend PLANISH_INLINE TwoVectors operator+(Self a, Self b) { return {a.low + b.low, a.high + b.high}; }
  friend PLANISH_INLINE TwoVectors operator-(Self a, Self b) { return {a.low - b.low, a.high - b.high}; }
  friend PLANISH_INLINE TwoVectors operator*(Self a, Self b) { return {a.low * b.low, a.high * b.high}; }
  friend PLANISH_INLINE TwoVectors operator/(Self a, Self b) { return {a.low / b.low, a.high / b.high}; }
  friend PLANISH_INLINE TwoVectors operator-(Self a) { return {-a.low, -a.high}; }
  friend PLANISH_INLINE Mask operator<(Self a, Self b) { return {a.low < b.low, a.high < b.high}; }
  friend PLANISH_INLINE TwoVectors root(Self a) { return {root(a.low), root(a.high)}; }
  friend PLANISH_INLINE TwoVectors magnitude(Self a) { return {magnitude(a.low), magnitude(a.high)}; }
  friend PLANISH_INLINE TwoVectors pick(const Mask& mask, Self yes, Self no) {
    return {pick(mask.low, yes.low, no.low), pick(mask.high, yes.high, no.high)};
  }
};

PLANISH_INLINE TwoVectors power_below(const TwoVectors& x) { return {power_below(x.low), power_below(x.high)}; }
PLANISH_INLINE TwoVectors inverse_of_power(const TwoVectors& x) {
  return {inverse_of_power(x.low), inverse_of_power(x.high)};
}

/// The pairs of doubles of every other lane, side by side.
template <class Tag, class Address>
PLANISH_INLINE hn::Vec<Tag> load_pairs(Tag tag, int lane, Address pair_of) {
  constexpr int pairs = static_cast<int>(hn::MaxLanes(Tag{})) / 2;
  if constexpr (pairs == 1) {
    return hn::LoadU(tag, pair_of(lane));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_pairs(half, lane + pairs, pair_of), load_pairs(half, lane, pair_of));
  }
}

/// The two doubles at pair_of(l), for each lane l from `first` on. Loads and shuffles beat the processors' own gathers.
template <class Wide, class Address>
PLANISH_INLINE Vec2<Wide> gather_pairs(int first, Address pair_of) {
  const Doubles::Tag tag;
  if constexpr (std::is_same_v<Wide, Doubles>) {
    const auto even = load_pairs(tag, first, pair_of);
    const auto odd = load_pairs(tag, first + 1, pair_of);
    return {Doubles(hn::InterleaveLower(tag, even, odd)), Doubles(hn::InterleaveUpper(tag, even, odd))};
  } else {
    const Vec2<Doubles> low = gather_pairs<Doubles>(first, pair_of);
    const Vec2<Doubles> high = gather_pairs<Doubles>(first + static_cast<int>(hn::MaxLanes(tag)), pair_of);
    return {{low.x, high.x}, {low.y, high.y}};
  }
}

}  // namespace

template <class T>
struct Lanes<Simd<T>> {
  using Scalar = T;
  using Mask = SimdMask<T>;
  using Wide = std::conditional_t<std::is_same_v<T, float>, TwoVectors, Doubles>;
  using Tag = hn::ScalableTag<T>;
  static constexpr int count = static_cast<int>(hn::MaxLanes(Tag{}));

  static PLANISH_INLINE Simd<T> load(const T* from) { return Simd<T>(hn::LoadU(Tag{}, from)); }
  static PLANISH_INLINE void store(Simd<T> value, T* to) { hn::StoreU(value.raw, Tag{}, to); }
  static PLANISH_INLINE Simd<T> narrow(const Wide& value) {
    if constexpr (std::is_same_v<T, float>) {
      const hn::Half<Tag> half;
      return Simd<T>(hn::Combine(Tag{}, hn::DemoteTo(half, value.high.raw), hn::DemoteTo(half, value.low.raw)));
    } else {
      return value;
    }
  }
  static PLANISH_INLINE Wide widen(Simd<T> value) {
    if constexpr (std::is_same_v<T, float>) {
      const hn::Half<Tag> half;
      return {Doubles(hn::PromoteTo(Doubles::Tag{}, hn::LowerHalf(half, value.raw))),
              Doubles(hn::PromoteTo(Doubles::Tag{}, hn::UpperHalf(half, value.raw)))};
    } else {
      return value;
    }
  }
  static PLANISH_INLINE Vec2<Wide> gather(const Point* from, const Index* at) {
    return gather_pairs<Wide>(0, [=](int l) PLANISH_INLINE_LAMBDA { return &from[at[l]].x; });
  }
  static PLANISH_INLINE Sym2<Wide> gather(const Tensor* from, const Index* at) {
    const Vec2<Wide> first = gather_pairs<Wide>(0, [=](int l) PLANISH_INLINE_LAMBDA { return &from[at[l]].xx; });
    const Vec2<Wide> second = gather_pairs<Wide>(0, [=](int l) PLANISH_INLINE_LAMBDA { return &from[at[l]].xy; });
    return {first.x, first.y, second.y};
  }
  template <class Visit>
  static PLANISH_INLINE void each(Mask mask, Visit visit) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(Tag{}, mask.raw, bytes);
    for (unsigned bits = bytes[0] | bytes[1] << 8U; bits != 0; bits &= bits - 1) visit(__builtin_ctz(bits));
  }
};

template <>
struct Lanes<TwoVectors> {
  using Scalar = double;
  using Mask = TwoVectors::Mask;
  using Half = Lanes<Doubles>;
  static constexpr int count = 2 * Half::count;

  static PLANISH_INLINE TwoVectors load(const double* from) {
    return {Half::load(from), Half::load(from + Half::count)};
  }
  static PLANISH_INLINE void store(const TwoVectors& value, double* to) {
    Half::store(value.low, to);
    Half::store(value.high, to + Half::count);
  }
};

}  // namespace planish::detail
