// Reductions whose result does not depend on the order of the terms.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

/// The least of some values.
template <class T>
struct Least {
  T value;
  PLANISH_INLINE void merge(const Least& other) { value = lesser(value, other.value); }
};

struct Count {
  std::int64_t value = 0;
  PLANISH_INLINE void merge(const Count& other) { value += other.value; }
};

/// A sum in fixed point: room for max_cells terms of magnitude up to 2, to 10 decimal places.
struct FixedSum {
  static constexpr double unit = 4294967296.0;
  std::int64_t steps = 0;

  PLANISH_INLINE void add(double term) { steps += static_cast<std::int64_t>(term * unit + (term < 0 ? -0.5 : 0.5)); }
  PLANISH_INLINE void merge(const FixedSum& other) { steps += other.steps; }
  [[nodiscard]] double value() const { return static_cast<double>(steps) / unit; }
};

/// The first index below `count` that passes the test, or `none`.
template <class Exec, class Test>
Index first_where(Exec& exec, const char* name, Index count, Test test) {
  const auto first = exec.reduce(name, count, Least<Index>{last_index}, [=] PLANISH_HD(Index i, Least<Index> & found) {
    if (test(i)) found.merge({i});
  });
  return first.value == last_index ? none : first.value;
}

template <class Exec, class Test>
std::int64_t count_where(Exec& exec, const char* name, Index count, Test test) {
  return exec.reduce(name, count, Count{}, [=] PLANISH_HD(Index i, Count & found) { found.value += test(i); }).value;
}

/// The sum of terms of any scale, accurate relative to the largest.
template <class Exec, class Term>
double ordered_sum(Exec& exec, const char* name, Index count, Term term) {
  const auto least = exec.reduce(name, count, Least<double>{0}, [=] PLANISH_HD(Index i, Least<double> & found) {
    found.merge({-magnitude(term(i))});
  });
  const double scale = -least.value;
  if (!(scale > 0 && finite(scale))) return scale;
  const auto sum =
      exec.reduce(name, count, FixedSum{}, [=] PLANISH_HD(Index i, FixedSum & total) { total.add(term(i) / scale); });
  return scale * sum.value();
}

}  // namespace planish::detail
