// Puts each node's cells in order around it, which also finds boundaries and interfaces.
#pragma once

#include "mesh/caller.hpp"
#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"

namespace planish::detail {

/// Sorts the slots of one node in place.
class FanSorter {
 public:
  PLANISH_INLINE FanSorter(const CellTable& cells, const Fans& fans, Index node)
      : cells_(cells),
        corners_(fans.corners + fans.begin[node]),
        links_(fans.link(fans.begin[node])),
        links_per_slot_(fans.links_per_slot),
        size_(fans.size(node) - 1) {}

  /// Returns false if two cells run along one edge in the same direction.
  PLANISH_INLINE bool sort() {
    const bool agree = sort_usual_fan() || sort_any_fan();
    if (closed_ || !single_) next(size_) = none;
    for (int j = 1; j < links_per_slot_; ++j) {
      for (int k = 0; k < size_; ++k) link(k, j) = cells_.node_ahead(corners_[k], j + 1);
      link(size_, j) = Fans::gap;
    }
    // Two cells that close a fan and have the same opposite node are one cell, listed once each way round.
    return agree && !(closed_ && size_ == 2 && (links_per_slot_ == 1 || link(0, 1) == link(1, 1)));
  }

  /// A node may slide if exactly two of its edges lie on a boundary, an interface or a feature; `ends` gets their other
  /// nodes. `twins` is null in a plane.
  PLANISH_INLINE Role role(IntegerView regions, const Index* twins, BoundaryNeighbours& ends) {
    ends = {{none, none}};
    if (!single_) return Role::fixed;
    int edges = 0;
    if (!closed_) {
      ends = {{next(0), next(size_)}};
      edges = 2;
    }
    for (int k = closed_ ? 0 : 1; (regions.data != nullptr || twins != nullptr) && k < size_; ++k) {
      const Index before = corners_[k == 0 ? size_ - 1 : k - 1];
      const bool alike = regions.alike(cells_.cell_of(corners_[k]), cells_.cell_of(before));
      if (alike && (twins == nullptr || twins[cells_.side_from(corners_[k])] != none)) continue;
      ends = {{ends.node[1], next(k)}};
      ++edges;
    }
    return edges == 0 ? Role::free : edges == 2 ? Role::sliding : Role::fixed;
  }

 private:
  PLANISH_INLINE Index& link(int slot, int j) { return links_[slot * links_per_slot_ + j]; }
  PLANISH_INLINE Index& next(int slot) { return link(slot, 0); }

  /// Nearly all fans are small and closed. This sorts those in registers, with no branch that depends on their order.
  /// Returns false, with nothing changed, for any other.
  PLANISH_INLINE bool sort_usual_fan() {
    constexpr int most = 8;
    if (size_ < 3 || size_ > most) return false;
    Index corner[most];
    Wedge wedge[most];
    PLANISH_UNROLL
    for (int k = 0; k < most; ++k) corner[k] = corners_[k < size_ ? k : 0];
    PLANISH_UNROLL
    for (int k = 0; k < most; ++k) wedge[k] = cells_.wedge(corner[k]);
    // For each slot, a nibble holds the slot that follows it, or `most`.
    std::uint64_t followers = std::uint64_t{most} << 4 * most;
    Index lowest = corner[0];
    int first = 0;
    PLANISH_UNROLL
    for (int k = 0; k < most; ++k) {
      int follower = most;
      PLANISH_UNROLL
      for (int j = most - 1; j >= 0; --j) follower = wedge[j].next == wedge[k].previous ? j : follower;
      followers |= static_cast<std::uint64_t>(follower) << 4 * k;
      first = corner[k] < lowest ? k : first;
      lowest = lesser(lowest, corner[k]);
    }
    std::uint32_t places = 0;  // likewise, each slot's place in the fan
    unsigned visited = 0;
    int slot = first;
    PLANISH_UNROLL
    for (int place = 0; place < most; ++place) {
      places |= place < size_ ? static_cast<std::uint32_t>(place) << 4 * (slot % most) : 0U;
      visited |= 1U << slot;
      slot = place < size_ ? static_cast<int>(followers >> 4 * slot & 15U) : slot;
    }
    if (slot != first || visited != (1U << size_) - 1) return false;
    PLANISH_UNROLL
    for (int k = 0; k < most; ++k) {
      const auto place = static_cast<int>(places >> 4 * (k < size_ ? k : 0) & 15U);
      corners_[place] = corner[k];
      next(place) = wedge[k].next;
    }
    return single_ = closed_ = true;
  }

  PLANISH_INLINE bool sort_any_fan() {
    int lowest = 0;
    Index unmatched = 0;  // in a closed fan, each neighbour is one cell's next node and another's previous
    for (int k = 0; k < size_; ++k) {
      const Wedge wedge = cells_.wedge(corners_[k]);
      next(k) = wedge.next;
      unmatched ^= wedge.next ^ wedge.previous;
      lowest = corners_[k] < corners_[lowest] ? k : lowest;
    }
    bool agree = true;
    for (int k = 1; k < size_; ++k) {
      for (int j = 0; j < k; ++j) agree &= next(j) != next(k);
    }
    single_ = size_ > 0 && agree && chain_from(unmatched == 0 ? lowest : boundary_slot());
    if (!single_) sort_by_cell();
    closed_ = single_ && next(size_) == next(0);
    return agree;
  }

  PLANISH_INLINE void exchange(int a, int b) {
    const Index corner = corners_[a];
    const Index neighbour = next(a);
    corners_[a] = corners_[b];
    next(a) = next(b);
    corners_[b] = corner;
    next(b) = neighbour;
  }

  /// A slot that no other leads to.
  PLANISH_INLINE int boundary_slot() {
    for (int k = 0; k < size_; ++k) {
      int j = 0;
      while (j < size_ && cells_.wedge(corners_[j]).previous != next(k)) ++j;
      if (j == size_) return k;
    }
    return 0;
  }

  /// Returns false if the cells form several fans.
  PLANISH_INLINE bool chain_from(int slot) {
    for (int k = 0;; ++k) {
      exchange(k, slot);
      const Index wanted = cells_.wedge(corners_[k]).previous;
      if (k + 1 == size_) {
        next(size_) = wanted;
        return true;
      }
      slot = none;
      for (int j = k + 1; j < size_; ++j) slot = next(j) == wanted ? j : slot;
      if (slot == none) return false;
    }
  }

  PLANISH_INLINE void sort_by_cell() {
    for (int k = 1; k < size_; ++k) {
      for (int j = k; j > 0 && corners_[j] < corners_[j - 1]; --j) exchange(j, j - 1);
    }
  }

  CellTable cells_;
  Index* corners_;
  Index* links_;
  int links_per_slot_;
  int size_;
  bool single_ = false;
  bool closed_ = false;
};

/// Where sort_fans puts each node's role.
struct RoleFinder {
  IntegerView regions;
  Role* roles = nullptr;
  BoundaryNeighbours* boundary_neighbours = nullptr;  ///< if null, nodes that could slide are fixed
  const Index* twins = nullptr;                       ///< on a surface: those of find_features
};

/// Fills the links. Returns false if neighbouring cells disagree in winding.
template <class Exec>
bool sort_fans(Exec& exec, const Topology<Exec>& topology, const RoleFinder& finder) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  return 0 == count_where(exec, "sort fans", topology.node_count, [=] PLANISH_HD(Index node) {
           FanSorter sorter(cells, fans, node);
           const bool agree = sorter.sort();
           BoundaryNeighbours ends{};
           const Role role = sorter.role(finder.regions, finder.twins, ends);
           const bool slide = finder.boundary_neighbours != nullptr;
           finder.roles[node] = role == Role::sliding && !slide ? Role::fixed : role;
           if (slide) finder.boundary_neighbours[node] = ends;
           return !agree;
         });
}

}  // namespace planish::detail
