// Renumbers the nodes colour by colour, fixed ones last, so that each colour is one run of memory.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "coloring/color.hpp"
#include "mesh/buffers.hpp"
#include "mesh/reductions.hpp"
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
  auto links = exec.template allocate<Index>(slots * from.links_per_slot);
  const Fans to{begin, corners.data(), links.data(), from.links_per_slot};
  exec.for_each("move fans", nodes, [=] PLANISH_HD(Index before) {
    Slot source = from.begin[before];
    for (Slot slot = begin[fresh[before]], end = begin[fresh[before] + 1]; slot < end; ++slot, ++source) {
      to.corners[slot] = from.corners[source];
      for (int k = 0; k < from.links_per_slot; ++k) {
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
  auto ids = exec.template allocate<Index>(nodes);
  auto roles = exec.template allocate<Role>(nodes);
  auto along = exec.template allocate<BoundaryNeighbours>(topology.boundary_neighbours.size());
  Index* to_ids = ids.data();
  Role* to_roles = roles.data();
  BoundaryNeighbours* to_along = along.data();
  const Index* from_ids = topology.ids.data();
  const Role* from_roles = topology.roles.data();
  const BoundaryNeighbours* from_along = topology.boundary_neighbours.data();
  Index* by_id = topology.by_id.data();
  exec.for_each("move nodes", nodes, [=] PLANISH_HD(Index node) {
    to_ids[node] = from_ids[old[node]];
    to_roles[node] = from_roles[old[node]];
    by_id[node] = fresh[by_id[node]];
    if (to_along == nullptr) return;
    const BoundaryNeighbours ends = from_along[old[node]];
    const bool slides = to_roles[node] == Role::sliding;
    to_along[node] = {{slides ? fresh[ends.node[0]] : none, slides ? fresh[ends.node[1]] : none}};
  });
  topology.ids = std::move(ids);
  topology.roles = std::move(roles);
  topology.boundary_neighbours = std::move(along);
}

template <class Exec>
void renumber_cells(Exec& exec, const CellTable& cells, const Index* fresh, Index free_count, const Role* roles) {
  exec.for_each("renumber cells", cells.count, [=] PLANISH_HD(Index cell) {
    Index lowest = last_index;
    for (int k = 0, size = cells.size(cell); k < size; ++k)
      lowest = lesser(lowest, cells[cell][k] = fresh[cells[cell][k]]);
    bool movable = lowest < free_count;
    for (int k = 0; !movable && k < cells.size(cell); ++k) movable = roles[cells[cell][k]] != Role::fixed;  // a ghost
    cells.flags[cell] = (cells.flags[cell] & ~(CellTable::movable | CellTable::triangle)) |
                        (movable ? CellTable::movable : 0) | (cells.is_triangle(cell) ? CellTable::triangle : 0);
  });
}

/// Cuts each colour into several, which is still a colouring.
template <class Exec>
void split_colors(Exec& exec, const Buffer<Exec, Index>& colors, const Index* ids, int splits) {
  Index* color = colors.data();
  exec.for_each("split colours", colors.size(), [=] PLANISH_HD(Index node) {
    if (color[node] != none) color[node] = color[node] * splits + ids[node] % splits;
  });
}

/// A CPU runs loops over fans far quicker when one fan is like the last: branches are foreseen, and no lane of a vector
/// idles. So within each stretch of the curve, nodes are sorted by their numbers of cells and of quads. A GPU would
/// lose more by the scattered reads. Appends to keys of so many bits, and returns how many they then have.
template <class Exec>
int append_fan_keys(Exec& exec, const Topology<Exec>& topology, std::uint32_t* key, int bits) {
  constexpr int count_bits = 3;
  constexpr int least_stretch_bits = 12;  // some hundreds of nodes of each colour, whose neighbours fit in the cache
  const auto node_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(topology.node_count)));
  const int kept_bits = std::clamp(node_bits - least_stretch_bits, 0, 32 - bits - 2 * count_bits);
  const Fans fans = topology.fans();
  exec.for_each("fan keys", topology.node_count, [=] PLANISH_HD(Index node) {
    constexpr int most = (1 << count_bits) - 1;
    int quads = 0;
    for (Slot slot = fans.begin[node]; fans.links_per_slot > 1 && slot < fans.begin[node + 1]; ++slot)
      quads += fans.link(slot)[1] >= 0 ? 1 : 0;
    const int cells = greater(fans.size(node) - 4, 0);  // from three on; there is a spare slot
    const std::uint32_t stretch = key[node] << kept_bits | static_cast<std::uint32_t>(node) >> (node_bits - kept_bits);
    key[node] = (stretch << count_bits | lesser(quads, most)) << count_bits | lesser(cells, most);
  });
  return bits + kept_bits + 2 * count_bits;
}

/// What it takes to sort by colour. Those with none come last.
template <class Exec>
struct ColorKeys {
  Buffer<Exec, Index> order;
  Buffer<Exec, std::uint32_t> keys;
  std::vector<std::uint32_t> sizes;
};

template <class Exec>
ColorKeys<Exec> keys_of_colors(Exec& exec, const Buffer<Exec, Index>& colors) {
  const Index* color = colors.data();
  const auto least = exec.reduce("count colours", colors.size(), Least<Index>{0},
                                 [=] PLANISH_HD(Index node, Least<Index> & found) { found.add(-1 - color[node]); });
  const Index count = -merged(exec.seams, least).value;
  ColorKeys<Exec> found{
      exec.template allocate<Index>(colors.size()), exec.template allocate<std::uint32_t>(colors.size()), {}};
  std::uint32_t* key = found.keys.data();
  Index* number = found.order.data();
  found.sizes = exec.histogram("colour sizes", colors.size(), count + 1, [=] PLANISH_HD(Index node) {
    number[node] = node;
    return static_cast<int>(key[node] = color[node] == none ? count : color[node]);
  });
  return found;
}

/// Sets the topology's `color_starts`. Returns the number that each node had before.
template <class Exec>
Buffer<Exec, Index> group_by_color(Exec& exec, Topology<Exec>& topology, const Buffer<Exec, Index>& colors) {
  auto [old, keys, sizes] = keys_of_colors(exec, colors);
  std::vector<Index>& starts = topology.color_starts;
  starts.resize(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  int bits = std::max(1, static_cast<int>(std::bit_width(sizes.size() - 1)));
  if constexpr (Exec::on_host) bits = append_fan_keys(exec, topology, keys.data(), bits);
  exec.sort(keys, old, bits);

  const auto fresh = inverse_of(exec, old);
  renumber_fans(exec, topology, old.data(), fresh.data());
  renumber_nodes(exec, topology, old.data(), fresh.data());
  renumber_cells(exec, topology.cells(), fresh.data(), starts.back(), topology.roles.data());
  return std::move(old);
}

/// Colours a topology, and numbers its nodes colour by colour.
template <class Exec>
void color_and_group(Exec& exec, Topology<Exec>& topology, int color_splits) {
  const auto colors = color_nodes(exec, topology);
  if (color_splits > 1) split_colors(exec, colors, topology.ids.data(), color_splits);
  group_by_color(exec, topology, colors);
}

}  // namespace planish::detail
