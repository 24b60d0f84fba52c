// Finds out when a node has gone farther than its rank's halo of the input reaches.
#pragma once

#include <algorithm>

#include "smoothing/working_mesh.hpp"

namespace planish::detail {

/// Rings of cells are thinner than edges are long, and a node that has gone far may go on.
inline constexpr double layers_per_edge = 1.5;

/// For a piece whose nodes have been located. Throws HaloTooThin if one is at the rim, or if some are `lost` and may be
/// beyond it.
template <class Exec>
void check_reach(Exec& exec, const InputMesh<Exec>& input_mesh, const WorkingMesh<Exec>& working, bool lost) {
  if (exec.seams == nullptr) return;
  const WorkingView mesh = working.view();
  const InputView input = input_mesh.view();
  const Index nodes = working.topology->free_nodes();
  const bool at_rim =
      none != first_where(exec, "nodes at the rim", nodes, [=] PLANISH_HD(Index node) {
        return (input.cells.flags[input.cells.cell_of(mesh.containing_triangles[node].id)] & CellTable::rim) != 0;
      });
  if (merged(exec.seams, Count{at_rim || lost ? 1 : 0}).value == 0) return;

  const auto way = exec.reduce("ways", nodes, Least<double>{0}, [=] PLANISH_HD(Index node, Least<double> & found) {
    const double edge = input.fans.mean_edge_length(node, input.positions());
    if (edge > 0) found.add(-length(mesh.points[node] - input.points[node]) / edge);
  });
  const int layers = exec.seams->layers;
  const double for_way = std::min<double>(1 - layers_per_edge * way.value + Seams::rim_layers, last_index / 2);
  const int wanted = std::max(at_rim ? 2 * layers : layers, static_cast<int>(for_way));
  if (merged(exec.seams, Count{(at_rim || lost) && wanted > layers ? 1 : 0}).value > 0) throw HaloTooThin{wanted};
}

}  // namespace planish::detail
