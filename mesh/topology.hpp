// A mesh's cells and adjacency, in whichever numbering of its nodes `order` says.
#pragma once

#include "mesh/cells.hpp"

namespace planish::detail {

enum class Role : std::uint8_t { free, fixed, sliding };

/// The two neighbours of a sliding node along its boundary or interface.
struct Rail {
  Index ends[2];
};

/// What surrounds each node. Node n has the slots from begin[n] to begin[n + 1]: one for each of its cells,
/// anticlockwise, starting from the lowest cell or from the boundary. A slot whose corner is `none` is a gap, which
/// holds the last neighbour of a fan that does not close.
struct Fans {
  static constexpr Index gap = -2;  ///< the opposite node of a gap

  Slot* begin = nullptr;
  Index* corners = nullptr;  ///< the node's own corner of the slot's cell
  Index* links = nullptr;    ///< for each slot, the cell's next node and, if `pitch` is 2, its opposite one
  int pitch = 1;

  [[nodiscard]] PLANISH_INLINE Index* link(Slot slot) const { return links + static_cast<std::size_t>(slot) * pitch; }

  template <class Visit>
  PLANISH_INLINE void for_each_corner(Index node, Visit visit) const {
    for (Slot slot = begin[node]; slot < begin[node + 1]; ++slot) {
      if (corners[slot] != none) visit(corners[slot]);
    }
  }

  /// Visits the nodes that share a cell with a node that is not fixed.
  template <class Visit>
  PLANISH_INLINE void for_each_neighbour(Index node, Visit visit) const {
    for (const Index *at = link(begin[node]), *end = link(begin[node + 1]); at < end; ++at) {
      if (*at >= 0) visit(*at);
    }
  }
};

template <class Exec>
struct Topology {
  Index node_count = 0;
  Buffer<Exec, Index> order;  ///< the caller's number for each of our nodes
  Buffer<Exec, Index> rank;   ///< the reverse
  Buffer<Exec, Role> roles;
  Buffer<Exec, Rail> rails;  ///< empty unless boundaries slide

  int cell_width = 3;
  Buffer<Exec, Index> cell_nodes;
  Buffer<Exec, std::uint8_t> cell_flags;

  int pitch = 1;
  Buffer<Exec, Slot> begin;
  Buffer<Exec, Index> corners;
  Buffer<Exec, Index> links;

  [[nodiscard]] CellTable cells() const {
    return {cell_nodes.data(), cell_flags.data(), static_cast<Index>(cell_flags.size()), cell_width};
  }
  [[nodiscard]] Fans fans() const { return {begin.data(), corners.data(), links.data(), pitch}; }
  /// The caller's number for one of our nodes.
  [[nodiscard]] Index caller_node(Exec& exec, Index node) const { return exec.read(order.data() + node); }
};

}  // namespace planish::detail
