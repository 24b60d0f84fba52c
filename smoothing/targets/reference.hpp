// Target::reference: each cell as it is at rest, in shape and size.
#pragma once

#include "smoothing/motion/predictor.hpp"

namespace planish::detail {

struct ReferenceTarget : TargetSource {
  static constexpr TargetTraits traits{.name = Target::reference, .objective = Objective::reference};

  template <class Exec>
  static void loaded(Workspace<Exec>& workspace) {
    const Topology<Exec>& topology = workspace.input.topology();
    const Point* rest = workspace.target.rest = workspace.arena.keep(
        gather_points(workspace.exec, workspace.caller_reference.rows, workspace.input.chart(), topology.ids));
    const CellTable cells = topology.cells();
    const Index invalid = first_where(workspace.exec, "check reference", cells.count, [=] PLANISH_HD(Index cell) {
      return cells.is_movable(cell) && !(quality_of(cells.outline(cell, rest)) > 0);
    });
    if (invalid != none) {
      throw MeshError("in the reference, " + cell_name(workspace.caller, invalid) +
                      " is inverted or flat; smooth the reference first");
    }
  }

  template <class Exec>
  static void starting(Workspace<Exec>& workspace) {
    predict_motion(workspace);
    workspace.origins = workspace.arena.keep(copy_of(workspace.exec, workspace.mesh.points));
  }
};

}  // namespace planish::detail
