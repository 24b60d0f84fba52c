// Checks the caller's connectivity, and lists the corners at each node.
#pragma once

#include <string>

#include "mesh/arguments.hpp"
#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"
#include "planish/error.hpp"

namespace planish::detail {

/// The width of the cell table. Refuses cells that are neither triangles nor quads.
template <class Exec>
int check_offsets(Exec& exec, const MeshView& mesh, IntegerView offsets) {
  const auto count = static_cast<Index>(cell_count(mesh));
  const auto total = static_cast<std::int64_t>(mesh.connectivity.size());
  const Index astray = first_where(exec, "offsets", count + 1, [=] PLANISH_HD(Index i) {
    return i == 0 ? offsets[0] != 0 : offsets[i] < offsets[i - 1] || (i == count && offsets[i] != total);
  });
  if (astray != none) {
    throw ArgumentError("offsets must rise from 0 to the length of connectivity; entry " + std::to_string(astray) +
                        " does not");
  }
  const Index odd = first_where(exec, "cell sizes", count, [=] PLANISH_HD(Index cell) {
    return offsets[cell + 1] - offsets[cell] < 3 || offsets[cell + 1] - offsets[cell] > 4;
  });
  if (odd != none) throw MeshError(cell_name(mesh, odd) + " is neither a triangle nor a quad");
  return total == 3 * static_cast<std::int64_t>(count) ? 3 : 4;
}

struct CellFaults {
  Least<Index> out_of_range{last_index};
  Least<Index> repeats_node{last_index};
  PLANISH_INLINE void merge(const CellFaults& other) {
    out_of_range.merge(other.out_of_range);
    repeats_node.merge(other.repeats_node);
  }
};

/// Fills the cell table, in the topology's numbering.
template <class Exec>
void read_cells(Exec& exec, const MeshView& mesh, Topology<Exec>& topology) {
  const BorrowedIntegers<Exec> connectivity(exec, mesh.connectivity);
  const BorrowedIntegers<Exec> borrowed_offsets(exec, mesh.offsets);
  const IntegerView source = connectivity.view();
  const IntegerView offsets = borrowed_offsets.view();
  topology.cell_width = mesh.offsets.empty() ? mesh.nodes_per_cell : check_offsets(exec, mesh, offsets);
  topology.cell_nodes = exec.template allocate<Index>(cell_count(mesh) * topology.cell_width);
  topology.cell_flags = exec.template allocate<std::uint8_t>(cell_count(mesh));

  const CellTable cells = topology.cells();
  const Index* rank = topology.rank.data();
  const auto nodes = static_cast<std::uint64_t>(mesh.node_count);
  const auto faults =
      exec.reduce("read cells", cells.count, CellFaults{}, [=] PLANISH_HD(Index cell, CellFaults & found) {
        const std::int64_t first = offsets.data != nullptr ? offsets[cell] : std::int64_t{cell} * cells.width;
        const std::int64_t size = offsets.data != nullptr ? offsets[cell + 1] - first : cells.width;
        Index at[4] = {none, none, none, none};
        PLANISH_UNROLL
        for (int k = 0; k < 4; ++k) {
          if (k >= size) break;
          const auto node = static_cast<std::uint64_t>(source[first + k]);
          if (node >= nodes) return found.out_of_range.add(cell);
          at[k] = rank[node];
        }
        if (at[0] == at[1] || at[0] == at[2] || at[1] == at[2] || at[3] == at[0] || at[3] == at[1] || at[3] == at[2]) {
          found.repeats_node.add(cell);
        }
        PLANISH_UNROLL
        for (int k = 0; k < 4; ++k) {
          if (k < cells.width) cells[cell][k] = at[k];
        }
      });
  if (faults.out_of_range.value != last_index) {
    throw MeshError(cell_name(mesh, faults.out_of_range.value) + " has a node index out of range: there are " +
                    std::to_string(nodes) + " nodes");
  }
  if (faults.repeats_node.value != last_index) {
    throw MeshError(cell_name(mesh, faults.repeats_node.value) + " lists one node twice");
  }
}

/// Gives each node a slot for each of its corners, in no particular order, and then one spare.
template <class Exec>
void list_corners(Exec& exec, const MeshView& mesh, Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  const Index nodes = topology.node_count;
  topology.begin = exec.template zeros<Slot>(nodes + 1);
  const auto arrivals = exec.template allocate<std::uint16_t>(topology.cell_nodes.size());
  const Rows<std::uint16_t> arrival{arrivals.data(), static_cast<std::size_t>(cells.width)};
  Slot* begin = topology.begin.data();
  exec.for_each("count corners", cells.count, [=] PLANISH_HD(Index cell) {
    for (int k = 0, size = cells.size(cell); k < size; ++k) {
      arrival[cell][k] = static_cast<std::uint16_t>(atomic_add(begin + cells[cell][k], 1U));
    }
  });
  const Index crowded =
      first_where(exec, "valence", nodes, [=] PLANISH_HD(Index node) { return begin[node]++ > max_valence; });
  if (crowded != none) {
    throw MeshError(node_name(mesh, topology.caller_node(exec, crowded)) + " is in more than " +
                    std::to_string(max_valence) + " cells, which is the limit");
  }
  topology.corners = exec.template allocate<Index>(exec.scan(topology.begin));
  Index* corners = topology.corners.data();
  exec.for_each("list corners", cells.count, [=] PLANISH_HD(Index cell) {
    for (int k = 0, size = cells.size(cell); k < size; ++k)
      corners[begin[cells[cell][k]] + arrival[cell][k]] = 4 * cell + k;
  });
  exec.for_each("spare slots", nodes, [=] PLANISH_HD(Index node) { corners[begin[node + 1] - 1] = none; });
}

}  // namespace planish::detail
