// The cells that a rank was given, checked, and without the caller's ghosts.
#pragma once

#include <cstdint>
#include <vector>

#include "mesh/peers.hpp"
#include "planish/mpi.hpp"

namespace planish::detail {

/// Rows of `width` nodes. Among quads, a triangle has its last node twice.
struct CellList {
  int width = 3;
  std::vector<Index> nodes{};
  std::vector<std::int64_t> ids{}, regions{};
  std::vector<Address> origins{};  ///< each cell's rank, and its index in that rank's caller's arrays
  std::vector<Index> layers{};     ///< 0 for an own cell

  [[nodiscard]] Index size() const { return static_cast<Index>(ids.size()); }
  [[nodiscard]] std::span<const Index> operator[](Index cell) const {
    return std::span(nodes).subspan(static_cast<std::size_t>(cell) * width, width);
  }
  /// Throws MeshError if two have the same.
  void sort_by_id();
};

struct OwnCells {
  CellList cells;                   ///< with the caller's numbers for the nodes
  std::vector<std::uint8_t> marks;  ///< NodeMarks
  Index all_cells = 0;              ///< of all ranks
};

OwnCells read_own_cells(Peers& peers, const MeshView& mesh, const mpi::Piece& piece, std::int64_t first_id,
                        const Options& options);

MeshError repeated_id_error(std::int64_t cell_id, int rank, int other_rank);

}  // namespace planish::detail
