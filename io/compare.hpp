// Comparing the values of arrays.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

namespace planish::io {

/// NaN is the same as NaN.
inline bool is_same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

template <class Values>
bool varies(const Values& values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
}

}  // namespace planish::io
