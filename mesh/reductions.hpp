// Reductions whose result does not depend on the order of the terms. Those of a piece of a mesh take in all ranks'
// terms, but for `first_where`.
#pragma once

#include "mesh/algebra.hpp"
#include "mesh/seams.hpp"

namespace planish::detail {

/// The least of some values.
template <class T>
struct Least {
  T value;
  PLANISH_INLINE void add(T candidate) { value = lesser(value, candidate); }
  PLANISH_INLINE void merge(const Least& other) { add(other.value); }
};

/// The least of some values, and the first index that has it.
struct LeastAt {
  double value = infinity;
  Index index = last_index;

  PLANISH_INLINE void add(double candidate, Index at) {
    if (candidate > value || (candidate == value && at > index)) return;
    value = candidate;
    index = at;
  }
  PLANISH_INLINE void merge(const LeastAt& other) { add(other.value, other.index); }
};

struct Count {
  std::int64_t value = 0;
  PLANISH_INLINE void merge(const Count& other) { value += other.value; }
};

/// A sum in fixed point: room for `last_index` terms of magnitude up to 1, to 10 decimal places.
struct FixedSum {
  static constexpr double unit = 4294967296.0;
  std::int64_t steps = 0;

  PLANISH_INLINE void add(double term) { steps += static_cast<std::int64_t>(term * unit + (term < 0 ? -0.5 : 0.5)); }
  PLANISH_INLINE void merge(const FixedSum& other) { steps += other.steps; }
  [[nodiscard]] double value() const { return static_cast<double>(steps) / unit; }
};

/// The loop bodies of the functions below, told apart by what they add to. nvcc cannot name a lambda in a template
/// that takes another lambda.
template <class Function>
struct Reducer {
  Function f;
  double scale = 1;

  PLANISH_HD void operator()(Index i, Least<Index>& first) const { first.add(f(i) ? i : last_index); }
  PLANISH_HD void operator()(Index i, Count& count) const { count.value += f(i) ? 1 : 0; }
  PLANISH_HD void operator()(Index i, Least<double>& least) const { least.add(-magnitude(f(i))); }
  PLANISH_HD void operator()(Index i, FixedSum& sum) const { sum.add(f(i) / scale); }
};

/// The first index below `count` that passes the test, or `none`. Every index is tested.
template <class Exec, class Test>
Index first_where(Exec& exec, const char* name, Index count, Test test) {
  const Index first = exec.reduce(name, count, Least<Index>{last_index}, Reducer<Test>{test}).value;
  return first == last_index ? none : first;
}

template <class Exec, class Test>
std::int64_t count_where(Exec& exec, const char* name, Index count, Test test) {
  return merged(exec.seams, exec.reduce(name, count, Count{}, Reducer<Test>{test})).value;
}

template <class Exec, class Term>
double greatest_magnitude(Exec& exec, const char* name, Index count, Term term) {
  return magnitude(merged(exec.seams, exec.reduce(name, count, Least<double>{0}, Reducer<Term>{term})).value);
}

/// The sum of terms of any scale, accurate relative to the largest.
template <class Exec, class Term>
double ordered_sum(Exec& exec, const char* name, Index count, Term term) {
  const double scale = greatest_magnitude(exec, name, count, term);
  if (!(scale > 0 && finite(scale))) return scale;
  return scale * merged(exec.seams, exec.reduce(name, count, FixedSum{}, Reducer<Term>{term, scale})).value();
}

}  // namespace planish::detail
