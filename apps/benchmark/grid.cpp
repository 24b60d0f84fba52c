#include "apps/benchmark/grid.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>
#include <span>
#include <tuple>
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

void raise(const GridRecipe& recipe, double* point) {
  const double radius = std::max(recipe.columns, recipe.rows) / (2 * std::numbers::pi);
  point[2] = radius * std::sin(point[0] / radius) * std::sin(point[1] / radius);
}

void add_cell(Mesh& mesh, std::initializer_list<std::int32_t> nodes) {
  mesh.connectivity.insert(mesh.connectivity.end(), nodes);
  if (!mesh.offsets.empty()) mesh.offsets.push_back(static_cast<std::int32_t>(mesh.connectivity.size()));
}

}  // namespace

const GridKinds& grid_kinds() {
  static const GridKinds kinds = {
      {"uniform", [](GridRecipe&) {}},
      {"natural", [](GridRecipe& recipe) { recipe.shuffled = false; }},
      {"quads", [](GridRecipe& recipe) { recipe.quads = 1; }},
      {"mixed", [](GridRecipe& recipe) { recipe.quads = 0.5; }},
      {"graded", [](GridRecipe& recipe) { recipe.layout = Layout::graded; }},
      {"layered", [](GridRecipe& recipe) { recipe.layout = Layout::layered; }},
      {"tangled", [](GridRecipe& recipe) { recipe.thrown = 0.07; }},
      {"far", [](GridRecipe& recipe) { recipe.layout = Layout::far; }},
      {"surface", [](GridRecipe& recipe) { recipe.layout = Layout::wavy; }},
      {"second-order", [](GridRecipe&) {}},
      {"bowed", [](GridRecipe&) {}},
  };
  return kinds;
}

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
      if (recipe.layout == Layout::wavy) raise(recipe, point);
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

void raise_order(Mesh& mesh, Bowing bowing, double bulge, bool centres) {
  struct Side {
    std::int32_t low, high, from, place;
  };
  const auto begin_of = [&](std::size_t cell) {
    return mesh.offsets.empty() ? static_cast<int>(3 * cell) : mesh.offsets[cell];
  };
  const auto point = [&](std::size_t node) { return std::complex(mesh.points[3 * node], mesh.points[3 * node + 1]); };
  const auto add_node = [&](std::complex<double> at) {
    mesh.points.insert(mesh.points.end(), {at.real(), at.imag(), 0});
    return static_cast<std::int32_t>(mesh.node_count() - 1);
  };
  std::vector<Side> sides;
  std::vector<std::int32_t> nodes, offsets{0};
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const std::span<const std::int32_t> corners(&mesh.connectivity[begin_of(cell)],
                                                begin_of(cell + 1) - begin_of(cell));
    nodes.insert(nodes.end(), corners.begin(), corners.end());
    std::complex<double> sum;
    for (std::size_t k = 0; k < corners.size(); ++k) {
      const auto [low, high] = std::minmax(corners[k], corners[(k + 1) % corners.size()]);
      sides.push_back({low, high, corners[k], static_cast<std::int32_t>(nodes.size())});
      nodes.push_back(0);
      sum += point(corners[k]);
    }
    if (centres && corners.size() == 4) nodes.push_back(add_node(sum / 4.0));
    offsets.push_back(static_cast<std::int32_t>(nodes.size()));
  }
  std::ranges::sort(sides, {}, [](const Side& side) { return std::tie(side.low, side.high, side.place); });
  Dice dice(1);
  for (auto side = sides.begin(); side != sides.end(); ++side) {
    const bool inner = side + 1 != sides.end() && side[1].low == side->low && side[1].high == side->high;
    const std::complex<double> from = point(side->from), to = point(side->low + side->high - side->from);
    const double share = !inner ? bulge : bowing == Bowing::all ? dice.within(bulge) : 0;
    const std::int32_t middle = nodes[side->place] =
        add_node((from + to) / 2.0 + std::complex(0.0, share) * (to - from));
    if (inner) nodes[(++side)->place] = middle;
  }
  mesh.connectivity = std::move(nodes);
  mesh.offsets = std::move(offsets);
  mesh.metric.clear();
  mesh.order = 2;
}

}  // namespace planish::benchmark
