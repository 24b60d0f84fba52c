// Target::shape: equilateral triangles and squares, of any size.
#pragma once

#include "smoothing/targets/target.hpp"

namespace planish::detail {

struct ShapeTarget : TargetSource {
  static constexpr TargetTraits traits{.name = Target::shape, .objective = Objective::shape};
};

}  // namespace planish::detail
