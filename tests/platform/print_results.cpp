// Prints smoothed meshes to the last bit, so that the builds for two processors can be compared.
#include <iostream>

#include "tests/support/meshes.hpp"

namespace planish::test {
namespace {

void print_result(const GridRecipe& recipe, const Options& options) {
  Mesh mesh = make_grid(recipe);
  // The metric comes from the C library's sine, whose last bits depend on the processor.
  for (double& value : mesh.metric) value = static_cast<float>(value);
  mesh.fields = {{"copy", 3, mesh.points}};
  const Report report = smooth(mesh, options);
  std::cout << report.sweeps << " sweeps, mean " << report.after.mean << '\n';
  for (std::size_t i = 0; i < mesh.points.size(); ++i) {
    std::cout << mesh.points[i] << ' ' << mesh.fields[0].values[i] << '\n';
  }
}

void print_results(Method method, double quads) {
  print_result({.quads = quads, .thrown = 0.1}, {.method = method});
  print_result({.quads = quads, .metric = true}, {.method = method});
  print_result({.quads = quads}, {.method = method, .target = Target::shape});
  print_result({.quads = quads}, {.method = method, .target = Target::input});
  print_result({.quads = quads}, {.method = method, .boundary = Boundary::slide});
  print_result({.quads = quads}, {.method = method, .max_move = 0.1});
  print_result({.quads = quads}, {.method = method, .lonlat = true});
}

}  // namespace
}  // namespace planish::test

int main() {  // NOLINT(bugprone-exception-escape)
  std::cerr << planish::hardware().simd << '\n';
  std::cout << std::hexfloat;
  for (const planish::Method method : planish::test::all_methods) {
    for (const double quads : {0.0, 0.4, 1.0}) planish::test::print_results(method, quads);
  }
}
