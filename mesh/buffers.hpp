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
