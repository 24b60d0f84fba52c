// Puts a node of the working mesh at an offset from its place at rest.
#pragma once

#include "smoothing/placements/single_precision.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

class Carrier {
 public:
  template <class Exec>
  explicit Carrier(Workspace<Exec>& workspace)
      : points_(workspace.mesh.points.data()),
        rest_(workspace.target.rest),
        rounding_(SinglePrecision::prepare(workspace)) {}

  PLANISH_INLINE void carry(Index node, const Point& shift) const {
    // Adding 0 would lose the sign of a zero.
    Place to{same(shift, Point{0, 0}) ? rest_[node] : rest_[node] + shift, {}};
    if (rounding_.active()) rounding_.constrain(node, {}, shift, to);
    points_[node] = to.at;
  }

 private:
  Point* points_;
  const Point* rest_;
  SinglePrecision rounding_;
};

}  // namespace planish::detail
