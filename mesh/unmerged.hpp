// Finds cells that touch along an edge without sharing its nodes, where that does not look deliberate.
//
// It does where the two cells are in different regions, where a line marks the edge, and in a slit, whose two banks
// are parts of one loop of the boundary.
#pragma once

#include <optional>
#include <string>

#include "mesh/constraints.hpp"
#include "mesh/forest.hpp"
#include "mesh/open_sides.hpp"
#include "mesh/spread_checks.hpp"

namespace planish::detail {

/// Visits the other cells' open sides that have both ends where this one has.
template <class Visit>
PLANISH_INLINE void for_each_double(const OpenSideTable& table, const CellTable& cells, Index i, Visit visit) {
  const OpenSide own = table.sides[i];
  static_cast<void>(table.for_each_in(table.keys[i], [&](const OpenSide& other) {
    if (own.doubles(other) && cells.cell_of(other.corner) != cells.cell_of(own.corner)) visit(other.corner);
  }));
}

/// The open side that comes next along the boundary, or this one if the boundary ends at a junction.
PLANISH_INLINE Index next_open_corner(const CellTable& cells, const Fans& fans, Index corner) {
  const Index node = cells.wedge(corner).next;
  Index previous = cells.node_at(corner);
  for (Index last = corner, turns = 0; turns <= fans.size(node); ++turns, previous = cells.wedge(last).next) {
    const Index following = corner_after(cells, fans, previous, node);
    if (following == none) return last;
    last = following;
  }
  return corner;
}

/// A Forest of the open corners, with a set for each loop of the boundary. Other corners are not in it.
template <class Exec>
Buffer<Exec, Index> boundary_loops(Exec& exec, const CellTable& cells, const Fans& fans, const OpenSideTable& table) {
  auto parents = exec.template allocate<Index>(cells.corner_range());
  const Forest forest{parents.data()};
  exec.for_each("plant loops", table.count,
                [=] PLANISH_HD(Index i) { forest.parent[table.sides[i].corner] = table.sides[i].corner; });
  exec.for_each("join loops", table.count, [=] PLANISH_HD(Index i) {
    forest.join(table.sides[i].corner, next_open_corner(cells, fans, table.sides[i].corner));
  });
  return parents;
}

PLANISH_INLINE bool is_marked(const CellTable& cells, const std::uint8_t* on_line, Index corner) {
  return on_line[cells.node_at(corner)] != 0 && on_line[cells.wedge(corner).next] != 0;
}

struct Unmerged {
  /// A slit may turn round a single cell's corner once or twice. More such cells have come loose.
  static constexpr int most_flaps = 2;

  std::int64_t sides = 0;  ///< that are doubled for no reason that the caller gives
  std::int64_t apart = 0;  ///< those of them that are not in a slit
  std::int64_t flaps = 0;  ///< those in a slit that start at a node of one cell alone
  Least<Index> first_cell{last_index};

  PLANISH_INLINE void merge(const Unmerged& other) {
    sides += other.sides;
    apart += other.apart;
    flaps += other.flaps;
    first_cell.merge(other.first_cell);
  }
};

template <class Exec>
Unmerged count_unmerged(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology, const OpenSideTable& table) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  const auto parents = boundary_loops(exec, cells, fans, table);
  const Forest loops{parents.data()};
  const auto line_flags = nodes_on_lines(exec, mesh, topology);
  const std::uint8_t* on_line = line_flags.data();
  const BorrowedIntegers<Exec> borrowed_regions(exec, mesh.regions);
  const IntegerView regions = borrowed_regions.view();
  return exec.reduce("unmerged sides", table.count, Unmerged{}, [=] PLANISH_HD(Index i, Unmerged & found) {
    const Index own = table.sides[i].corner;
    const Index cell = cells.cell_of(own);
    for_each_double(table, cells, i, [&](Index other) {
      const bool between_regions = !regions.alike(cell, cells.cell_of(other));
      if (between_regions || is_marked(cells, on_line, own) || is_marked(cells, on_line, other)) return;
      const bool in_slit = loops.root_of(own) == loops.root_of(other);
      found.merge({1, in_slit ? 0 : 1, in_slit && fans.valence(cells.node_at(own)) == 1 ? 1 : 0, {cell}});
    });
  });
}

inline Diagnostic unmerged_notice(std::int64_t sides, std::int64_t cell_id) {
  const std::int64_t edges = (sides + 1) / 2;
  return {Code::unmerged_points, "cells touch along " + std::to_string(edges) + (edges == 1 ? " edge" : " edges") +
                                     " without sharing nodes, as at cell " + std::to_string(cell_id) +
                                     ", so the nodes there stay"};
}

/// No piece sees a whole loop of the boundary, so a slit counts too.
template <class Exec>
std::optional<Diagnostic> find_unmerged_in_pieces(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology,
                                                  const OpenSideTable& table) {
  const CellTable cells = topology.cells();
  const auto line_flags = nodes_on_lines(exec, mesh, topology);
  const std::uint8_t* on_line = line_flags.data();
  const auto flags = exec.template allocate<std::uint8_t>(table.count);
  std::uint8_t* skipped = flags.data();
  exec.for_each("skipped sides", table.count, [=] PLANISH_HD(Index i) {
    const Index corner = table.sides[i].corner;
    skipped[i] = cells.is_ghost(cells.cell_of(corner)) || is_marked(cells, on_line, corner) ? 1 : 0;
  });
  const DoubledSides found = find_doubled_sides(*exec.seams, mesh, cells, exec.read(table.sides, table.count),
                                                exec.read(skipped, table.count));
  if (found.count == 0) return {};
  Diagnostic notice = unmerged_notice(found.count, found.first_cell.value);
  notice.message += "; a node needs the same global id in all pieces";
  return notice;
}

/// Needs a coloured topology.
template <class Exec>
std::optional<Diagnostic> find_unmerged(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology,
                                        const CallerPoints& points) {
  const OpenSides<Exec> open = find_open_sides(exec, topology, points);
  const OpenSideTable table = open.table();
  if (topology.is_piece()) return find_unmerged_in_pieces(exec, mesh, topology, table);
  const CellTable cells = topology.cells();
  const Index doubled = first_where(exec, "doubled sides", table.count, [=] PLANISH_HD(Index i) {
    bool found = false;
    for_each_double(table, cells, i, [&](Index /*other*/) { found = true; });
    return found;
  });
  if (doubled == none) return {};
  const Unmerged found = count_unmerged(exec, mesh, topology, table);
  if (found.apart == 0 && found.flaps <= Unmerged::most_flaps) return {};
  return unmerged_notice(found.sides, id_of(mesh.cell_ids, found.first_cell.value));
}

}  // namespace planish::detail
