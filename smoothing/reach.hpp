// Locating nodes in one rank's piece of the input, whose halo must reach as far as they have gone.
#pragma once

#include <algorithm>

#include "smoothing/working_mesh.hpp"

namespace planish::detail {

namespace reach {
/// Rings of cells are thinner than edges are long, and a node that has gone far may go on.
inline constexpr double layers_per_edge = 1.5;
/// A halo whose rim was reached grows by a factor between these. Where sizes vary, a way tells little of the rings.
inline constexpr int least_growth = 2, most_growth = 4;
}  // namespace reach

/// The longest ways that nodes have gone, in edges, as negative numbers.
struct Ways {
  Least<double> any{0}, astray{0};
  bool at_rim = false;

  PLANISH_INLINE void merge(const Ways& other) {
    any.merge(other.any);
    astray.merge(other.astray);
    at_rim = at_rim || other.at_rim;
  }
};

PLANISH_INLINE bool is_at_rim(const WorkingView& mesh, Index node) {
  return (mesh.cells.flags[mesh.cells.cell_of(mesh.containing_triangles[node].id)] & CellTable::rim) != 0;
}

/// For a piece whose nodes have been located. Throws HaloTooThin if one is at the rim, or if any rank has `lost` some
/// that may be beyond it. Since all ranks then start again, those that will soon need more ask for it too.
template <class Exec>
void check_reach(Exec& exec, const InputMesh<Exec>& input_mesh, const WorkingMesh<Exec>& working, bool lost) {
  if (exec.seams == nullptr) return;
  const WorkingView mesh = working.view();
  const InputView input = input_mesh.view();
  const Index nodes = working.topology->free_nodes();
  if (count_where(exec, "nodes at the rim", nodes, [=] PLANISH_HD(Index node) { return is_at_rim(mesh, node); }) == 0 &&
      !lost)
    return;

  const Ways ways = exec.reduce("ways", nodes, Ways{}, [=] PLANISH_HD(Index node, Ways & found) {
    const double edge = greater(mesh.fans.mean_edge_length(node, input.positions()),
                                mesh.fans.mean_edge_length(node, mesh.positions()));
    const double way = edge > 0 ? -length(mesh.points[node] - input.points[node]) / edge : 0;
    const bool at_rim = is_at_rim(mesh, node);
    const bool astray =
        at_rim || !input.is_final(input.in_triangle(mesh.containing_triangles[node], mesh.points[node]));
    found.merge(Ways{{way}, {astray ? way : 0}, at_rim});
  });
  const int layers = exec.seams->layers;
  const auto layers_for = [&](double way, int most) {
    const double rings = 1 - reach::layers_per_edge * way + Seams::rim_layers;
    return std::max(ways.at_rim ? reach::least_growth * layers : layers,
                    static_cast<int>(std::min<double>(rings, most)));
  };
  const int needed = layers_for(ways.astray.value, reach::most_growth * layers);
  const int most = -merged(exec.seams, Least<int>{needed > layers ? -needed : 0}).value;
  if (most > 0) throw HaloTooThin{layers_for(ways.any.value, most)};
}

/// An input triangle, as all ranks know it.
struct TriangleName {
  std::int64_t cell_id;
  int place;  ///< or `none`
};

/// By node: for the ghosts that move, the triangle in which their owner has found them, if this piece has it; otherwise
/// `none`. Empty for a whole mesh.
template <class Exec>
Buffer<Exec, Index> triangles_of_ghosts(Exec& exec, const WorkingMesh<Exec>& working) {
  if (exec.seams == nullptr) return {};
  const Topology<Exec>& topology = *working.topology;
  const CellTable cells = topology.cells();
  const auto loan = exec.borrow(exec.seams->cell_ids, cells.count, 1);
  const auto names = exec.template allocate<TriangleName>(topology.node_count);
  auto triangles = exec.template allocate<Index>(topology.node_count);
  const std::int64_t* ids = loan.rows.data;
  const InputTriangle* own = working.containing_triangles.data();
  TriangleName* name = names.data();
  Index* triangle = triangles.data();
  const Index free_nodes = topology.free_nodes();
  exec.for_each("name triangles", names.size(), [=] PLANISH_HD(Index node) {
    name[node] = node < free_nodes ? TriangleName{ids[cells.cell_of(own[node].id)], cells.place_of(own[node].id)}
                                   : TriangleName{0, none};
  });
  topology.halo.share(exec, name);
  exec.for_each("find triangles", names.size(), [=] PLANISH_HD(Index node) {
    const bool named = node >= free_nodes && name[node].place != none;
    const Index cell = named ? first_not_below(ids, 0, cells.count, name[node].cell_id) : cells.count;
    triangle[node] =
        cell < cells.count && ids[cell] == name[node].cell_id ? cells.corner(cell, name[node].place) : none;
  });
  return triangles;
}

}  // namespace planish::detail
