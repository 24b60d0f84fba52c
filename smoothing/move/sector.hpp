// One cell and the moving node, in that node's frame.
#pragma once

#include "smoothing/move/lanes.hpp"

namespace planish::detail {

template <class R>
struct Neighbour {
  Vec2<R> at;
  Sym2<R> tensor;  ///< only with a metric
  Vec2<R> rest;    ///< only with a reference: from the node to it, at rest
};

/// One cell of the fan: the node, then `next`, `opposite` (in a quad) and `previous`.
template <class R>
struct Sector {
  Neighbour<R> next, opposite, previous;
  MaskOf<R> live;  ///< false in a lane that has a gap here, another kind of cell, or fewer cells
};

/// The moving node at a position that is being scored.
template <class R>
struct Trial {
  Vec2<R> at;
  Sym2<R> tensor;    ///< with a metric: the input's, interpolated here,
  Sym2<R> tensor_x;  ///< and its derivatives
  Sym2<R> tensor_y;
};

}  // namespace planish::detail
