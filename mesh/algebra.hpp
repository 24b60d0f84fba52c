// Plane vectors and symmetric tensors over any number type: float, double, SIMD lanes or dual numbers.
#pragma once

#include <cmath>

#include "mesh/portable.hpp"

namespace planish::detail {

// The operations that a number type provides. SIMD types add their own overloads.

PLANISH_INLINE double root(double x) { return ::sqrt(x); }
PLANISH_INLINE float magnitude(float x) { return ::fabsf(x); }
PLANISH_INLINE double magnitude(double x) { return ::fabs(x); }
PLANISH_INLINE double value_of(double x) { return x; }
PLANISH_INLINE bool any(bool mask) { return mask; }
PLANISH_INLINE bool both(bool a, bool b) { return a && b; }
PLANISH_INLINE bool either(bool a, bool b) { return a || b; }

/// a * b + c. Fused for floats, which only the node move uses; doubles also serve code that is compiled for
/// processors that cannot fuse.
template <class T>
PLANISH_INLINE T mad(const T& a, const T& b, const T& c) {
  return a * b + c;
}
PLANISH_INLINE float mad(float a, float b, float c) { return ::fmaf(a, b, c); }

template <class T>
PLANISH_INLINE T scaled(const T& x, double constant) {
  return x * T(constant);
}

template <class T>
PLANISH_INLINE T inverse(const T& x) {
  return T(1.0) / x;
}

#ifdef __CUDA_ARCH__
// The correctly rounded 1 / x and sqrt(x), without the branch that extends them beyond 1e-30 < |x| < 1e30. Floats
// serve only cells of a decent quality in a frame of their own size, and a trial that strays so far is rejected
// whichever way it rounds.
PLANISH_INLINE float inverse(float x) {
  float guess;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
  return mad(guess, mad(-x, guess, 1.0F), guess);
}
PLANISH_INLINE float root(float x) {
  float scale;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(scale) : "f"(x));
  const float guess = x * scale;
  return mad(mad(-guess, guess, x), 0.5F * scale, guess);
}
#else
PLANISH_INLINE float root(float x) { return ::sqrtf(x); }
#endif

template <class T>
PLANISH_INLINE T pick(bool mask, T yes, T no) {
  return mask ? yes : no;
}

// Spelt out so that a NaN gives the same answer on every processor.
template <class T>
PLANISH_INLINE T lesser(T a, T b) {
  return pick(a < b, a, b);
}
template <class T>
PLANISH_INLINE T greater(T a, T b) {
  return pick(b < a, a, b);
}

PLANISH_INLINE bool finite(double x) { return magnitude(x) < infinity; }

/// The greatest power of two up to a positive number, and the inverse of such a power.
inline constexpr std::uint64_t exponent_bits = 0x7ff0000000000000U;
inline constexpr std::uint64_t exponents_of_inverses = 0x7fe0000000000000U;  ///< the sum of the two
PLANISH_INLINE double power_below(double x) { return double_from(bits_of(x) & exponent_bits); }
PLANISH_INLINE double inverse_of_power(double x) { return double_from(exponents_of_inverses - bits_of(x)); }

template <class T>
struct alignas(2 * alignof(T)) Vec2 {
  T x, y;

  friend PLANISH_INLINE Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
  friend PLANISH_INLINE Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
  friend PLANISH_INLINE Vec2 operator*(const T& s, const Vec2& a) { return {s * a.x, s * a.y}; }
  friend PLANISH_INLINE T dot(const Vec2& a, const Vec2& b) { return mad(a.x, b.x, a.y * b.y); }
  friend PLANISH_INLINE Vec2 mad(const T& s, const Vec2& a, const Vec2& b) {
    return {mad(s, a.x, b.x), mad(s, a.y, b.y)};
  }
  friend PLANISH_INLINE T cross(const Vec2& a, const Vec2& b) { return mad(a.x, b.y, -(a.y * b.x)); }
  friend PLANISH_INLINE T length(const Vec2& a) { return root(dot(a, a)); }
  /// Turned a quarter, anticlockwise.
  friend PLANISH_INLINE Vec2 turned(const Vec2& a) { return {-a.y, a.x}; }
};

template <class T>
struct Sym2 {
  T xx, xy, yy;

  friend PLANISH_INLINE Sym2 operator+(const Sym2& a, const Sym2& b) { return {a.xx + b.xx, a.xy + b.xy, a.yy + b.yy}; }
  friend PLANISH_INLINE Sym2 operator-(const Sym2& a, const Sym2& b) { return {a.xx - b.xx, a.xy - b.xy, a.yy - b.yy}; }
  friend PLANISH_INLINE Sym2 operator*(const T& s, const Sym2& a) { return {s * a.xx, s * a.xy, s * a.yy}; }
  friend PLANISH_INLINE Vec2<T> operator*(const Sym2& m, const Vec2<T>& v) {
    return {mad(m.xx, v.x, m.xy * v.y), mad(m.xy, v.x, m.yy * v.y)};
  }
  friend PLANISH_INLINE Sym2 mad(const T& s, const Sym2& a, const Sym2& b) {
    return {mad(s, a.xx, b.xx), mad(s, a.xy, b.xy), mad(s, a.yy, b.yy)};
  }
  friend PLANISH_INLINE T determinant(const Sym2& m) { return mad(m.xx, m.yy, -(m.xy * m.xy)); }
  friend PLANISH_INLINE T trace(const Sym2& m) { return m.xx + m.yy; }
  friend PLANISH_INLINE Sym2 adjugate(const Sym2& m) { return {m.yy, -m.xy, m.xx}; }
  /// The sum of the entries' products.
  friend PLANISH_INLINE T contract(const Sym2& a, const Sym2& b) {
    return mad(a.xx, b.xx, mad(a.xy + a.xy, b.xy, a.yy * b.yy));
  }
};

template <class T>
PLANISH_INLINE Sym2<T> outer(const Vec2<T>& a) {
  return {a.x * a.x, a.x * a.y, a.y * a.y};
}

/// m + a bᵀ + b aᵀ
template <class T>
PLANISH_INLINE Sym2<T> plus_outer_sum(const Sym2<T>& m, const Vec2<T>& a, const Vec2<T>& b) {
  return {mad(a.x + a.x, b.x, m.xx), mad(a.x, b.y, mad(a.y, b.x, m.xy)), mad(a.y + a.y, b.y, m.yy)};
}

/// m + s a aᵀ
template <class T>
PLANISH_INLINE Sym2<T> plus_outer(const Sym2<T>& m, const T& s, const Vec2<T>& a) {
  const Vec2<T> b = s * a;
  return {mad(a.x, b.x, m.xx), mad(a.x, b.y, m.xy), mad(a.y, b.y, m.yy)};
}

/// The identity as a metric, which costs nothing to apply.
struct Euclid {
  template <class T>
  friend PLANISH_INLINE Vec2<T> operator*(Euclid /*metric*/, const Vec2<T>& v) {
    return v;
  }
};

template <class Metric, class T>
PLANISH_INLINE T length2(const Metric& metric, const Vec2<T>& v) {
  return dot(v, metric * v);
}

using Point = Vec2<double>;
using Tensor = Sym2<double>;

PLANISH_INLINE bool same(const Point& a, const Point& b) { return a.x == b.x && a.y == b.y; }

PLANISH_INLINE Point at_most(const Point& way, double longest) {
  return length(way) > longest ? (longest / length(way)) * way : way;
}

}  // namespace planish::detail
