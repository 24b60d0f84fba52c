// Brings the fans up to date after flips. Only those of the nodes that took part are sorted again.
#pragma once

#include <utility>

#include "mesh/buffers.hpp"
#include "mesh/fans.hpp"

namespace planish::detail {

/// Two triangles whose common edge ran between the first two nodes, and now runs between the others.
struct CellPair {
  Index cell[2];
  Index node[4];
};

/// The same nodes, colours and cells, for repair_fans to complete.
template <class Exec>
Topology<Exec> copy_without_fans(Exec& exec, const Topology<Exec>& old) {
  Topology<Exec> topology;
  topology.node_count = old.node_count;
  topology.has_unused_nodes = old.has_unused_nodes;
  topology.ids = copy_of(exec, old.ids);
  topology.by_id = copy_of(exec, old.by_id);
  topology.roles = copy_of(exec, old.roles);
  topology.boundary_neighbours = copy_of(exec, old.boundary_neighbours);
  topology.cell_store = {old.cell_store.width, copy_of(exec, old.cell_store.nodes),
                         copy_of(exec, old.cell_store.flags)};
  topology.links_per_slot = old.links_per_slot;
  topology.color_starts = old.color_starts;
  return topology;
}

/// Gives a topology fans, each with a spare slot, from those that it had before these flips. No two share a node.
template <class Exec>
void repair_fans(Exec& exec, const Fans& from, const Buffer<Exec, CellPair>& flips, Topology<Exec>& topology) {
  const Index nodes = topology.node_count;
  const CellTable cells = topology.cells();
  const CellPair* pairs = flips.data();
  auto begins = exec.template allocate<Slot>(nodes + 1);
  Slot* begin = begins.data();
  exec.for_each("old fan sizes", nodes + 1,
                [=] PLANISH_HD(Index node) { begin[node] = node < nodes ? from.valence(node) + 1 : 0; });
  exec.for_each("new fan sizes", 4 * flips.size(), [=] PLANISH_HD(Index i) {
    Slot& size = begin[pairs[i / 4].node[i % 4]];
    size = i % 4 < 2 ? size - 1 : size + 1;
  });
  const std::size_t slots = exec.scan(begins);
  auto corners = exec.template allocate<Index>(slots);
  auto links = exec.template allocate<Index>(slots * from.links_per_slot);
  const Fans to{begin, corners.data(), links.data(), from.links_per_slot};

  exec.for_each("shift fans", nodes, [=] PLANISH_HD(Index node) {
    const int old_size = from.size(node);
    for (int k = 0, size = to.size(node); k < size; ++k) {
      const Slot source = from.begin[node] + k;
      to.corners[begin[node] + k] = k < old_size ? from.corners[source] : none;
      for (int j = 0; j < to.links_per_slot; ++j)
        to.link(begin[node] + k)[j] = k < old_size ? from.link(source)[j] : j == 0 ? none : Fans::gap;
    }
  });
  exec.for_each("repair fans", 4 * flips.size(), [=] PLANISH_HD(Index i) {
    const CellPair& pair = pairs[i / 4];
    const Index node = pair.node[i % 4];
    Index* filled = to.corners + begin[node];
    from.for_each_corner(node, [&](Index corner) {
      if (cells.cell_of(corner) != pair.cell[0] && cells.cell_of(corner) != pair.cell[1]) *filled++ = corner;
    });
    for (const Index cell : pair.cell) {
      for (int k = 0; k < 3; ++k) {
        if (cells[cell][k] == node) *filled++ = cells.corner(cell, k);
      }
    }
    *filled = none;
    FanSorter(cells, to, node).sort();
  });
  topology.begin = std::move(begins);
  topology.corners = std::move(corners);
  topology.links = std::move(links);
}

}  // namespace planish::detail
