// The conflict graph: two nodes that can move are joined when they share a cell.
//
// Every colouring here is the greedy one that takes nodes in the order of their priorities, so the serial, threaded
// and GPU versions agree node for node. Priorities come from the nodes' global ids alone, never from
// coordinates or from our own numbering.
#pragma once

#include "mesh/topology.hpp"

namespace planish::detail {

struct ConflictGraph {
  Index node_count = 0;
  Fans fans;
  const Role* roles = nullptr;  ///< fixed nodes get the colour `none`
  const Index* ids = nullptr;

  /// Lower goes first. No two are equal.
  [[nodiscard]] PLANISH_INLINE std::uint32_t priority(Index node) const {
    return scramble(static_cast<std::uint32_t>(ids[node]));
  }
};

/// Boost.Graph's sequential colouring: the serial path, and the reference. `sequence` lists, by priority, the nodes
/// that are not fixed.
void color_in_sequence(const ConflictGraph& graph, const Index* sequence, Index count, Index* colors);

}  // namespace planish::detail
