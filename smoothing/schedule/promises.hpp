// The guarantees on quality, as limits for one call.
#pragma once

#include "mesh/survey.hpp"
#include "smoothing/targets/target.hpp"

namespace planish::detail {

struct Promises {
  Guards guards;        ///< what each move is held to, which leaves room for rounding
  Angles angles{0, 0};  ///< what the result is held to
  std::size_t most_inverted = 0;
  /// A flip that mends a triangle with no free node gives its poor share to cells that have one, and so lowers `worst`.
  double least_min = -infinity;
  double least_worst = -infinity;
  double least_mean = -infinity;
  /// The same for a tangled mesh, which is promised nothing. It is held to this, or to as much of its mean once
  /// untangled.
  double aimed_mean = -infinity;
  bool within_limits = true;  ///< cleared if a field or an edge is known to be beyond its limit

  /// `reported` is the target that the report gives.
  Promises(const Options& options, const TargetTraits& target, Target reported, const Quality& input,
           const Angles& input_angles);

  /// The moves and the schedule keep the promises by themselves. This is the check that they did.
  [[nodiscard]] bool kept_by(const Quality& result, const Angles& result_angles) const;
};

}  // namespace planish::detail
