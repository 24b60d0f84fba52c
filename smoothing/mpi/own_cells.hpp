// The cells that a rank was given, checked, and without the caller's ghosts.
#pragma once

#include <cstdint>
#include <vector>

#include "mesh/peers.hpp"
#include "planish/mpi.hpp"

namespace planish::detail {

/// Enough for those of a piece that is worth a rank.
inline std::size_t with_room_for_ghosts(std::size_t count) { return count + count / 8; }

/// Rows of `width` nodes. Among quads, a triangle has its last node twice.
struct CellList {
  int width = 3;
  std::vector<Index> nodes{};
  std::vector<std::int64_t> ids{}, regions{};
  std::vector<Index> origins{};  ///< each cell's index in the caller's arrays, or `none` for a ghost

  [[nodiscard]] Index size() const { return static_cast<Index>(ids.size()); }
  [[nodiscard]] std::span<const Index> operator[](Index cell) const {
    return std::span(nodes).subspan(static_cast<std::size_t>(cell) * width, width);
  }
  void sort_by_id();
};

struct OwnCells {
  CellList cells;                   ///< with the caller's numbers for the nodes
  std::vector<std::uint8_t> marks;  ///< NodeMarks
  CellList ghosts{};                ///< the caller's, with only their nodes and ids
  Index all_cells = 0;              ///< of all ranks
};

OwnCells read_own_cells(Peers& peers, const MeshView& mesh, const mpi::Piece& piece, std::int64_t first_id,
                        const Options& options);

}  // namespace planish::detail
