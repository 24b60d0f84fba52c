// A Job on each rank's piece of a mesh. The public calls are thin wrappers around this.
#pragma once

#include <optional>

#include "smoothing/job.hpp"
#include "smoothing/mpi/communicator.hpp"
#include "smoothing/mpi/local_arrays.hpp"

namespace planish::detail {

class SpreadJob {
 public:
  enum class Purpose { smoothing, measuring };

  /// `first_id` is what the caller counts from.
  SpreadJob(MPI_Comm ranks, const MeshView& mesh, const mpi::Piece& piece, const Options& options, Purpose purpose,
            std::int64_t first_id = 0);

  /// `reread` is for a caller whose arrays may have changed since the constructor saw them.
  Report smooth(bool reread = false);
  Quality measure();
  [[nodiscard]] const LocalMesh& mesh() const { return *mesh_; }
  /// For a front end's own checks; see Communicator::together.
  template <class Work>
  void together(const Work& work) {
    ranks_.together(work);
  }

 private:
  void take_terms(const MeshView& mesh, const mpi::Piece& piece, const Options& options, Purpose purpose);
  void relay_progress();
  void start_job(int layers);

  Communicator ranks_;
  MeshView caller_;
  Options options_;
  ArrayLayout layout_;
  std::optional<LocalMesh> mesh_;
  std::optional<LocalArrays> arrays_;
  std::optional<Job> job_;
  std::vector<Diagnostic> notices_;
  bool may_widen_ = false;  ///< the halo, since the input is sampled
  bool ready_ = false;      ///< on all ranks alike
  double setup_seconds_ = 0;
  Progress told_;          ///< the last that the callback got
  int sweeps_before_ = 0;  ///< those of this call's earlier starts
};

}  // namespace planish::detail
