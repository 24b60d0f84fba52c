// Colours one rank's piece of a mesh as the whole would be, and finds what a sweep must exchange.
#pragma once

#include <utility>
#include <vector>

#include "coloring/color.hpp"
#include "coloring/layout.hpp"
#include "mesh/caller.hpp"

namespace planish::detail {

/// An id that 32 bits can hold stays as it is.
PLANISH_INLINE std::uint32_t folded(std::uint64_t id) {
  return static_cast<std::uint32_t>(id) + scramble(static_cast<std::uint32_t>(id >> 32U));
}

/// A ConflictGraph whose ids have 64 bits.
struct WideConflictGraph {
  Fans fans;
  const std::uint64_t* priorities;

  PLANISH_INLINE static std::uint64_t priority_of(std::uint64_t id) {
    return std::uint64_t{scramble(folded(id))} << 32U | id >> 32U;
  }
  [[nodiscard]] PLANISH_INLINE std::uint64_t priority(Index node) const { return priorities[node]; }
};

inline Route renumbered(Route route, const std::vector<Index>& by_id) {
  route.out.renumber(by_id);
  route.in.renumber(by_id);
  return route;
}

/// The adjacent ghosts get their owners' colours, and the others none.
template <class Exec>
Buffer<Exec, Index> color_own_nodes(Exec& exec, const Topology<Exec>& topology, const std::int64_t* global_ids) {
  auto colors = exec.template allocate<Index>(topology.node_count);
  const auto priorities = exec.template allocate<std::uint64_t>(topology.node_count);
  Index* color = colors.data();
  std::uint64_t* priority = priorities.data();
  const Index* ids = topology.ids.data();
  const Role* roles = topology.roles.data();
  const OwnNodes own = topology.own();
  const std::uint64_t first_id = exec.seams->first_id;
  const auto waiting = exec.filter("own free nodes", topology.node_count, [=] PLANISH_HD(Index node) {
    priority[node] = WideConflictGraph::priority_of(global_ids[ids[node]] - first_id);
    color[node] = own(node) && roles[node] != Role::fixed ? uncolored : none;
    return color[node] == uncolored ? node : none;
  });
  const Halo<Exec> halo(exec, renumbered(exec.seams->adjacent_nodes, exec.read(topology.by_id.data(), colors.size())));
  halo.share(exec, color);
  fill_colors(exec, WideConflictGraph{topology.fans(), priority}, color, waiting.data(), waiting.size(), halo);
  return colors;
}

/// Numbers the own nodes colour by colour, and the ghosts last, among the fixed ones.
template <class Exec>
void color_and_group_piece(Exec& exec, const MeshView& mesh, Topology<Exec>& topology) {
  const Seams& seams = *exec.seams;
  const auto loan = exec.borrow(mesh.node_ids, mesh.node_count, 1);
  const std::int64_t* global_ids = loan.rows.data;
  const auto colors = color_own_nodes(exec, topology, global_ids);
  Index* color = colors.data();
  const std::vector<Index> color_by_id = exec.read(permuted(exec, colors, topology.by_id.data()).data(), colors.size());
  const OwnNodes own = topology.own();
  exec.for_each("ghost colours", colors.size(), [=] PLANISH_HD(Index node) {
    if (!own(node)) color[node] = none;
  });
  group_by_color(exec, topology, colors);

  const std::vector<Index> by_id = exec.read(topology.by_id.data(), colors.size());
  topology.halo = {exec, renumbered(seams.stencil_nodes, by_id)};
  const Route& adjacent = seams.adjacent_nodes;
  for (Index each = 0; each < topology.colors(); ++each) {
    const Route route{adjacent.out.where(color_by_id, each), adjacent.in.where(color_by_id, each)};
    topology.color_halos.emplace_back(exec, renumbered(route, by_id));
  }
  topology.global_ids = exec.template allocate<Index>(topology.node_count);
  Index* short_ids = topology.global_ids.data();
  const Index* ids = topology.ids.data();
  const std::uint64_t first_id = seams.first_id;
  exec.for_each("global ids", topology.node_count, [=] PLANISH_HD(Index node) {
    short_ids[node] = static_cast<Index>(folded(global_ids[ids[node]] - first_id));
  });
  topology.cells_elsewhere = seams.all_cells - topology.cells().count;
  topology.free_elsewhere = merged(&seams, Count{topology.free_nodes()}).value - topology.free_nodes();
}

}  // namespace planish::detail
