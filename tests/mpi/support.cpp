#include "tests/mpi/support.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "mesh/portable.hpp"
#include "smoothing/job.hpp"

namespace planish::test {
namespace {

/// In bits, with NaN for the cells that are ghosts.
template <class T>
bool has_rows(const std::vector<T>& part, const std::vector<T>& whole, const std::vector<std::int64_t>& ids,
              std::size_t width = 1, const std::vector<std::uint8_t>& ghosts = {}) {
  bool same = part.size() == (whole.empty() ? 0 : ids.size() * width);
  for (std::size_t i = 0; same && i < part.size(); ++i) {
    same = !ghosts.empty() && ghosts[i] != 0
               ? std::isnan(part[i])
               : detail::bits_of(part[i]) == detail::bits_of(whole[ids[i / width] * width + i % width]);
  }
  return same;
}

auto figures_of(const Quality& q) {
  return std::tie(q.min, q.worst, q.p1, q.mean, q.inverted, q.min_angle, q.max_angle, q.histogram, q.min_cell,
                  q.min_location, q.inverted_cells);
}
auto assessment_of(const Quality& q) {
  return std::tie(q.min_edge, q.max_area_ratio, q.max_non_orthogonality, q.max_valence, q.target_worst, q.target_mean,
                  q.target_min_cell, q.target_min_location);
}

}  // namespace

int rank() {
  int value = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &value);
  return value;
}

int ranks() {
  int value = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &value);
  return value;
}

MeshPiece piece_of(const Mesh& whole, bool ghosts) { return cut_out(whole, bisect(whole, ranks()), rank(), ghosts); }

mpi::Piece ids_of(const MeshPiece& piece) {
  return {piece.node_ids.data(), piece.cell_ids.empty() ? nullptr : piece.cell_ids.data(), piece.ghost_cells.data()};
}

Report run(MeshPiece& piece, Options options) {
  options.backend = backend();
  return detail::smooth_owned(piece.mesh, options, [&](const MeshView& view) {
    return mpi::smooth(MPI_COMM_WORLD, view, ids_of(piece), options);
  });
}

void check_same(const MeshPiece& piece, const Mesh& whole) {
  const Mesh& mesh = piece.mesh;
  CHECK(has_rows(mesh.points, whole.points, piece.node_ids, 3));
  CHECK(has_rows(mesh.colors, whole.colors, piece.node_ids));
  for (std::size_t i = 0; i < whole.fields.size(); ++i)
    CHECK(has_rows(mesh.fields[i].values, whole.fields[i].values, piece.node_ids, whole.fields[i].components));
  for (const auto cells : {&Mesh::quality, &Mesh::quality_before, &Mesh::target_quality, &Mesh::target_quality_before})
    CHECK(has_rows(mesh.*cells, whole.*cells, piece.cell_ids, 1, piece.ghost_cells));
}

void check_same(const Quality& spread, const Quality& alone) {
  CHECK(figures_of(spread) == figures_of(alone));
  CHECK(assessment_of(spread) == assessment_of(alone));
}

void check_same(const Report& spread, const Report& alone) {
  const auto counts_of = [](const Report& r) {
    return std::tie(r.nodes, r.cells, r.free_nodes, r.colors, r.target, r.sweeps, r.stop);
  };
  const auto change_of = [](const Change& c) { return std::tie(c.move, c.size, c.layer_height, c.fields); };
  CHECK(counts_of(spread) == counts_of(alone));
  CHECK(change_of(spread.change) == change_of(alone.change));
  CHECK(spread.diagnostics == alone.diagnostics);
  check_same(spread.before, alone.before);
  check_same(spread.after, alone.after);
}

Report check_as_one_process(Mesh whole, const std::vector<int>& owners, Options options, bool ghosts) {
  MeshPiece piece = cut_out(whole, owners, rank(), ghosts);
  options.assess = true;
  options.threads = 1;
  Report spread = run(piece, options);
  options.backend = Backend::cpu;
  check_same(spread, smooth(whole, options));
  check_same(piece, whole);
  return spread;
}

bool same_on_all_ranks(const std::string& text) {
  const std::uint64_t hash = std::hash<std::string>()(text);
  std::uint64_t least[] = {hash, ~hash};
  MPI_Allreduce(MPI_IN_PLACE, least, 2, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD);
  return least[0] == ~least[1];
}

std::string spread_refusal(MeshPiece piece, const Options& options) {
  const Mesh before = piece.mesh;
  std::string message = "accepted";
  try {
    run(piece, options);
  } catch (const Error& error) {
    message = std::string(name(error.code())) + ": " + error.what();
    CHECK(std::ranges::equal(piece.mesh.points, before.points, {}, detail::bits_of, detail::bits_of));
    CHECK(std::ranges::equal(piece.mesh.fields, before.fields, {}, &Field::values, &Field::values));
  }
  CHECK(same_on_all_ranks(message));
  return message;
}

}  // namespace planish::test
