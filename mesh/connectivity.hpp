// Checks the caller's connectivity, and lists the corners at each node.
#pragma once

#include <string>
#include <utility>

#include "mesh/arguments.hpp"
#include "mesh/caller.hpp"
#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"
#include "planish/error.hpp"

namespace planish::detail {

struct CellSizes {
  Least<Index> refused{last_index};
  int most = 3;
  PLANISH_INLINE void merge(const CellSizes& other) {
    refused.merge(other.refused);
    most = greater(most, other.most);
  }
};

/// The corners of the largest cell. Refuses cells with a number of nodes that none can have.
template <class Exec>
int check_offsets(Exec& exec, const MeshView& mesh, IntegerView offsets) {
  const int order = mesh.order;
  const auto count = static_cast<Index>(cell_count(mesh));
  const auto total = static_cast<std::int64_t>(mesh.connectivity.size());
  const Index astray = first_where(exec, "offsets", count + 1, [=] PLANISH_HD(Index i) {
    return i == 0 ? offsets[0] != 0 : offsets[i] < offsets[i - 1] || (i == count && offsets[i] != total);
  });
  if (astray != none) {
    throw ArgumentError("offsets must rise from 0 to the length of connectivity; entry " + std::to_string(astray) +
                        " does not");
  }
  const auto sizes = exec.reduce("cell sizes", count, CellSizes{}, [=] PLANISH_HD(Index cell, CellSizes & found) {
    const int corners = corners_among(offsets[cell + 1] - offsets[cell], order);
    if (corners == 0) return found.refused.add(cell);
    found.most = greater(found.most, corners);
  });
  if (sizes.refused.value != last_index) {
    throw MeshError(cell_name(mesh, sizes.refused.value) +
                    " has a number of nodes that is not handled: " + allowed_sizes(order));
  }
  return sizes.most;
}

struct CellFindings {
  Least<Index> out_of_range{last_index};
  Least<Index> repeats_node{last_index};
  int most_sides = 3;
  PLANISH_INLINE void merge(const CellFindings& other) {
    out_of_range.merge(other.out_of_range);
    repeats_node.merge(other.repeats_node);
    most_sides = greater(most_sides, other.most_sides);
  }
};

/// Makes a triangle of a quad that has one node twice in a row. Returns false if it repeats nodes in another way.
PLANISH_INLINE bool collapse_quad(Index* at) {
  int second = 1;
  while (second < 3 && at[second] != at[second - 1]) ++second;
  if (second == 3 && at[3] != at[2] && at[3] != at[0]) return false;
  for (int k = second; k < 3; ++k) at[k] = at[k + 1];
  at[3] = none;
  return at[0] != at[1] && at[1] != at[2] && at[2] != at[0];
}

/// The same triangles in rows of three, which the quickest kernels need.
template <class Exec>
Cells<Exec> narrowed(Exec& exec, Cells<Exec> wide) {
  const CellTable from = wide.table();
  Cells<Exec> narrow{3, exec.template allocate<Index>(3 * wide.flags.size()), std::move(wide.flags)};
  const CellTable to = narrow.table();
  exec.for_each("narrow cells", from.count, [=] PLANISH_HD(Index cell) {
    for (int k = 0; k < 3; ++k) to[cell][k] = from[cell][k];
  });
  return narrow;
}

/// Where the caller lists each cell's nodes.
struct CallerCells {
  IntegerView nodes, offsets;
  int nodes_per_cell;

  [[nodiscard]] PLANISH_INLINE std::int64_t first(Index cell) const {
    return offsets.data != nullptr ? offsets[cell] : std::int64_t{cell} * nodes_per_cell;
  }
  [[nodiscard]] PLANISH_INLINE int size(Index cell) const { return static_cast<int>(first(cell + 1) - first(cell)); }
};

inline MeshError out_of_range_error(const MeshView& mesh, Index cell) {
  return MeshError(cell_name(mesh, cell) + " has a node index out of range: there are " +
                   std::to_string(mesh.node_count) + " nodes");
}

/// The corners of the caller's cells, with node `id` as by_id[id]. Their flags are not set.
template <class Exec>
Cells<Exec> read_cells(Exec& exec, const MeshView& mesh, const Index* by_id) {
  const BorrowedIntegers<Exec> connectivity(exec, mesh.connectivity);
  const BorrowedIntegers<Exec> borrowed_offsets(exec, mesh.offsets);
  const CallerCells source{connectivity.view(), borrowed_offsets.view(), mesh.nodes_per_cell};
  const int order = mesh.order;
  const int width =
      mesh.offsets.empty() ? corners_among(mesh.nodes_per_cell, order) : check_offsets(exec, mesh, source.offsets);
  Cells<Exec> store{width, exec.template allocate<Index>(cell_count(mesh) * width),
                    exec.template allocate<std::uint8_t>(cell_count(mesh))};
  const CellTable cells = store.table();
  if (cells.corner_range() > last_index) throw MeshError("the mesh has too many cells for their number of sides");

  const auto nodes = static_cast<std::uint64_t>(mesh.node_count);
  const auto findings =
      exec.reduce("read cells", cells.count, CellFindings{}, [=] PLANISH_HD(Index cell, CellFindings & found) {
        const std::int64_t first = source.first(cell);
        const int size = order == 2 ? source.size(cell) / 2 : source.size(cell);
        // The first three come together, which hides their latency.
        const auto id = [&](int k) { return static_cast<std::uint64_t>(source.nodes[first + k]); };
        if (greater(id(0), greater(id(1), id(2))) >= nodes) return found.out_of_range.add(cell);
        const Index a = by_id[id(0)], b = by_id[id(1)], c = by_id[id(2)];
        Index* at = cells[cell];
        at[0] = a, at[1] = b, at[2] = c;
        bool repeats = a == b || a == c || b == c;
        for (int k = 3; k < size; ++k) {
          if (id(k) >= nodes) return found.out_of_range.add(cell);
          for (int j = 0; j < k; ++j) repeats |= id(j) == id(k);
          at[k] = by_id[id(k)];
        }
        for (int k = size; k < width; ++k) at[k] = none;
        if (!repeats) {
          found.most_sides = greater(found.most_sides, size);
        } else if (size != 4 || !collapse_quad(at)) {
          found.repeats_node.add(cell);
        }
      });
  if (findings.out_of_range.value != last_index) throw out_of_range_error(mesh, findings.out_of_range.value);
  if (findings.repeats_node.value != last_index) {
    throw MeshError(cell_name(mesh, findings.repeats_node.value) + " lists one node twice");
  }
  if (findings.most_sides == 3 && width > 3) return narrowed(exec, std::move(store));
  return store;
}

struct Valences {
  Least<Index> crowded{last_index};
  Least<Slot> least{max_valence};
  PLANISH_INLINE void merge(const Valences& other) {
    crowded.merge(other.crowded);
    least.merge(other.least);
  }
};

/// Gives each node a slot for each of its corners, in no particular order, and then one spare.
template <class Exec>
void list_corners(Exec& exec, const MeshView& mesh, Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  const Index nodes = topology.node_count;
  topology.begin = exec.template zeros<Slot>(nodes + 1);
  const auto arrivals = exec.template allocate<std::uint16_t>(topology.cell_store.nodes.size());
  const Rows<std::uint16_t> arrival{arrivals.data(), static_cast<std::size_t>(cells.width)};
  Slot* begin = topology.begin.data();
  exec.for_each("count corners", cells.count, [=] PLANISH_HD(Index cell) {
    for (int k = 0, size = cells.size(cell); k < size; ++k) {
      arrival[cell][k] = static_cast<std::uint16_t>(atomic_add(begin + cells[cell][k], 1U));
    }
  });
  const auto valences = exec.reduce("valence", nodes, Valences{}, [=] PLANISH_HD(Index node, Valences & found) {
    const Slot valence = begin[node]++;
    found.least.add(valence);
    if (valence > max_valence) found.crowded.add(node);
  });
  topology.has_unused_nodes = valences.least.value == 0;
  if (const Index crowded = valences.crowded.value; crowded != last_index) {
    throw MeshError(node_name(mesh, topology.id_of(exec, crowded)) + " is in more than " + std::to_string(max_valence) +
                    " cells, which is the limit");
  }
  topology.corners = exec.template allocate<Index>(exec.scan(topology.begin));
  Index* corners = topology.corners.data();
  exec.for_each("list corners", cells.count, [=] PLANISH_HD(Index cell) {
    for (int k = 0, size = cells.size(cell); k < size; ++k)
      corners[begin[cells[cell][k]] + arrival[cell][k]] = cells.corner(cell, k);
  });
  exec.for_each("spare slots", nodes, [=] PLANISH_HD(Index node) { corners[begin[node + 1] - 1] = none; });
}

}  // namespace planish::detail
