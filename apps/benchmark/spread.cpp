// planish-mpi-bench: times a whole call on MPI ranks, and counts its memory and its messages. On one rank, it times the
// call of one process on all cores instead. The same digest means the same bits.
#include <cmath>
#include <cstdio>
#include <exception>
#include <memory>

#include "apps/benchmark/grid.hpp"
#include "apps/benchmark/machine.hpp"
#include "apps/benchmark/pieces.hpp"
#include "mesh/portable.hpp"
#include "planish/mpi.hpp"
#include "smoothing/stopwatch.hpp"

namespace {
double messages = 0, bytes = 0, reductions = 0;
}

// MPI's profiling interface.
int MPI_Isend(const void* rows, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks, MPI_Request* request) {
  int width = 0;
  MPI_Type_size(type, &width);
  ++messages;
  bytes += static_cast<double>(count) * width;
  return PMPI_Isend(rows, count, type, to, tag, ranks, request);
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op operation, MPI_Comm ranks) {
  ++reductions;
  return PMPI_Allreduce(from, to, count, type, operation, ranks);
}

namespace planish::benchmark {
namespace {

double over_ranks(double value, MPI_Op operation) {
  PMPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

/// Over the corners of the cells, so it does not depend on the cut.
std::uint32_t digest_of(const MeshView& view, const Mesh& mesh) {
  std::uint32_t sum = 0;
  for (const std::int32_t node : mesh.connectivity)
    sum += detail::digest(detail::bits_of(view.points[2 * node]) +
                          detail::digest(detail::bits_of(view.points[2 * node + 1])));
  PMPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT32_T, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

MeshPiece make_piece(double nodes, const std::string& kind, int rank, int ranks) {
  GridRecipe recipe;
  recipe.columns = recipe.rows = static_cast<int>(std::ceil(std::sqrt(nodes)));
  const auto change = grid_kinds().find(kind);
  if (change == grid_kinds().end()) throw ArgumentError("there is no kind of mesh called " + kind);
  if (kind == "surface" || kind == "second-order" || kind == "bowed")
    throw ArgumentError(kind + " cannot be combined with MPI");
  change->second(recipe);
  const Mesh whole = make_grid(recipe);
  return cut_out(whole, bisect(whole, ranks), rank);
}

void run(double nodes, const std::string& kind, Options options) {
  constexpr int repeats = 5;
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MeshPiece piece = make_piece(nodes, kind, rank, ranks);
  Mesh& mesh = piece.mesh;
  MeshView view = mesh.view();
  // As a solver would hold them. The input waits in a file, where it takes none of the memory that is counted.
  std::vector<double> points(2 * view.node_count);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = mesh.points[i / 2 * 3 + i % 2];
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> input(std::tmpfile(), std::fclose);
  if (!input || std::fwrite(points.data(), sizeof(double), points.size(), input.get()) != points.size())
    throw Error("cannot write a temporary file");
  mesh.points = std::vector<double>();
  view.points = points.data();
  view.dimension = 2;
  const mpi::Piece ids{piece.node_ids.data(), piece.cell_ids.data()};
  Report report;
  std::vector<double> times;
  double grown = 0, resident = 0;
  const auto call = [&] {
    std::rewind(input.get());
    if (std::fread(points.data(), sizeof(double), points.size(), input.get()) != points.size())
      throw Error("cannot read a temporary file");
    messages = bytes = reductions = 0;
    const PeakMemory memory({.backend = Backend::cpu});
    const double before = resident_bytes();
    MPI_Barrier(MPI_COMM_WORLD);
    const detail::Stopwatch watch;
    report = ranks == 1 ? smooth(view, options) : mpi::smooth(MPI_COMM_WORLD, view, ids, options);
    times.push_back(over_ranks(watch.seconds(), MPI_MAX));
    grown = over_ranks(memory.bytes(), MPI_SUM);
    resident = grown + over_ranks(before, MPI_SUM);
  };
  for (int i = 0; i < repeats; ++i) call();
  const auto print = [&](const char* form, auto... values) { rank == 0 ? std::printf(form, values...) : 0; };
  const auto count = static_cast<double>(report.nodes);
  print("%s, %.0f nodes, %d ranks on %s: %.3f s (%.3f to %.3f), set-up %.3f, %d sweeps, %d colours, digest %u\n",
        kind.c_str(), count, ranks, name(report.backend).data(), median(times), std::ranges::min(times),
        std::ranges::max(times), report.seconds.setup, report.sweeps, report.colors, digest_of(view, mesh));
  print("  bytes a node: %.0f for the call, %.0f resident in all\n", grown / count, resident / count);
  if (ranks == 1) return;
  const auto print_traffic = [&](const char* what, double sent, double size, double reduced) {
    print("  %s, busiest rank: %.1f messages, %.0f bytes, %.1f reductions\n", what, over_ranks(sent, MPI_MAX),
          over_ranks(size, MPI_MAX), reduced);
  };
  print_traffic("a call", messages, bytes, reductions);

  // The difference that one more makes.
  options.tolerance = 0;
  options.sweeps = 2;
  call();
  const double fewer[] = {messages, bytes, reductions};
  options.sweeps = 3;
  call();
  print_traffic("a sweep", messages - fewer[0], bytes - fewer[1], reductions - fewer[2]);
}

}  // namespace
}  // namespace planish::benchmark

int main(int count, char** words) {
  MPI_Init(&count, &words);
  int status = 0;
  try {
    if (count != 4) throw planish::ArgumentError("usage: planish-mpi-bench NODES KIND cpu|cuda");
    planish::benchmark::run(std::stod(words[1]), words[2], {.backend = planish::parse<planish::Backend>(words[3])});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
