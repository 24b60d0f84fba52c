// A solver's own arrays, with a wall that rises at every time step. A Smoother takes the interior along.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numbers>
#include <planish/smooth.hpp>
#include <vector>

int main() try {
  constexpr int side = 21;
  constexpr std::size_t stride = 3;  // the solver keeps x, y and a pressure together
  std::vector<double> nodes;
  std::vector<std::int32_t> triangles;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      nodes.insert(nodes.end(), {column / (side - 1.0), row / (side - 1.0), 101325});
      const int node = row * side + column;
      if (row > 0 && column > 0) {
        triangles.insert(triangles.end(), {node, node - 1, node - side - 1, node, node - side - 1, node - side});
      }
    }
  }

  const std::vector<double> rest = nodes;
  planish::Smoother smoother({.points = nodes.data(),
                              .node_count = nodes.size() / stride,
                              .stride = stride,
                              .connectivity = triangles,
                              .reference = rest.data()});

  // Left alone, the first row of cells would be inverted by the third step.
  for (int step = 1; step <= 10; ++step) {
    for (std::size_t node = 1; node + 1 < side; ++node) {
      nodes[stride * node + 1] = 0.02 * step * std::sin(std::numbers::pi * nodes[stride * node]);
    }
    const planish::Report report = smoother.smooth();
    std::printf("step %d: worst cell %.3f -> %.3f\n", step, report.before.worst, report.after.worst);
    if (report.after.inverted > 0) return 1;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
