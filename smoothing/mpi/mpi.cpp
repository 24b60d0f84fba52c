#include "planish/mpi.hpp"

#include "smoothing/mpi/spread_job.hpp"

namespace planish::mpi {

using detail::SpreadJob;

Report smooth(MPI_Comm ranks, const MeshView& mesh, const Piece& piece, const Options& options) {
  return SpreadJob(ranks, mesh, piece, options, SpreadJob::Purpose::smoothing).smooth();
}

Quality quality(MPI_Comm ranks, const MeshView& mesh, const Piece& piece, const Options& options) {
  return SpreadJob(ranks, mesh, piece, options, SpreadJob::Purpose::measuring).measure();
}

struct Smoother::State {
  std::optional<SpreadJob> job;
};

Smoother::Smoother(MPI_Comm ranks, const MeshView& mesh, const Piece& piece, const Options& options) {
  detail::Communicator(ranks).together([&] { state_ = std::make_unique<State>(); });
  state_->job.emplace(ranks, mesh, piece, options, SpreadJob::Purpose::smoothing);
}
Smoother::Smoother(Smoother&& other) noexcept = default;
Smoother& Smoother::operator=(Smoother&& other) noexcept = default;
Smoother::~Smoother() = default;

Report Smoother::smooth() {
  if (!state_) throw ArgumentError("this Smoother has been moved from");
  return state_->job->smooth(true);
}

}  // namespace planish::mpi
