// The eigenvalues of one symmetric tensor relative to another, and the tensor with the same axes and other ones.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

class Eigenvalues {
 public:
  /// `base` must be positive definite.
  PLANISH_INLINE explicit Eigenvalues(const Tensor& tensor, const Tensor& base = {1, 0, 1})
      : tensor_(tensor), base_(base) {
    const double per_base = 1 / determinant(base);
    const double mean = contract(adjugate(base), tensor) * per_base / 2;
    const double spread = root(greater(mean * mean - determinant(tensor) * per_base, 0.0));
    low_ = mean - spread;
    high_ = mean + spread;
  }

  [[nodiscard]] PLANISH_INLINE double low() const { return low_; }
  [[nodiscard]] PLANISH_INLINE double high() const { return high_; }

  /// The two must not be further apart than those that they replace, or rounding would choose the axes.
  [[nodiscard]] PLANISH_INLINE Tensor replaced(double for_low, double for_high) const {
    const double slope = high_ > low_ ? (for_high - for_low) / (high_ - low_) : 0;
    return mad(slope, tensor_ - low_ * base_, for_low * base_);
  }
  [[nodiscard]] PLANISH_INLINE Tensor absolute() const { return replaced(magnitude(low_), magnitude(high_)); }
  [[nodiscard]] PLANISH_INLINE Tensor clamped(double least, double most = infinity) const {
    return replaced(lesser(greater(low_, least), most), lesser(greater(high_, least), most));
  }

 private:
  Tensor tensor_, base_;
  double low_, high_;
};

}  // namespace planish::detail
