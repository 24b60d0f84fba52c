// Smoothing and measuring a mesh that is spread over MPI ranks. Link planish::mpi.
//
// Every call is collective: all ranks of the communicator make it, with the same options but for `backend`, `threads`,
// `device` and `on_progress`. If it fails on one rank, it throws the same error on all, and no rank's arrays change.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>

#include "planish/smooth.hpp"

namespace planish::mpi {

/// What makes a rank's mesh a piece of the whole. Messages and reports use these ids, and not the MeshView's.
struct Piece {
  const std::int64_t* node_ids = nullptr;  ///< the global id of each node; any values will do
  /// The global id of each cell. With them, the result is the same however the mesh is cut. Without, own cells are
  /// counted rank by rank.
  const std::int64_t* cell_ids = nullptr;
  /// Flags the cells that are copies of other ranks'. None is needed, but their nodes and fields are kept up to date.
  const std::uint8_t* ghost_cells = nullptr;
};

/// As planish::smooth. The report is of the whole mesh, but for `backend`, `seconds` and the warning gpu_unavailable.
/// A rank may have no cells. A callback that returns false is an error here, with Code::cancelled.
Report smooth(MPI_Comm ranks, const MeshView& mesh, const Piece& piece, const Options& options = {});

/// As planish::quality.
Quality quality(MPI_Comm ranks, const MeshView& mesh, const Piece& piece, const Options& options = {});

/// As planish::Smoother, and keeps the seams and the halo too. Destroying it is collective as well.
class Smoother {
 public:
  /// Reads the piece, and the cells, regions, pins and lines, now. The view's other arrays must outlive their use.
  Smoother(MPI_Comm ranks, const MeshView& mesh, const Piece& piece, const Options& options = {});
  Smoother(Smoother&& other) noexcept;
  Smoother& operator=(Smoother&& other) noexcept;
  ~Smoother();

  Report smooth();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace planish::mpi
