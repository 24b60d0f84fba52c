// Moves nodes only to coordinates that a float can hold, so that what was scored is what is stored.
#pragma once

#include "smoothing/placements/placement.hpp"

namespace planish::detail {

struct SinglePrecision : Placement {
  bool on = false;

  template <class Exec>
  static SinglePrecision prepare(Workspace<Exec>& workspace) {
    // The coordinates in a tilted plane are not the caller's. round_to_output sees to those.
    return {{}, workspace.caller.single_precision && !workspace.input.chart().tilted()};
  }
  [[nodiscard]] PLANISH_INLINE bool active() const { return on; }
  template <class V>
  PLANISH_INLINE void constrain(Index /*node*/, const TrackIn<V>& /*from*/, const V& /*offset*/, PlaceIn<V>& to) const {
    to.at = nearest_floats(to.at);
  }
};

}  // namespace planish::detail
