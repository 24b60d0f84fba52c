// A target says what each cell should be. It is data, which an objective reads and a source fills.
#pragma once

#include "mesh/algebra.hpp"
#include "smoothing/move/pass.hpp"

namespace planish::detail {

template <class Exec>
struct Workspace;

struct CellTarget {
  Tensor shape;  ///< a metric of determinant 1, in which the wanted cell is ideal
  double area;
};

/// Nodes are numbered as in the input mesh. With all of it null, cells should be equilateral or square.
struct TargetData {
  const Tensor* metric = nullptr;  ///< for Objective::metric: at the input's nodes, and linear between them

  const CellTarget* cells = nullptr;  ///< for Objective::cell_target,
  const Point* anchors = nullptr;     ///< with the place that a weak spring ties each node to
};

/// What the schedule needs to know of a target.
struct TargetTraits {
  Target name;
  Objective objective;
  bool lifts = true;       ///< the worst cells are lifted after relaxing
  bool from_mesh = false;  ///< it is taken from the mesh as untangling leaves it
};

enum class TargetEvent {
  loaded,     ///< the working mesh is the input, and has not been measured yet
  untangled,  ///< nodes have moved with no regard for the target
  settled,    ///< the mesh is as valid as it will get; only for a target that is `from_mesh`
};

/// The base of a source of targets, which adds `static constexpr TargetTraits traits` and answers the events that
/// concern it. Its arrays go in the workspace's arena.
struct TargetSource {
  template <class Exec>
  static void loaded(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void untangled(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void settled(Workspace<Exec>& /*workspace*/) {}
};

}  // namespace planish::detail
