// Moves nodes only to coordinates that a float can hold, so that what was scored is what is stored.
#pragma once

#include "smoothing/placements/placement.hpp"

namespace planish::detail {

struct SinglePrecision : Placement {
  bool on = false;

  template <class Exec>
  static SinglePrecision prepare(Workspace<Exec>& workspace) {
    // Those of a tilted plane and of the sphere are not the caller's. round_to_output and Globe::held see to them.
    const auto& chart = workspace.input.chart();
    return {{}, workspace.caller.single_precision && !chart.tilted() && !chart.spherical()};
  }
  [[nodiscard]] PLANISH_INLINE bool active() const { return on; }
  template <class V>
  PLANISH_INLINE void constrain(Index /*node*/, const TrackIn<V>& /*from*/, const V& /*offset*/, PlaceIn<V>& to) const {
    to.at = nearest_floats(to.at);
  }
};

}  // namespace planish::detail
