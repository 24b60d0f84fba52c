// What lets one source serve the CPU and the GPU.
//
// Set-up and statistics are templates on an executor, which owns memory and runs loops. There are two:
// smoothing/cpu/executor.hpp, which documents the interface, and smoothing/cuda/executor.cuh. Loop bodies use only
// +, -, *, / and sqrt, and combine results only with min, max or integers, so both give the same bits.
#pragma once

#include <cstdint>
#include <limits>

#ifdef __CUDACC__
#define PLANISH_HD __host__ __device__
#define PLANISH_INLINE __host__ __device__ __forceinline__
#define PLANISH_INLINE_LAMBDA __attribute__((always_inline))
#elif defined(__SANITIZE_ADDRESS__)
// Instrumented and inlined, the node move takes minutes to compile.
#define PLANISH_HD
#define PLANISH_INLINE inline
#define PLANISH_INLINE_LAMBDA
#define PLANISH_FLATTEN
#else
#define PLANISH_HD
#define PLANISH_FLATTEN __attribute__((flatten))

// Forced, because the node move is compiled once per instruction set: an out-of-line copy built for AVX-512 could
// be the one that the linker keeps.
#define PLANISH_INLINE inline __attribute__((always_inline))
#define PLANISH_INLINE_LAMBDA __attribute__((always_inline))
#endif

// For a large function outside the node move, which the compiler may inline or not. Forced, those take minutes to
// compile.
#define PLANISH_FUNCTION PLANISH_HD inline

// For one that only some kinds of mesh need, and that is compiled once however many loops call it.
#ifdef __CUDACC__
#define PLANISH_OUTLINED __host__ __device__ __noinline__ inline
#else
#define PLANISH_OUTLINED __attribute__((noinline)) inline
#endif

#ifdef __CUDA_ARCH__
#define PLANISH_UNROLL _Pragma("unroll")
#define PLANISH_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define PLANISH_UNROLL
#define PLANISH_NO_UNROLL
#else
#define PLANISH_UNROLL _Pragma("GCC unroll 8")
#define PLANISH_NO_UNROLL _Pragma("GCC unroll 1")
#endif

namespace planish::detail {

using Index = std::int32_t;  ///< a node, a cell or a corner
using Slot = std::uint32_t;  ///< a place in an adjacency array; widened before it is multiplied
inline constexpr Index none = -1;
inline constexpr Index last_index = std::numeric_limits<Index>::max();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Exec, class T>
using Buffer = typename Exec::template Buffer<T>;

/// A bijection that scatters consecutive numbers (the finaliser of MurmurHash3).
PLANISH_INLINE std::uint32_t scramble(std::uint32_t x) {
  x = (x ^ (x >> 16U)) * 0x85ebca6bU;
  x = (x ^ (x >> 13U)) * 0xc2b2ae35U;
  return x ^ (x >> 16U);
}

PLANISH_INLINE std::uint32_t digest(std::uint64_t x) {
  return scramble(static_cast<std::uint32_t>(x) + scramble(static_cast<std::uint32_t>(x >> 32U) + 1));
}

/// std::lower_bound, for the GPU too.
template <class T>
PLANISH_INLINE Index first_not_below(const T* sorted, Index first, Index end, T value) {
  while (first < end) {
    const Index middle = first + (end - first) / 2;
    if (sorted[middle] < value) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

// Relaxed atomics, for the few places where the iterations of one loop meet.

template <class T>
PLANISH_INLINE T atomic_load(const T* at) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(at);
#else
  return __atomic_load_n(at, __ATOMIC_RELAXED);
#endif
}

template <class T, class Value>
PLANISH_INLINE void atomic_store(T* at, Value value) {
#ifdef __CUDA_ARCH__
  *at = static_cast<T>(value);
#else
  auto stored = static_cast<T>(value);
  __atomic_store(at, &stored, __ATOMIC_RELAXED);
#endif
}

template <class T>
PLANISH_INLINE T atomic_add(T* at, T value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(at, value);
#else
  return __atomic_fetch_add(at, value, __ATOMIC_RELAXED);
#endif
}

/// Stores `value` if `*at` is `expected`, and says whether it did.
template <class T>
PLANISH_INLINE bool atomic_replace(T* at, T expected, T value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(at, expected, value) == expected;
#else
  return __atomic_compare_exchange_n(at, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

template <class T>
PLANISH_INLINE void atomic_max(T* at, T value) {
  for (T seen = atomic_load(at); seen < value && !atomic_replace(at, seen, value);) seen = atomic_load(at);
}

/// The place of the lowest bit that is set.
PLANISH_INLINE int lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

PLANISH_INLINE std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

PLANISH_INLINE double double_from(std::uint64_t bits) {
  double value = 0;
  __builtin_memcpy(&value, &bits, sizeof bits);
  return value;
}

/// The nearest value that a float can hold. Volatile, because GCC 12 drops such casts when it vectorises a pair of
/// them.
PLANISH_INLINE double nearest_float(double value) {
#ifdef __CUDA_ARCH__
  return static_cast<float>(value);
#else
  const volatile auto narrow = static_cast<float>(value);
  return narrow;
#endif
}

}  // namespace planish::detail
