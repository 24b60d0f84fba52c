// Moves nodes only to coordinates that a float can hold, so that what was scored is what is stored.
#pragma once

#include "smoothing/placements/placement.hpp"

namespace planish::detail {

struct SinglePrecision : Placement {
  bool on = false;

  template <class Exec>
  static SinglePrecision prepare(Workspace<Exec>& workspace) {
    return {{}, workspace.caller.single_precision};
  }
  [[nodiscard]] PLANISH_INLINE bool active() const { return on; }
  PLANISH_INLINE void constrain(Index /*node*/, const Track& /*from*/, const Point& /*offset*/, Place& to) const {
    to.at = {nearest_float(to.at.x), nearest_float(to.at.y)};
  }
};

}  // namespace planish::detail
