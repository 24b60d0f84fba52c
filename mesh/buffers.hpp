// Whole-array operations on an executor's buffers.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "mesh/portable.hpp"

namespace planish::detail {

template <class Values>
using ElementOf = std::remove_pointer_t<decltype(std::declval<Values>().data())>;

template <class Exec, class Values>
Values copy_of(Exec& exec, const Values& values) {
  Values copy = exec.template allocate<ElementOf<Values>>(values.size());
  exec.copy(values.data(), values.size(), copy.data());
  return copy;
}

/// A copy, where the executor's loops can reach it.
template <class Exec, class T>
Buffer<Exec, T> from_host(Exec& exec, const T* values, std::size_t count) {
  auto copy = exec.template allocate<T>(count);
  exec.copy(exec.borrow(values, count, 1).rows.data, count, copy.data());
  return copy;
}
template <class Exec, class T>
Buffer<Exec, T> from_host(Exec& exec, const std::vector<T>& values) {
  return from_host(exec, values.data(), values.size());
}

/// Element i of the result is values[from[i]].
template <class Exec, class Values>
Values permuted(Exec& exec, const Values& values, const Index* from) {
  Values result = exec.template allocate<ElementOf<Values>>(values.size());
  const ElementOf<Values>* source = values.data();
  ElementOf<Values>* target = result.data();
  exec.for_each("permute", values.size(), [=] PLANISH_HD(Index i) { target[i] = source[from[i]]; });
  return result;
}

template <class Exec>
Buffer<Exec, Index> inverse_of(Exec& exec, const Buffer<Exec, Index>& permutation) {
  auto inverse = exec.template allocate<Index>(permutation.size());
  const Index* from = permutation.data();
  Index* to = inverse.data();
  exec.for_each("invert order", permutation.size(), [=] PLANISH_HD(Index i) { to[from[i]] = i; });
  return inverse;
}

/// Owns buffers of any type, for those who need only pointers to them.
class Arena {
 public:
  template <class Values>
  ElementOf<Values>* keep(Values values) {
    ElementOf<Values>* data = values.data();
    kept_.push_back(std::make_shared<Values>(std::move(values)));
    return data;
  }
  void clear() { kept_.clear(); }

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace planish::detail
