// Renumbers the nodes colour by colour, fixed ones last, so that each colour is one run of memory.
#pragma once

#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "mesh/ordering.hpp"
#include "mesh/topology.hpp"

namespace planish::detail {

/// Moves each node's slots to its new number and drops the spare ones. `old` and `fresh` map between the numberings.
template <class Exec>
void renumber_fans(Exec& exec, Topology<Exec>& topology, const Index* old, const Index* fresh) {
  const Fans from = topology.fans();
  const Role* roles = topology.roles.data();
  const Index nodes = topology.node_count;
  auto begins = exec.template allocate<Slot>(nodes + 1);
  Slot* begin = begins.data();
  exec.for_each("fan sizes", nodes + 1, [=] PLANISH_HD(Index node) {
    if (node == nodes) return static_cast<void>(begin[node] = 0);
    const Slot spare = from.begin[old[node] + 1] - 1;
    const bool has_gap = roles[old[node]] == Role::sliding && *from.link(spare) != none;
    begin[node] = spare - from.begin[old[node]] + (has_gap ? 1 : 0);
  });
  const std::size_t slots = exec.scan(begins);
  auto corners = exec.template allocate<Index>(slots);
  auto links = exec.template allocate<Index>(slots * from.pitch);
  const Fans to{begin, corners.data(), links.data(), from.pitch};
  exec.for_each("move fans", nodes, [=] PLANISH_HD(Index before) {
    Slot source = from.begin[before];
    for (Slot slot = begin[fresh[before]], end = begin[fresh[before] + 1]; slot < end; ++slot, ++source) {
      to.corners[slot] = from.corners[source];
      for (int k = 0; k < from.pitch; ++k) {
        const Index link = from.link(source)[k];
        to.link(slot)[k] = link >= 0 ? fresh[link] : link;
      }
    }
  });
  topology.begin = std::move(begins);
  topology.corners = std::move(corners);
  topology.links = std::move(links);
}

template <class Exec>
void renumber_nodes(Exec& exec, Topology<Exec>& topology, const Index* old, const Index* fresh) {
  const Index nodes = topology.node_count;
  auto order = exec.template allocate<Index>(nodes);
  auto roles = exec.template allocate<Role>(nodes);
  auto rails = exec.template allocate<Rail>(topology.rails.size());
  Index* to_order = order.data();
  Role* to_roles = roles.data();
  Rail* to_rails = rails.data();
  const Index* from_order = topology.order.data();
  const Role* from_roles = topology.roles.data();
  const Rail* from_rails = topology.rails.data();
  Index* rank = topology.rank.data();
  exec.for_each("move nodes", nodes, [=] PLANISH_HD(Index node) {
    to_order[node] = from_order[old[node]];
    to_roles[node] = from_roles[old[node]];
    rank[node] = fresh[rank[node]];
    if (to_rails == nullptr) return;
    const Rail rail = from_rails[old[node]];
    to_rails[node] =
        to_roles[node] == Role::sliding ? Rail{{fresh[rail.ends[0]], fresh[rail.ends[1]]}} : Rail{{none, none}};
  });
  topology.order = std::move(order);
  topology.roles = std::move(roles);
  topology.rails = std::move(rails);
}

template <class Exec>
void renumber_cells(Exec& exec, const CellTable& cells, const Index* fresh, Index free_count) {
  exec.for_each("renumber cells", cells.count, [=] PLANISH_HD(Index cell) {
    Index lowest = last_index;
    for (int k = 0, size = cells.size(cell); k < size; ++k)
      lowest = lesser(lowest, cells[cell][k] = fresh[cells[cell][k]]);
    if (lowest < free_count) cells.flags[cell] |= CellTable::movable;
  });
}

/// Returns where each colour starts, and last where the fixed nodes do.
template <class Exec>
std::vector<Index> group_by_color(Exec& exec, Topology<Exec>& topology, const Buffer<Exec, Index>& colors) {
  const Index nodes = topology.node_count;
  const Index* color = colors.data();
  const auto least = exec.reduce("count colours", nodes, Least<Index>{0},
                                 [=] PLANISH_HD(Index node, Least<Index> & found) { found.add(-1 - color[node]); });
  const Index count = -least.value;

  auto keys = exec.template allocate<std::uint32_t>(nodes);
  auto old = exec.template allocate<Index>(nodes);
  std::uint32_t* key = keys.data();
  Index* number = old.data();
  const auto sizes = exec.histogram("colour sizes", nodes, count + 1, [=] PLANISH_HD(Index node) {
    number[node] = node;
    return static_cast<int>(key[node] = color[node] == none ? count : color[node]);
  });
  std::vector<Index> starts(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  exec.sort(keys, old, std::max(1, static_cast<int>(std::bit_width(static_cast<unsigned>(count)))));

  const auto fresh = inverse_of(exec, old);
  renumber_fans(exec, topology, old.data(), fresh.data());
  renumber_nodes(exec, topology, old.data(), fresh.data());
  renumber_cells(exec, topology.cells(), fresh.data(), starts.back());
  return starts;
}

}  // namespace planish::detail
