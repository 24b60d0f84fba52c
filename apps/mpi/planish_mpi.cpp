// The C functions for a spread mesh. Their own checks are collective too, lest a rank return and leave the others.
#include "planish/planish_mpi.h"

#include <memory>
#include <optional>

#include "apps/c/calls.hpp"
#include "smoothing/mpi/spread_job.hpp"

namespace c = planish::c;
using planish::detail::Communicator, planish::detail::SpreadJob;

struct planish_mpi_smoother {
  std::optional<c::BoundMesh> mesh;
  std::optional<SpreadJob> job;

  c::Diagnostics smooth(planish_report* report, bool reread) {
    job->together([&] { c::check_report(report); });
    planish::Report result = job->smooth(reread);
    mesh->take_outputs(result);
    return c::hand_over(std::move(result), report);
  }
};

namespace {

constexpr c::Layout piece_layout{"piece", offsetof(planish_piece, ghost_cells) + sizeof(void*)};

std::unique_ptr<planish_mpi_smoother> set_up(MPI_Comm ranks, const planish_mesh* mesh, const planish_piece* piece,
                                             const planish_options* options, SpreadJob::Purpose purpose) {
  std::unique_ptr<planish_mpi_smoother> made;
  planish_mesh arrays{};
  planish_piece ids{};
  planish::Options chosen;
  Communicator(ranks).together([&] {
    arrays = c::load(mesh);
    ids = c::load(piece, planish_piece{}, piece_layout);
    chosen = c::load(options);
    made = std::make_unique<planish_mpi_smoother>();
    made->mesh.emplace(arrays);
  });
  made->job.emplace(ranks, made->mesh->view(), planish::mpi::Piece{ids.node_ids, ids.cell_ids, ids.ghost_cells}, chosen,
                    purpose, arrays.index_base);
  return made;
}

}  // namespace

int planish_piece_init(planish_piece* piece, size_t size) {
  return c::initialize(piece, size, planish_piece{}, piece_layout);
}

int planish_mpi_smooth(MPI_Comm ranks, const planish_mesh* mesh, const planish_piece* piece,
                       const planish_options* options, planish_report* report) {
  return c::guarded(
      [&] { return set_up(ranks, mesh, piece, options, SpreadJob::Purpose::smoothing)->smooth(report, false); });
}

int planish_mpi_quality(MPI_Comm ranks, const planish_mesh* mesh, const planish_piece* piece,
                        const planish_options* options, planish_statistics* statistics) {
  return c::guarded([&] {
    const auto made = set_up(ranks, mesh, piece, options, SpreadJob::Purpose::measuring);
    made->job->together([&] { c::require(statistics, "statistics"); });
    planish::Quality found = made->job->measure();
    *statistics = c::convert(found);
    return std::move(found.diagnostics);
  });
}

int planish_mpi_smoother_create(MPI_Comm ranks, const planish_mesh* mesh, const planish_piece* piece,
                                const planish_options* options, planish_mpi_smoother** smoother) {
  if (smoother != nullptr) *smoother = nullptr;
  return c::guarded([&] {
    auto made = set_up(ranks, mesh, piece, options, SpreadJob::Purpose::smoothing);
    made->job->together([&] { c::require(smoother, "smoother"); });
    *smoother = made.release();
    return c::Diagnostics();
  });
}

int planish_mpi_smoother_smooth(planish_mpi_smoother* smoother, planish_report* report) {
  return c::guarded([&] { return c::require(smoother, "smoother").smooth(report, true); });
}

void planish_mpi_smoother_destroy(planish_mpi_smoother* smoother) { delete smoother; }

int planish_mpi_smooth_f(MPI_Fint ranks, const planish_mesh* mesh, const planish_piece* piece,
                         const planish_options* options, planish_report* report) {
  return planish_mpi_smooth(MPI_Comm_f2c(ranks), mesh, piece, options, report);
}

int planish_mpi_quality_f(MPI_Fint ranks, const planish_mesh* mesh, const planish_piece* piece,
                          const planish_options* options, planish_statistics* statistics) {
  return planish_mpi_quality(MPI_Comm_f2c(ranks), mesh, piece, options, statistics);
}

int planish_mpi_smoother_create_f(MPI_Fint ranks, const planish_mesh* mesh, const planish_piece* piece,
                                  const planish_options* options, planish_mpi_smoother** smoother) {
  return planish_mpi_smoother_create(MPI_Comm_f2c(ranks), mesh, piece, options, smoother);
}
