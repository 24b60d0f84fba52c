// A solver on MPI ranks, each with a strip of a square. The flow drags the nodes along, and a Smoother keeps the cells
// sound and resamples the solution. The output is the same on any number of ranks.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numbers>
#include <planish/mpi.hpp>
#include <vector>

namespace {

constexpr int side = 40;  // in cells

struct Strip {
  std::vector<double> xy, temperature;
  std::vector<std::int32_t> quads;
  std::vector<std::int64_t> node_ids;
};

Strip make_strip(int first_row, int end_row) {
  Strip strip;
  for (int row = first_row; row <= end_row; ++row) {
    for (int column = 0; column <= side; ++column) {
      const auto node = static_cast<std::int32_t>(strip.node_ids.size());
      strip.node_ids.push_back(row * (side + 1) + column);  // a row at a seam is on both its ranks
      strip.xy.insert(strip.xy.end(), {1.0 * column / side, 1.0 * row / side});
      strip.temperature.push_back(300 + column);
      if (row > first_row && column > 0)
        strip.quads.insert(strip.quads.end(), {node, node - 1, node - side - 2, node - side - 1});
    }
  }
  return strip;
}

void run(int rank, int ranks) {
  Strip strip = make_strip(side * rank / ranks, side * (rank + 1) / ranks);
  planish::mpi::Smoother smoother(MPI_COMM_WORLD,
                                  {.points = strip.xy.data(),
                                   .node_count = strip.node_ids.size(),
                                   .connectivity = strip.quads,
                                   .nodes_per_cell = 4,
                                   .fields = {{strip.temperature.data()}}},
                                  {.node_ids = strip.node_ids.data()},
                                  {.target = planish::Target::shape, .sweeps = 20});
  for (int step = 1; step <= 5; ++step) {
    for (std::size_t x = 0; x < strip.xy.size(); x += 2)
      strip.xy[x] += 0.1 * strip.xy[x] * (1 - strip.xy[x]) * std::sin(4 * std::numbers::pi * strip.xy[x + 1]);
    const planish::Report report = smoother.smooth();
    if (rank == 0) std::printf("step %d: worst cell %.6f -> %.6f\n", step, report.before.worst, report.after.worst);
  }
}

}  // namespace

int main(int count, char** words) {
  MPI_Init(&count, &words);
  int rank = 0, ranks = 0, status = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    run(rank, ranks);
  } catch (const std::exception& error) {  // all ranks come here, or none
    if (rank == 0) std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
