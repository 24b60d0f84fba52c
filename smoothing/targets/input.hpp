// Target::automatic and Target::input: the cells as they were meant, less their noise.
#pragma once

#include <string>

#include "smoothing/focus.hpp"
#include "smoothing/targets/estimate.hpp"
#include "smoothing/targets/layer_loss.hpp"

namespace planish::detail {

/// A node moves only if its cells' summed 1 / q falls by more than this over the length of its shortest edge. Noise
/// pushes harder. The drift of a graded mesh towards regular cells does not, so it stops, and a second run does not
/// resume it.
inline constexpr float grading_friction = 0.12F;

struct EstimatedTarget : TargetSource {
  template <class Exec>
  static void untangled(Workspace<Exec>& workspace) {
    release_moved_nodes(workspace);
  }

  template <class Exec>
  static void settled(Workspace<Exec>& workspace) {
    if (workspace.target.kept_cells != nullptr) aim_at_denoised(workspace);
  }

  /// What a guard has kept a node from, no later move should strain for.
  template <class Exec>
  static void denoised(Workspace<Exec>& workspace) {
    set_cell_targets(workspace, workspace.mesh.positions());
  }

  /// The result is judged by the targets that the input was. But those of a lost layer were taken from its ruin, and
  /// would pass it for sound.
  template <class Exec>
  static void smoothed(Workspace<Exec>& workspace) {
    TargetData& target = workspace.target;
    if (target.places == nullptr) return;
    if (warn_of_lost_layers(workspace)) {
      target.corners = nullptr;
    } else if (workspace.options.assess) {
      set_cell_targets(workspace, workspace.mesh.reordered(workspace.exec, {target.places}).positions);
    }
  }
};

struct AutomaticTarget : EstimatedTarget {
  static constexpr TargetTraits traits{
      .name = Target::automatic, .objective = Objective::shape, .friction = grading_friction};

  template <class Exec>
  static void measured(Workspace<Exec>& workspace) {
    estimate_intent(workspace, 1);
    workspace.report.target = workspace.target.stretched_cells > 0 ? Target::input : Target::shape;
  }

  template <class Exec>
  static void smoothed(Workspace<Exec>& workspace) {
    EstimatedTarget::smoothed(workspace);
    if (workspace.target.corners == nullptr || workspace.options.sweeps == 0) return;
    warn(workspace.report, Code::stretching_kept,
         std::to_string(workspace.target.stretched_cells) +
             " cells look stretched or skewed on purpose, and are kept so");
  }
};

/// For a caller who knows that the mesh is as it was meant, so that less evidence will do, and less should move.
struct InputTarget : EstimatedTarget {
  static constexpr TargetTraits traits{
      .name = Target::input, .objective = Objective::shape, .friction = 3 * grading_friction};

  template <class Exec>
  static void measured(Workspace<Exec>& workspace) {
    estimate_intent(workspace, sure_stretch_in_grid);
  }
};

}  // namespace planish::detail
