// Which cell lies across each side, and the faults that make that question meaningless.
#pragma once

#include <utility>

#include "mesh/caller.hpp"
#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"
#include "planish/error.hpp"

namespace planish::detail {

/// Visits the other cells' sides that join the same two nodes, and says for each if it runs the same way as stored.
template <class Visit>
PLANISH_INLINE void for_each_twin(const CellTable& cells, const Fans& fans, Index side, Visit visit) {
  const Index end = cells.stored_wedge(side).next;
  fans.for_each_corner(cells.node_at(side), [&](Index corner) {
    if (corner == side) return;
    const Wedge wedge = cells.stored_wedge(corner);
    if (wedge.next == end) visit(corner, true);
    if (wedge.previous == end) visit(cells.side_before(corner), false);
  });
}

struct Twins {
  int count = 0;
  Index last = none;
  bool parallel = false;  ///< of the last
};

PLANISH_INLINE Twins twins_of(const CellTable& cells, const Fans& fans, Index side) {
  Twins found;
  for_each_twin(cells, fans, side, [&](Index twin, bool parallel) { found = {found.count + 1, twin, parallel}; });
  return found;
}

/// For each side, its twin in the neighbouring cell, or `none`. On a surface, find_features has made them.
template <class Exec>
const Index* twin_sides(Exec& exec, const Topology<Exec>& topology) {
  if (topology.twins.size() > 0) return topology.twins.data();
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  auto twins = exec.template allocate<Index>(cells.corner_range());
  Index* twin = twins.data();
  const Role* roles = topology.roles.data();
  exec.fill_bytes(twin, twins.size() * sizeof(Index), none);
  exec.for_each("twin sides", topology.node_count, [=] PLANISH_HD(Index node) {
    if (roles[node] != Role::free) {
      return fans.for_each_corner(node, [&](Index side) {
        for_each_twin(cells, fans, side, [&](Index other, bool /*parallel*/) { twin[side] = other; });
      });
    }
    // In a closed fan, each cell shares an edge with the next. A side is filled in by the node that it starts from.
    Index one = fans.corners[fans.begin[node] + fans.valence(node) - 1];
    fans.for_each_corner(node, [&](Index other) {
      const Index ending = cells.side_to(one);
      const Index starting = cells.side_from(other);
      if (ending == one) twin[ending] = starting;
      if (starting == other) twin[starting] = ending;
      one = other;
    });
  });
  topology.twins = std::move(twins);
  return twin;
}

PLANISH_INLINE bool same_nodes(const CellTable& cells, Index a, Index b) {
  int shared = 0;
  const int size = cells.size(a);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) shared += cells[a][i] == cells[b][j];
  }
  return shared == size && cells.size(b) == size;
}

struct SideFaults {
  Least<std::int64_t> repeat{std::int64_t{last_index} << 32};  ///< the later cell, then the earlier one
  Least<Index> crowded{last_index};
  PLANISH_INLINE void merge(const SideFaults& other) {
    repeat.merge(other.repeat);
    crowded.merge(other.crowded);
  }
};

/// Refuses a repeated cell, and an edge with three cells.
template <class Exec>
void check_sides(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  const auto faults =
      exec.reduce("check sides", cells.count, SideFaults{}, [=] PLANISH_HD(Index cell, SideFaults & found) {
        for (int k = 0; k < cells.size(cell); ++k) {
          const Index side = cells.corner(cell, k);
          int twins = 0;
          for_each_twin(cells, fans, side, [&](Index twin, bool /*parallel*/) {
            const Index other = cells.cell_of(twin);
            if (other < cell && same_nodes(cells, cell, other)) found.repeat.add(std::int64_t{cell} << 32 | other);
            ++twins;
          });
          if (twins > 1) found.crowded.add(side);
        }
      });
  if (const auto later = static_cast<Index>(faults.repeat.value >> 32); later != last_index) {
    throw MeshError(cell_name(mesh, later) + " repeats " + cell_name(mesh, faults.repeat.value & last_index) +
                    (topology.is_piece() ? "; remove one of them, or mark it as a ghost" : "; remove one of them"));
  }
  if (const Index side = faults.crowded.value; side != last_index) {
    const Index* at = cells[cells.cell_of(side)];
    const Index following = cells.place_of(side) + 1 < cells.width ? exec.read(at + cells.place_of(side) + 1) : none;
    const Index from = topology.id_of(exec, exec.read(at + cells.place_of(side)));
    const Index to = topology.id_of(exec, following != none ? following : exec.read(at));
    throw MeshError("the edge of " + cell_name(mesh, cells.cell_of(side)) + " from " + node_name(mesh, from) + " to " +
                    node_name(mesh, to) + " has more than two cells");
  }
}

}  // namespace planish::detail
