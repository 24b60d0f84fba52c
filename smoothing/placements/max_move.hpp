// Keeps each node within a radius of its input position.
#pragma once

#include "mesh/topology.hpp"
#include "smoothing/placements/placement.hpp"

namespace planish::detail {

/// Options::max_move times the mean length of each free node's input edges, or its tether if that is less.
/// Null if there is no limit.
template <class Exec>
const double* move_radii(Workspace<Exec>& workspace) {
  const double factor = workspace.options.max_move;
  const double* tethers = workspace.tethers.size() > 0 ? workspace.tethers.data() : nullptr;
  if (factor == 0) return tethers;
  const Index free_nodes = workspace.input.topology().free_nodes();
  const Fans fans = workspace.input.topology().fans();
  const Positions points = workspace.input.positions();
  double* radius = workspace.arena.keep(workspace.exec.template allocate<double>(free_nodes));
  workspace.exec.for_each("move radii", free_nodes, [=] PLANISH_HD(Index node) {
    radius[node] = lesser(factor * fans.mean_edge_length(node, points), tethers != nullptr ? tethers[node] : infinity);
  });
  return radius;
}

struct MaxMove : Placement {
  const double* radii = nullptr;
  Positions origins{};

  template <class Exec>
  static MaxMove prepare(Workspace<Exec>& workspace) {
    return {{}, move_radii(workspace), workspace.input.positions()};
  }
  [[nodiscard]] PLANISH_INLINE bool active() const { return radii != nullptr; }
  [[nodiscard]] PLANISH_INLINE bool allows(Index node, const Vector3& at) const {
    return !active() || length(at - origins[node]) <= radii[node];
  }

  template <class V>
  PLANISH_INLINE void constrain(Index node, const TrackIn<V>& /*from*/, const V& /*offset*/, PlaceIn<V>& to) const {
    const V origin = origins.as<V>(node);
    const double distance = length(to.at - origin);
    if (distance > radii[node]) to.at = origin + (radii[node] / distance) * (to.at - origin);
  }
};

}  // namespace planish::detail
