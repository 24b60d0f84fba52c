// All that a sweep works on, as pointers into the executor's memory.
#pragma once

#include "mesh/locate.hpp"
#include "smoothing/placements/table.hpp"
#include "smoothing/surface/data.hpp"
#include "smoothing/targets/target.hpp"
#include "smoothing/working_view.hpp"

namespace planish::detail {

struct Scene {
  WorkingView mesh;
  InputView input;
  TargetData target;
  Placements placements;
  SurfaceData surface;
};

}  // namespace planish::detail
