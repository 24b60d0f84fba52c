// A mesh's cells and adjacency, in a numbering of its nodes that is its own.
#pragma once

#include <vector>

#include "mesh/cells.hpp"

namespace planish::detail {

enum class Role : std::uint8_t { free, fixed, sliding };

/// The two neighbours of a sliding node along its boundary or interface.
struct BoundaryNeighbours {
  Index node[2];
};

/// What surrounds each node. Node n has the slots from begin[n] to begin[n + 1]: one for each of its cells,
/// anticlockwise, starting from the lowest cell or from the boundary. A slot whose corner is `none` is a gap, which
/// holds the last neighbour of a fan that does not close.
struct Fans {
  static constexpr Index gap = -2;  ///< the links of a gap, after its first

  Slot* begin = nullptr;
  Index* corners = nullptr;  ///< the node's own corner of the slot's cell
  /// For each slot, the cell's nodes anticlockwise from the next one, and then `none`. The previous node is left to
  /// the following slot.
  Index* links = nullptr;
  int links_per_slot = 1;

  [[nodiscard]] PLANISH_INLINE Index* link(Slot slot) const {
    return links + static_cast<std::size_t>(slot) * links_per_slot;
  }
  [[nodiscard]] PLANISH_INLINE int size(Index node) const { return static_cast<int>(begin[node + 1] - begin[node]); }
  /// The number of cells. Only the last slot can be a gap.
  [[nodiscard]] PLANISH_INLINE int valence(Index node) const {
    return size(node) > 0 && corners[begin[node + 1] - 1] == none ? size(node) - 1 : size(node);
  }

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

  /// Of a node that is not fixed.
  [[nodiscard]] PLANISH_INLINE double mean_edge_length(Index node, const Point* points) const {
    double sum = 0;
    for (Slot slot = begin[node]; slot < begin[node + 1]; ++slot) sum += length(points[*link(slot)] - points[node]);
    return sum / size(node);
  }
};

template <class Exec>
struct Topology {
  Index node_count = 0;
  bool has_unused_nodes = false;  ///< that are in no cell
  /// Each node's global id, which is its index in the caller's arrays. Results depend on ids, never on our numbering.
  Buffer<Exec, Index> ids;
  Buffer<Exec, Index> by_id;  ///< the reverse
  Buffer<Exec, Role> roles;
  Buffer<Exec, BoundaryNeighbours> boundary_neighbours;  ///< empty unless boundaries slide
  Cells<Exec> cell_store;

  int links_per_slot = 1;
  Buffer<Exec, Slot> begin;
  Buffer<Exec, Index> corners;
  Buffer<Exec, Index> links;

  /// Once nodes are numbered colour by colour: where each colour starts, and last where the fixed nodes do.
  std::vector<Index> color_starts;
  mutable Buffer<Exec, Index> twins;  ///< made by the first call of twin_sides

  [[nodiscard]] CellTable cells() const { return cell_store.table(); }
  [[nodiscard]] Fans fans() const { return {begin.data(), corners.data(), links.data(), links_per_slot}; }
  [[nodiscard]] bool slides() const { return boundary_neighbours.size() > 0; }
  [[nodiscard]] int colors() const { return static_cast<int>(color_starts.size()) - 1; }
  [[nodiscard]] Index free_nodes() const { return color_starts.back(); }
  [[nodiscard]] Index id_of(Exec& exec, Index node) const { return exec.read(ids.data() + node); }
};

}  // namespace planish::detail
