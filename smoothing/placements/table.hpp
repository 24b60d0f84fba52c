// The table of placements, in the order in which they act.
#pragma once

#include "smoothing/placements/max_move.hpp"
#include "smoothing/placements/single_precision.hpp"
#include "smoothing/placements/slide.hpp"

namespace planish::detail {

using Placements = PlacementChain<MaxMove, Slide, SinglePrecision>;

}  // namespace planish::detail
