// A .pvtu file's way through the ranks. Each takes a run of the pieces, so their number does not change the result.
#pragma once

#include <optional>

#include "apps/common/file_job.hpp"
#include "apps/mpi/joined_pieces.hpp"
#include "io/vtk/piece_list.hpp"
#include "smoothing/mpi/communicator.hpp"

namespace planish::app {

/// Every call is collective, and is made from within Communicator::together on all of the world's ranks.
class PieceFiles final : public MeshCalls {
 public:
  explicit PieceFiles(detail::Communicator& ranks) : ranks_(ranks) {}

  Mesh read(const std::filesystem::path& path, const ReadOptions& options) override;
  void check_writable(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options) override;
  Report smooth(Mesh& mesh, const Options& options) override;
  Report measure(Mesh& mesh, const Options& options) override;
  /// No file is replaced until all are complete, and the list comes last.
  void write(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options) override;

 private:
  /// What a list at this path calls its pieces. In place, they keep their names.
  [[nodiscard]] std::vector<std::filesystem::path> sources_for(const std::filesystem::path& path) const;
  [[nodiscard]] bool is_input(const std::filesystem::path& path) const;

  detail::Communicator& ranks_;
  std::filesystem::path input_;
  std::optional<io::PieceList> list_;
  std::size_t first_ = 0;  ///< of this rank's pieces
  JoinedPieces pieces_;
};

}  // namespace planish::app
