#include "tests/support/random_case.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace planish::test {

Case random_case(unsigned seed) {
  std::mt19937 dice(seed);
  const auto among = [&]<class T>(std::initializer_list<T> values) { return values.begin()[dice() % values.size()]; };
  const GridRecipe recipe{.columns = among({3, 8, 17}),
                          .rows = among({4, 11}),
                          .quads = among({0.0, 0.0, 0.4, 1.0}),
                          .jitter = among({0.1, 0.24, 0.24, 0.6}),
                          .thrown = among({0.0, 0.0, 0.0, 0.1}),
                          .metric = among({false, false, true}),
                          .seed = seed};
  Case c{make_grid(recipe), {}};
  if (!recipe.metric) {
    const double squeeze = among({1.0, 1.0, 0.05, 1e-6});
    const double bend = among({0.0, 0.02}) * squeeze;
    const double turn = among({0.0, 0.7});
    const double offset = among({0.0, 5e6});
    move_points(c.mesh, [&](XY p) {
      const double y = squeeze * p[1] + bend * p[0] * p[0];
      return XY{offset + p[0] * std::cos(turn) - y * std::sin(turn), p[0] * std::sin(turn) + y * std::cos(turn)};
    });
  }
  for (std::size_t node = 0; node < c.mesh.node_count(); ++node) c.mesh.pinned.push_back(dice() % 30 == 0 ? 1 : 0);
  c.mesh.fields = {{"copy", 3, c.mesh.points}};
  c.options = {.method = among({Method::optimize, Method::optimize, Method::laplacian, Method::midpoint}),
               .target = among({Target::automatic, Target::shape, Target::input}),
               .boundary = among({Boundary::fixed, Boundary::fixed, Boundary::slide}),
               .max_move = among({0.0, 0.0, 0.0, 0.3}),
               .sweeps = among({1, 7, 60, 300})};
  if (!recipe.metric && dice() % 5 == 0) {
    c.mesh.adapt = "front";
    Field& front = c.mesh.fields.emplace_back(Field{c.mesh.adapt, 1, {}});
    const Mesh grid = make_grid(recipe);
    for (std::size_t node = 0; node < grid.node_count(); ++node)
      front.values.push_back(std::tanh(3 * point(grid, node)[0] - 4));
  }
  return c;
}

Case random_case_with_flips(unsigned seed) {
  Case c = random_case(seed);
  Mesh& mesh = c.mesh;
  c.options.flip = true;
  std::mt19937 dice(~seed);
  if (dice() % 8 == 0) c.options.only_below = 0.7;
  const bool regions = dice() % 3 == 0, labels = dice() % 3 == 0, lines = dice() % 3 == 0, mixed = dice() % 4 == 0;
  const double middle = point(mesh, 0)[0];
  std::vector<Cell> cells = cells_of(mesh);
  mesh.cell_fields = {{"density", 2, {}}};
  for (Cell& cell : cells) {
    if (regions) mesh.regions.push_back(centre_of(mesh, cell)[0] < middle ? 1 : 2);
    if (labels) mesh.labels.push_back(dice() % 6 == 0 ? 1 : 0);
    if (lines && dice() % 12 == 0) mesh.lines.insert(mesh.lines.end(), {cell[0], cell[1]});
    if (mixed && dice() % 2 == 0) std::ranges::reverse(cell);
    mesh.cell_fields[0].values.insert(mesh.cell_fields[0].values.end(), {1.0 + static_cast<double>(dice() % 9), 0.1});
  }
  set_cells(mesh, cells);
  return c;
}

}  // namespace planish::test
