// The greedy colouring, by Boost.Graph on one thread and in rounds (Jones and Plassmann) on many.
#pragma once

#include <utility>

#include "coloring/graph.hpp"
#include "mesh/reductions.hpp"

namespace planish::detail {

template <class Exec>
Buffer<Exec, Index> color_serially(Exec& exec, const ConflictGraph& graph) {
  auto sequence = exec.filter("free nodes", graph.node_count,
                              [=] PLANISH_HD(Index node) { return graph.roles[node] != Role::fixed ? node : none; });
  auto keys = exec.template allocate<std::uint32_t>(sequence.size());
  std::uint32_t* key = keys.data();
  const Index* node = sequence.data();
  exec.for_each("priorities", sequence.size(), [=] PLANISH_HD(Index i) { key[i] = graph.priority(node[i]); });
  exec.sort(keys, sequence, 32);
  auto colors = exec.template allocate<Index>(graph.node_count);
  color_in_sequence(graph, sequence.data(), static_cast<Index>(sequence.size()), colors.data());
  return colors;
}

inline constexpr Index uncolored = -2;

/// The node's greedy colour, or `uncolored` while a neighbour that goes first has none.
///
/// Neighbours may be coloured while we look. That is safe: a colour is final once written, and a neighbour that goes
/// later cannot get one before this node has.
template <class Graph>
PLANISH_INLINE Index greedy_color(const Graph& graph, const Index* colors, Index node) {
  const auto own = graph.priority(node);
  for (Index base = 0;; base += 32) {
    std::uint32_t taken = 0;
    bool waiting = false;
    graph.fans.for_each_neighbour(node, [&](Index other) {
      const Index color = atomic_load(colors + other);
      const auto bit = static_cast<std::uint32_t>(color - base);
      waiting |= (color == uncolored) & (graph.priority(other) < own);
      taken |= bit < 32 ? 1U << bit : 0U;
    });
    if (waiting) return uncolored;
    if (taken == ~0U) continue;
    while ((taken & 1U) != 0) {
      taken >>= 1U;
      ++base;
    }
    return base;
  }
}

/// Colours the nodes that are `uncolored`, which are among the `waiting` ones, or among all if there is no such list.
template <class Exec, class Graph>
void fill_colors(Exec& exec, const Graph& graph, Index* color, const Index* waiting, std::int64_t count,
                 const Halo<Exec>& halo = {}) {
  for (Buffer<Exec, Index> left; merged(exec.seams, Count{count}).value > 0;
       count = left.size(), waiting = left.data()) {
    left = exec.filter("colour round", count, [=] PLANISH_HD(Index i) {
      const Index node = waiting != nullptr ? waiting[i] : i;
      if (color[node] != uncolored) return none;
      const Index found = greedy_color(graph, color, node);
      if (found == uncolored) return node;
      atomic_store(color + node, found);
      return none;
    });
    halo.share(exec, color);
  }
}

template <class Exec>
Buffer<Exec, Index> color_in_rounds(Exec& exec, const ConflictGraph& graph) {
  auto colors = exec.template allocate<Index>(graph.node_count);
  Index* color = colors.data();
  exec.for_each("clear colours", graph.node_count,
                [=] PLANISH_HD(Index node) { color[node] = graph.roles[node] == Role::fixed ? none : uncolored; });
  fill_colors(exec, graph, color, nullptr, graph.node_count);
  return colors;
}

/// Of a topology that is numbered colour by colour. Node n's colour goes to place ids[n], or to n if there are no ids.
template <class Exec>
Buffer<Exec, Index> node_colors(Exec& exec, const Topology<Exec>& topology, const Index* ids) {
  auto colors = exec.template allocate<Index>(topology.node_count);
  Index* out = colors.data();
  for (int group = 0; group <= topology.colors(); ++group) {
    const bool fixed = group == topology.colors();
    const Index color = fixed ? none : group;
    const Index begin = topology.color_starts[group];
    const Index end = fixed ? topology.node_count : topology.color_starts[group + 1];
    exec.for_each("paint nodes", end - begin,
                  [=] PLANISH_HD(Index i) { out[ids != nullptr ? ids[begin + i] : begin + i] = color; });
  }
  return colors;
}

/// The colours of a topology whose flagged nodes have new neighbours. Where two of one colour have met, the later gets
/// another.
template <class Exec>
Buffer<Exec, Index> repair_colors(Exec& exec, const Topology<Exec>& topology, const std::uint8_t* changed) {
  const ConflictGraph graph{topology.node_count, topology.fans(), topology.roles.data(), topology.ids.data()};
  auto colors = node_colors(exec, topology, nullptr);
  Index* color = colors.data();
  const auto clashes = exec.filter("colour clashes", topology.free_nodes(), [=] PLANISH_HD(Index node) {
    if (changed[node] == 0) return none;
    bool clash = false;
    graph.fans.for_each_neighbour(node, [&](Index other) {
      clash = clash || (color[other] == color[node] && graph.priority(other) < graph.priority(node));
    });
    return clash ? node : none;
  });
  const Index* listed = clashes.data();
  exec.for_each("clear clashes", clashes.size(), [=] PLANISH_HD(Index i) { color[listed[i]] = uncolored; });
  fill_colors(exec, graph, color, listed, clashes.size());
  return colors;
}

template <class Exec>
Buffer<Exec, Index> color_nodes(Exec& exec, const Topology<Exec>& topology) {
  const ConflictGraph graph{topology.node_count, topology.fans(), topology.roles.data(), topology.ids.data()};
  if constexpr (Exec::on_host) {
    if (exec.threads() == 1) return color_serially(exec, graph);
  }
  return color_in_rounds(exec, graph);
}

}  // namespace planish::detail
