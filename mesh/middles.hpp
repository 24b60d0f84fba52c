// Reads the nodes of second-order cells that are not corners, and finds those that must stay.
#pragma once

#include "mesh/bows.hpp"
#include "mesh/connectivity.hpp"
#include "mesh/sides.hpp"

namespace planish::detail {

/// Marks a cell's other nodes as anchored.
PLANISH_INLINE void anchor_cell(const CellTable& cells, const Middles& middles, std::uint8_t* anchored, Index cell) {
  middles.for_each(cells, cell, [&](Index id) { atomic_store(anchored + id, 1); });
}

/// A quad that is a triangle loses the middle of its closed side. If that is a node of its own, or the quad has a
/// centre, nothing would carry it along, so the cell is anchored.
template <class Exec>
void read_middles(Exec& exec, const MeshView& mesh, Topology<Exec>& topology) {
  const BorrowedIntegers<Exec> connectivity(exec, mesh.connectivity);
  const BorrowedIntegers<Exec> offsets(exec, mesh.offsets);
  const CallerCells source{connectivity.view(), offsets.view(), mesh.nodes_per_cell};
  const CellTable cells = topology.cells();
  Index* middles = (topology.side_middles = exec.template allocate<Index>(cells.corner_range())).data();
  if (cells.width > 3) topology.centres = exec.template allocate<Index>(cells.count);
  Index* centres = topology.centres.data();
  std::uint8_t* anchored = (topology.anchored = exec.template zeros<std::uint8_t>(topology.node_count)).data();
  const Index nodes = topology.node_count;
  const Index astray = first_where(exec, "read middles", cells.count, [=] PLANISH_HD(Index cell) {
    const int size = source.size(cell), corners = size / 2;
    const auto id = [&](int k) { return source.nodes[source.first(cell) + k]; };
    for (int k = corners; k < size; ++k) {
      if (id(k) < 0 || id(k) >= nodes) return true;
    }
    bool strands = size == 9 && cells.is_triangle(cell);
    Index* side = middles + cells.corner(cell, 0);
    for (int k = 0; k < corners; ++k) {
      const bool closed = id(k) == id((k + 1) % corners);
      if (!closed) *side++ = static_cast<Index>(id(corners + k));
      strands = strands || (closed && id(corners + k) != id(k));
    }
    if (centres != nullptr) centres[cell] = size == 9 && !strands ? static_cast<Index>(id(centre_place)) : none;
    if (strands) anchor_cell(cells, {middles, centres}, anchored, cell);
    return false;
  });
  if (astray != none) throw out_of_range_error(mesh, astray);
}

/// Sides whose middles differ are no twins. Refuses a node that is the middle of two edges, or is a centre and more.
template <class Exec>
void pair_middles(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  twin_sides(exec, topology);
  Index* twins = topology.twins.data();
  const Middles middles = topology.middles();
  const auto owner_counts = exec.template zeros<std::uint32_t>(topology.node_count);
  std::uint32_t* owners = owner_counts.data();
  exec.for_each("pair middles", cells.count, [=] PLANISH_HD(Index cell) {
    cells.for_each_side(cell, [&](Index side) {
      if (twins[side] != none && middles.of_side[twins[side]] != middles.of_side[side]) twins[side] = none;
      if (middles.owns(side)) atomic_add(owners + middles.of_side[side], 1U);
    });
    if (middles.centre(cell) != none) atomic_add(owners + middles.centre(cell), 1U);
  });
  const Index shared =
      first_where(exec, "shared middles", topology.node_count, [=] PLANISH_HD(Index id) { return owners[id] > 1; });
  if (shared != none) throw MeshError(node_name(mesh, shared) + " is the middle of more than one edge or cell");
}

/// Whether the two edges at a corner have their middles a quarter of the way from it. Analysts put them there at the
/// tip of a crack, where the Jacobian is meant to vanish (Barsoum, 1976).
PLANISH_INLINE bool has_quarter_points(const CellTable& cells, const Bows& bows, const Point* points, Index cell) {
  constexpr double slack = 0.02;  // of the edge: some put them a little off, to keep the Jacobian positive
  const auto is_quartered = [&](Index side, const Point& edge) {
    return length(bows.by_id[bows.middles.of_side[side]] + 0.25 * edge) < slack * length(edge);
  };
  for (Index corner = cells.corner(cell, 0), end = corner + cells.size(cell); corner < end; ++corner) {
    const EdgePair<Point> edges = edges_at({points}, cells.node_at(corner), cells.stored_wedge(corner));
    if (is_quartered(corner, edges.next) && is_quartered(cells.side_before(corner), edges.previous)) return true;
  }
  return false;
}

/// Anchors the middles on boundaries and interfaces, those that are `held` or are also corners, and those of cells with
/// quarter points, which are left out. Then fixes the corners that they depend on.
template <class Exec>
void anchor_middles(Exec& exec, Topology<Exec>& topology, const Point* points, IntegerView regions,
                    const std::uint8_t* held) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  const Middles middles = topology.middles();
  const BowStore<Exec> store = measure_bows(exec, topology, points);
  const Bows bows = store.view(topology);
  std::uint8_t* anchored = topology.anchored.data();
  const Index* by_id = topology.by_id.data();
  topology.left_out = static_cast<Index>(count_where(exec, "anchor middles", cells.count, [=] PLANISH_HD(Index cell) {
    const auto is_held = [&](Index id) { return id != none && (held[by_id[id]] != 0 || fans.valence(by_id[id]) > 0); };
    cells.for_each_side(cell, [&](Index side) {
      const Index twin = middles.twins[side];
      const bool inner = twin != none && regions.alike(cell, cells.cell_of(twin));
      if (!inner || is_held(middles.of_side[side])) atomic_store(anchored + middles.of_side[side], 1);
    });
    const bool singular = bows.is_curved(cell) && has_quarter_points(cells, bows, points, cell);
    if (singular || is_held(middles.centre(cell))) anchor_cell(cells, middles, anchored, cell);
    if (singular) cells.flags[cell] |= CellTable::left_out;
    return singular;
  }));
  auto* roles = reinterpret_cast<std::uint8_t*>(topology.roles.data());
  topology.free_middles =
      static_cast<Index>(exec.reduce("fix corners", cells.count, Count{},
                                     [=] PLANISH_HD(Index cell, Count & free) {
                                       const auto fix = [&](Index node) { atomic_store(roles + node, Role::fixed); };
                                       cells.for_each_side(cell, [&](Index side) {
                                         const Index id = middles.of_side[side];
                                         free.value += middles.is_free(id) && middles.owns(side) ? 1 : 0;
                                         if (!middles.is_free(id))
                                           fix(cells.node_at(side)), fix(cells.stored_wedge(side).next), fix(by_id[id]);
                                       });
                                       free.value += middles.is_free(middles.centre(cell)) ? 1 : 0;
                                       if (middles.centre(cell) != none) fix(by_id[middles.centre(cell)]);
                                     })
                             .value);
}

/// A curved cell can be bettered by a free middle, though all its corners are fixed.
template <class Exec>
void flag_bendable_cells(Exec& exec, const Topology<Exec>& topology, const Point* points) {
  const CellTable cells = topology.cells();
  const BowStore<Exec> store = measure_bows(exec, topology, points);
  const Bows bows = store.view(topology);
  exec.for_each("bendable cells", cells.count, [=] PLANISH_HD(Index cell) {
    bool bends = false;
    bows.middles.for_each(cells, cell, [&](Index id) { bends = bends || bows.middles.is_free(id); });
    if (bends && bows.is_curved(cell)) cells.flags[cell] |= CellTable::movable;
  });
}

}  // namespace planish::detail
