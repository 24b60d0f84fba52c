#include "apps/benchmark/grid.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

namespace planish::benchmark {
namespace {

/// The standard's engines are the same everywhere; its distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  double unit() { return std::ldexp(static_cast<double>(engine_() >> 11U), -53); }
  double within(double reach) { return reach * (2 * unit() - 1); }

 private:
  std::mt19937_64 engine_;
};

std::vector<std::int32_t> numbering(std::size_t count, bool shuffled, Dice& dice) {
  std::vector<std::int32_t> index(count);
  std::iota(index.begin(), index.end(), 0);
  for (std::size_t i = count; shuffled && i > 1; --i) {
    std::swap(index[i - 1], index[static_cast<std::size_t>(dice.unit() * static_cast<double>(i))]);
  }
  return index;
}

/// Waves some 40 cells long, stretching by up to 2 to 1.
void write_metric(double x, double y, double quads, double* out) {
  const double wave = 2 * std::numbers::pi / 40;
  const double along = 0.5 * std::sin(wave * x);
  const double across = 0.5 * std::cos(wave * y);
  const double density = (quads + (1 - quads) * std::numbers::sqrt3 / 2) * (1 + 0.2 * std::sin(wave * (x + y)));
  const double mean = std::sqrt(1 + along * along + across * across);
  out[0] = density * (mean + along);
  out[1] = density * across;
  out[2] = density * (mean - along);
}

void write_far_metric(double share, double* out) {
  const double size = 1 + 0.6 * std::sin(8 * share);
  out[0] = out[2] = 1 / (size * size);
}

/// Of the cells above a row of nodes.
double row_height(const GridRecipe& recipe, int row) {
  constexpr int period = 128;
  const int from_wall = std::min(row % period, period - 1 - row % period);
  return recipe.layout == Layout::layered ? std::min(1.0, 1e-3 * std::pow(1.25, from_wall)) : 1;
}

/// The map is conformal, so cells keep their shape.
void bend(const GridRecipe& recipe, double* point) {
  const double radius = std::max(recipe.columns, recipe.rows) / std::numbers::pi;
  const std::complex<double> bent = radius * std::exp(std::complex(point[0], point[1]) / radius);
  point[0] = bent.real();
  point[1] = bent.imag();
}

void add_cell(Mesh& mesh, std::initializer_list<std::int32_t> nodes) {
  mesh.connectivity.insert(mesh.connectivity.end(), nodes);
  if (!mesh.offsets.empty()) mesh.offsets.push_back(static_cast<std::int32_t>(mesh.connectivity.size()));
}

}  // namespace

Mesh make_grid(const GridRecipe& recipe) {
  Dice dice(recipe.seed);
  const std::size_t count = static_cast<std::size_t>(recipe.columns) * recipe.rows;
  const std::vector<std::int32_t> index = numbering(count, recipe.shuffled, dice);
  Mesh mesh;
  mesh.points.resize(3 * count);
  mesh.metric.resize(recipe.metric || recipe.layout == Layout::far ? 3 * count : 0);
  mesh.connectivity.reserve(6 * count);
  if (recipe.quads > 0 || recipe.layout == Layout::layered) mesh.offsets.push_back(0);
  double y = 0;
  for (int row = 0; row < recipe.rows; y += row_height(recipe, row++)) {
    const bool in_layer = row_height(recipe, row) < 1;
    const bool stays = row == 0 || in_layer || row_height(recipe, row - 1) < 1;
    for (int column = 0; column < recipe.columns; ++column) {
      const std::size_t at = static_cast<std::size_t>(row) * recipe.columns + column;
      const bool last = row + 1 == recipe.rows || column + 1 == recipe.columns;
      const double reach = stays || column == 0 || last ? 0 : dice.unit() < recipe.thrown ? 2 : recipe.jitter;
      double* point = &mesh.points[3 * static_cast<std::size_t>(index[at])];
      point[0] = column + dice.within(reach);
      point[1] = y + dice.within(reach);
      if (recipe.layout == Layout::far) {
        write_far_metric(point[0] / recipe.columns, &mesh.metric[point - mesh.points.data()]);
      } else if (recipe.metric) {
        write_metric(point[0], point[1], recipe.quads, &mesh.metric[point - mesh.points.data()]);
      }
      if (recipe.layout == Layout::graded) bend(recipe, point);
      if (last) continue;

      const std::int32_t a = index[at];
      const std::int32_t b = index[at + 1];
      const std::int32_t c = index[at + recipe.columns + 1];
      const std::int32_t d = index[at + recipe.columns];
      if (in_layer || dice.unit() < recipe.quads) {
        add_cell(mesh, {a, b, c, d});
      } else {
        const bool rising = dice.unit() < 0.5;
        add_cell(mesh, {a, b, rising ? c : d});
        add_cell(mesh, {rising ? a : b, c, d});
      }
    }
  }
  return mesh;
}

}  // namespace planish::benchmark
