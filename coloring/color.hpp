// The greedy colouring, by Boost.Graph on one thread and in rounds (Jones and Plassmann) on many.
#pragma once

#include <utility>

#include "coloring/graph.hpp"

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
PLANISH_INLINE Index greedy_color(const ConflictGraph& graph, const Index* colors, Index node) {
  const std::uint32_t own = graph.priority(node);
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

template <class Exec>
Buffer<Exec, Index> color_in_rounds(Exec& exec, const ConflictGraph& graph) {
  auto colors = exec.template allocate<Index>(graph.node_count);
  Index* color = colors.data();
  exec.for_each("clear colours", graph.node_count,
                [=] PLANISH_HD(Index node) { color[node] = graph.roles[node] == Role::fixed ? none : uncolored; });
  Buffer<Exec, Index> waiting;
  for (std::size_t count = graph.node_count; count > 0; count = waiting.size()) {
    const Index* listed = waiting.data();
    waiting = exec.filter("colour round", count, [=] PLANISH_HD(Index i) {
      const Index node = listed != nullptr ? listed[i] : i;
      if (color[node] != uncolored) return none;
      const Index found = greedy_color(graph, color, node);
      if (found == uncolored) return node;
      atomic_store(color + node, found);
      return none;
    });
  }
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
