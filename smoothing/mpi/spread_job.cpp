#include "smoothing/mpi/spread_job.hpp"

#include <malloc.h>

#include <algorithm>
#include <utility>

#include "mesh/arguments.hpp"
#include "mesh/warn.hpp"
#include "smoothing/stopwatch.hpp"

namespace planish::detail {
namespace {

/// Where the input is sampled, nodes have these layers, less the rim, to move in at first. Few go farther but under
/// Target::shape or a metric.
constexpr int sampling_layers = 6;

}  // namespace

SpreadJob::SpreadJob(MPI_Comm ranks, const MeshView& mesh, const mpi::Piece& piece, const Options& options,
                     Purpose purpose, std::int64_t first_id)
    : ranks_(ranks) {
  ranks_.together([&] {
    const Stopwatch watch;
    take_terms(mesh, piece, options, purpose);
    first_id = agree_on_base(ranks_, mesh, first_id);
    mesh_.emplace(ranks_, read_own_cells(ranks_, mesh, piece, first_id, options_),
                  std::span(piece.node_ids, mesh.node_count), first_id, layout_.regions);
    may_widen_ = purpose == Purpose::smoothing && (layout_.metric_components > 0 || !layout_.fields.empty());
    setup_seconds_ = watch.seconds();
    start_job(may_widen_ ? sampling_layers : Seams::stencil_layers);
  });
}

void SpreadJob::take_terms(const MeshView& mesh, const mpi::Piece& piece, const Options& options, Purpose purpose) {
  caller_ = mesh;
  options_ = options;
  if (purpose == Purpose::measuring) options_ = for_measuring(options);
  validate(options_);
  check_piece_arguments(mesh);
  check_spread_combination(mesh, options_);
  need(piece.node_ids != nullptr || mesh.node_count == 0, "the piece has no global node ids");
  agree_on_options(ranks_, options_);
  layout_ = agree_on_arrays(ranks_, mesh, piece.cell_ids != nullptr);
  share_hardware(ranks_, options_);
  // A callback decides how sweeps are batched, so all ranks need one.
  if (anywhere(ranks_, options_.on_progress != nullptr)) relay_progress();
}

void SpreadJob::relay_progress() {
  options_.on_progress = [this, callback = std::move(options_.on_progress)](const Progress& progress) {
    const auto refuse = [](auto&&...) { throw ArgumentError("a snapshot cannot be combined with MPI"); };
    told_ = {sweeps_before_ + progress.sweep, std::max(told_.fraction, progress.fraction), refuse, refuse};
    ranks_.agree();  // the callback may be collective too
    if (callback && !callback(told_)) throw Error(Code::cancelled, "cancelled by the progress callback");
    return true;
  };
}

void SpreadJob::start_job(int layers) {
  const Stopwatch watch;
  ready_ = false;
  job_.reset();
  arrays_.reset();
  mesh_->grow(layers);
  if (const auto unowned = mesh_->check_callers_ghosts()) notices_.push_back(*unowned);
  arrays_.emplace(caller_, layout_, *mesh_).load();
  setup_seconds_ += watch.seconds();
  // The heap would keep what each step of the set-up has freed, on every rank of a machine.
  malloc_trim(0);
  job_.emplace(arrays_->view(), options_, Tuning{.seams = &mesh_->seams});
  if (!may_widen_) mesh_->stop_growing();
  malloc_trim(0);
  ranks_.agree();
  ready_ = true;
}

Report SpreadJob::smooth(bool reread) {
  Report report;
  ranks_.together([&] {
    need(ready_, "this Smoother failed while it widened its halo; make a new one");
    if (reread) arrays_->load();
    told_ = {};
    for (bool done = false; !done;) {
      const Stopwatch watch;
      try {
        sweeps_before_ = told_.sweep;
        report = job_->smooth(reread);
        done = true;
      } catch (const HaloTooThin& wanted) {
        setup_seconds_ += watch.seconds();
        start_job(wanted.layers);
      }
    }
    for (const Diagnostic& notice : notices_) warn(report, notice.code, notice.message);
    arrays_->fetch_results();
  });
  arrays_->store_results(options_.assess);
  report.nodes = mesh_->all_nodes;
  report.seconds.setup += std::exchange(setup_seconds_, 0);
  return report;
}

Quality SpreadJob::measure() {
  Quality quality;
  ranks_.together([&] {
    quality = job_->measure();
    quality.diagnostics.insert(quality.diagnostics.end(), notices_.begin(), notices_.end());
  });
  arrays_->store_qualities(options_.assess);
  return quality;
}

}  // namespace planish::detail
