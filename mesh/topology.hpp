// A mesh's cells and adjacency, in a numbering of its nodes that is its own.
#pragma once

#include <vector>

#include "mesh/cells.hpp"
#include "mesh/halo.hpp"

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
  [[nodiscard]] PLANISH_INLINE double mean_edge_length(Index node, const Positions& positions) const {
    double sum = 0;
    for (Slot slot = begin[node]; slot < begin[node + 1]; ++slot) sum += positions.distance(node, *link(slot));
    return sum / size(node);
  }
};

/// The nodes of second-order cells that are not corners, by their ids. To the fans, they are in no cell.
struct Middles {
  const Index* of_side = nullptr;
  const Index* centres = nullptr;          ///< of each cell, or `none`; null if no cell can have one
  const Index* twins = nullptr;            ///< of the sides that share their middle
  const std::uint8_t* anchored = nullptr;  ///< flags the ids of those that never move

  [[nodiscard]] PLANISH_INLINE Index centre(Index cell) const { return centres != nullptr ? centres[cell] : none; }
  /// True of one side at each middle.
  [[nodiscard]] PLANISH_INLINE bool owns(Index side) const { return twins[side] < side; }
  [[nodiscard]] PLANISH_INLINE bool is_free(Index id) const { return id != none && anchored[id] == 0; }

  /// Visits the ids of a cell's middles, side by side, and then of its centre.
  template <class Visit>
  PLANISH_INLINE void for_each(const CellTable& cells, Index cell, Visit visit) const {
    for (int k = 0; k < cells.size(cell); ++k) visit(of_side[cells.corner(cell, k)]);
    if (centre(cell) != none) visit(centre(cell));
  }
};

/// Tells a piece's own nodes from its ghosts.
struct OwnNodes {
  const Index* ids = nullptr;  ///< null if all are own
  Index count = 0;
  PLANISH_INLINE bool operator()(Index node) const { return ids == nullptr || ids[node] < count; }
};

template <class Exec>
struct Topology {
  Index node_count = 0;
  bool has_unused_nodes = false;  ///< that are in no cell
  /// Each node's index in the caller's arrays. Results depend on ids, never on our numbering.
  Buffer<Exec, Index> ids;
  Buffer<Exec, Index> by_id;  ///< the reverse
  Buffer<Exec, Role> roles;
  Buffer<Exec, BoundaryNeighbours> boundary_neighbours;  ///< empty unless boundaries slide
  Cells<Exec> cell_store;

  int links_per_slot = 1;
  Buffer<Exec, Slot> begin;
  Buffer<Exec, Index> corners;
  Buffer<Exec, Index> links;

  /// Once nodes are numbered colour by colour: where each colour starts, and last where the fixed nodes and the ghosts
  /// do.
  std::vector<Index> color_starts;
  mutable Buffer<Exec, Index> twins;  ///< made by the first call of twin_sides
  Index left_out = 0;                 ///< how many cells have that flag

  Buffer<Exec, Index> side_middles, centres;  ///< these are empty in a mesh of first order
  Buffer<Exec, std::uint8_t> anchored;
  Index free_middles = 0;

  // Of one rank's piece of a mesh. See Seams.
  Index own_nodes = none;
  Buffer<Exec, Index> global_ids;  ///< folded to 32 bits; they take the place of `ids` wherever those decide a result
  Halo<Exec> halo;                 ///< of the stencils
  std::vector<Halo<Exec>> color_halos;            ///< of a sweep
  Index cells_elsewhere = 0, free_elsewhere = 0;  ///< how many more the whole mesh has

  [[nodiscard]] CellTable cells() const { return cell_store.table(); }
  [[nodiscard]] Fans fans() const { return {begin.data(), corners.data(), links.data(), links_per_slot}; }
  [[nodiscard]] Middles middles() const { return {side_middles.data(), centres.data(), twins.data(), anchored.data()}; }
  [[nodiscard]] bool has_middles() const { return side_middles.size() > 0; }
  [[nodiscard]] bool has_polygons() const { return cell_store.width > 4; }
  [[nodiscard]] bool is_piece() const { return own_nodes != none; }
  [[nodiscard]] OwnNodes own() const { return {is_piece() ? ids.data() : nullptr, own_nodes}; }
  /// Of the whole mesh.
  [[nodiscard]] Index counted_cells() const { return cells().count - left_out + cells_elsewhere; }
  [[nodiscard]] bool slides() const { return boundary_neighbours.size() > 0; }
  [[nodiscard]] int colors() const { return static_cast<int>(color_starts.size()) - 1; }
  [[nodiscard]] Index free_nodes() const { return color_starts.back(); }
  [[nodiscard]] Index id_of(Exec& exec, Index node) const { return exec.read(ids.data() + node); }
};

}  // namespace planish::detail
