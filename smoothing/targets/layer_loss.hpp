// Finds a wall layer that its wall has moved through, or away from. Smoothing cannot carry a layer along.
#pragma once

#include <string>

#include "mesh/warn.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// Undoing a local tangle changes a few cells. This many are a stretch of a layer.
inline constexpr int fewest_lost_cells = 8;
/// A wall's y+ that is out by this factor changes the solution.
inline constexpr double lost_height_factor = 2;
/// Layers thicken away from their wall, so a wall cell this many times the size of the next has been torn open.
inline constexpr double torn_wall_factor = 4;

/// The free nodes that have a far larger cell towards a wall than any kept one away from it.
template <class Exec>
std::int64_t count_torn_nodes(Workspace<Exec>& workspace) {
  const WorkingView mesh = workspace.mesh.view();
  const std::uint8_t* kept = workspace.target.kept_cells;
  return count_where(workspace.exec, "torn layers", workspace.mesh.topology->free_nodes(), [=] PLANISH_HD(Index node) {
    bool beside_wall = mesh.slides(node);
    mesh.fans.for_each_neighbour(node, [&](Index other) { beside_wall |= mesh.roles[other] != Role::free; });
    if (!beside_wall) return false;
    Least<double> at_wall{infinity};
    double in_layer = 0;
    mesh.fans.for_each_corner(node, [&](Index corner) {
      const Index cell = mesh.cells.cell_of(corner);
      const double area = mesh.cells.area(cell, mesh.positions());
      if (mesh.touches_boundary(cell)) return at_wall.add(area);
      in_layer = kept[cell] != 0 ? greater(in_layer, area) : infinity;
    });
    return finite(at_wall.value) && in_layer > 0 && at_wall.value > torn_wall_factor * in_layer;
  });
}

/// The kept cells that were valid and have lost their height, if the input has inverted cells at a wall.
template <class Exec>
std::int64_t count_crushed_cells(Workspace<Exec>& workspace) {
  if (workspace.report.before.inverted == 0) return 0;
  const WorkingView mesh = workspace.mesh.view();
  const InputView input = workspace.input.view();
  const std::uint8_t* kept = workspace.target.kept_cells;
  const CellQuality first = workspace.input.quality(nullptr);
  const std::int64_t pierced =
      count_where(workspace.exec, "pierced walls", mesh.cells.count, [=] PLANISH_HD(Index cell) {
        return !mesh.cells.is_ghost(cell) && mesh.touches_boundary(cell) && first(cell) <= 0;
      });
  if (pierced == 0) return 0;
  return count_where(workspace.exec, "crushed layers", mesh.cells.count, [=] PLANISH_HD(Index cell) {
    const double was = input.cells.area(cell, input.positions());
    const double now = mesh.cells.area(cell, mesh.positions());
    return !mesh.cells.is_ghost(cell) && kept[cell] != 0 && was > 0 &&
           greater(was, now) > lost_height_factor * lesser(was, now);
  });
}

/// Returns whether it warned.
template <class Exec>
bool warn_of_lost_layers(Workspace<Exec>& workspace) {
  if (const std::int64_t crushed = count_crushed_cells(workspace); crushed >= fewest_lost_cells) {
    warn(workspace.report, Code::layer_lost,
         "a wall cuts through its layer, and untangling has more than doubled or halved " + std::to_string(crushed) +
             " of the layer's cells");
    return true;
  }
  const std::int64_t torn = count_torn_nodes(workspace);
  if (torn >= fewest_lost_cells) {
    warn(workspace.report, Code::layer_lost,
         "at " + std::to_string(torn) + " nodes, a layer's first cell is many times as high as its second");
  }
  return torn >= fewest_lost_cells;
}

}  // namespace planish::detail
