#include "apps/mpi/piece_files.hpp"

#include <list>
#include <set>

#include "apps/common/files.hpp"
#include "io/formats.hpp"
#include "io/text.hpp"
#include "smoothing/mpi/spread_job.hpp"

namespace planish::app {

namespace fs = std::filesystem;

Mesh PieceFiles::read(const fs::path& path, const ReadOptions& options) {
  input_ = path;
  const io::PieceList& list = list_.emplace(path);
  const auto first_of = [&](std::size_t rank) {
    return (rank * list.sources().size() + ranks_.size() - 1) / ranks_.size();
  };
  first_ = first_of(ranks_.rank());
  std::vector<ReadPiece> pieces(first_of(ranks_.rank() + 1) - first_);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    pieces[i].name = path.parent_path() / list.sources()[first_ + i];
    pieces[i].mesh = list.read_piece(first_ + i, options, pieces[i].notes);
  }
  return pieces_.join(ranks_, std::move(pieces), !options.regions.empty());
}

bool PieceFiles::is_input(const fs::path& path) const {
  std::error_code absent;
  return fs::equivalent(path, input_, absent) && fs::equivalent(folder_of(path), folder_of(input_), absent);
}

std::vector<fs::path> PieceFiles::sources_for(const fs::path& path) const {
  std::vector<fs::path> sources = list_->sources();
  if (is_input(path)) return sources;
  for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = io::cat(path.stem().string(), '_', i, ".vtu");
  return sources;
}

void PieceFiles::check_writable(const Mesh& /*mesh*/, const fs::path& path, const WriteOptions& /*options*/) {
  if (ranks_.rank() == 0) io::check_destination(path);
  const std::vector<fs::path> sources = sources_for(path);
  std::set<fs::path> inputs;
  for (const fs::path& source : list_->sources()) inputs.insert(fs::weakly_canonical(folder_of(input_) / source));
  for (std::size_t i = first_; i < first_ + pieces_.count(); ++i) {
    const fs::path target = path.parent_path() / sources[i];
    io::check_destination(target);
    if (!is_input(path) && inputs.contains(fs::weakly_canonical(folder_of(path) / sources[i])))
      throw FileError(io::cat("cannot write ", target.string(), ": it is a piece of ", input_.string()));
    if (io::extension_of(target) != ".vtu")
      throw FileError(io::cat("cannot write ", target.string(), ": a piece is written as .vtu"));
  }
}

// The library's ranks know nothing of an error here, so all must be sure that there was none.
Report PieceFiles::smooth(Mesh& mesh, const Options& options) {
  return detail::smooth_owned(mesh, options, [&](const MeshView& view) {
    ranks_.agree();
    return mpi::smooth(MPI_COMM_WORLD, view, pieces_.ids(), options);
  });
}

Report PieceFiles::measure(Mesh& mesh, const Options& options) {
  Report report;
  report.before = detail::measure_owned(mesh, options, [&](const MeshView& view) {
    ranks_.agree();
    detail::SpreadJob job(MPI_COMM_WORLD, view, pieces_.ids(), options, detail::SpreadJob::Purpose::measuring);
    report.nodes = job.mesh().all_nodes;
    report.cells = job.mesh().seams.all_cells;
    return job.measure();
  });
  return report;
}

void PieceFiles::write(const Mesh& mesh, const fs::path& path, const WriteOptions& options) {
  const std::vector<fs::path> sources = sources_for(path);
  std::list<io::OutputFile> files;
  std::vector<std::string> arrays;
  for (std::size_t i = 0; i < pieces_.count(); ++i) {
    const Mesh piece = pieces_.take(i, mesh);
    io::write_piece(piece, options, files.emplace_back(path.parent_path() / sources[first_ + i]));
    files.back().finish();
    if (arrays.empty() && piece.cell_count() > 0) arrays.push_back(io::declare_arrays(piece, options));
  }
  arrays = first_texts(ranks_, arrays);
  std::optional<io::OutputFile> list;
  if (ranks_.rank() == 0) {
    list.emplace(path).write(list_->rewritten(sources, arrays.front()));
    list->finish();
  }
  ranks_.agree();
  for (io::OutputFile& file : files) file.commit();
  ranks_.agree();
  if (list) list->commit();
}

}  // namespace planish::app
