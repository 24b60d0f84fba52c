#include "tests/support/coastal.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

namespace planish::test {
namespace {

using Complex = std::complex<double>;
constexpr double degree = std::numbers::pi / 180;

Complex complex_at(const Mesh& mesh, std::size_t node) { return {point(mesh, node)[0], point(mesh, node)[1]}; }
double along(Complex a, Complex b) { return (std::conj(a) * b).real(); }
double beside(Complex a, Complex b) { return (std::conj(a) * b).imag(); }
std::pair<int, int> edge_of(const Cell& cell, std::size_t k) {
  return std::minmax(cell[k], cell[(k + 1) % cell.size()]);
}

/// By small steps towards each bisector, and then back into the cell.
Complex circumcentre(const Mesh& mesh, const Cell& cell, const std::map<std::pair<int, int>, int>& uses) {
  const Complex mean{centre_of(mesh, cell)[0], centre_of(mesh, cell)[1]};
  std::vector<Complex> corners, middles, directions;
  for (const std::int32_t node : cell) corners.push_back(complex_at(mesh, node) - mean);
  corners.push_back(corners[0]);
  for (std::size_t k = 0; k < cell.size(); ++k) {
    if (cell.size() > 3 && uses.at(edge_of(cell, k)) < 2) continue;
    middles.push_back((corners[k] + corners[k + 1]) / 2.0);
    directions.push_back((corners[k + 1] - corners[k]) / std::abs(corners[k + 1] - corners[k]));
  }
  Complex centre, pull = 1;
  while (std::abs(pull) > 1e-8 * std::abs(corners[0]) && middles.size() > 1) {
    pull = 0;
    for (std::size_t k = 0; k < middles.size(); ++k) pull += along(directions[k], middles[k] - centre) * directions[k];
    centre += 1.8 / static_cast<double>(middles.size()) * pull;
  }
  double share = 1;
  for (std::size_t k = 0; k < cell.size(); ++k) {
    const Complex side = corners[k + 1] - corners[k];
    if (const double reach = beside(side, centre) / beside(side, corners[k]); reach > 1)
      share = std::min(share, 1 / reach);
  }
  return mean + share * centre;
}

void maybe_limit_bed(Mesh& mesh, std::mt19937& dice) {
  Field& bed = mesh.fields.emplace_back(Field{.name = "depth", .values = {}, .kind = FieldKind::depth});
  for (std::size_t node = 0; node < mesh.node_count(); ++node)
    bed.values.push_back(static_cast<double>(dice() % 50) / 10 - 1);
  if (dice() % 3 == 0) bed.max_change = 0.3;
}

}  // namespace

Mesh in_degrees(Mesh mesh, double west) {
  return draped(std::move(mesh), [=](XYZ p) {
    const double east = std::atan2(p[1], p[0]) / degree;
    return XYZ{east < west ? east + 360 : east, std::atan2(p[2], std::hypot(p[0], p[1])) / degree, 0};
  });
}

Mesh in_space(Mesh degrees) {
  return draped(std::move(degrees), [](XYZ p) {
    const Complex level = std::polar(std::cos(p[1] * degree), p[0] * degree);
    return XYZ{level.real(), level.imag(), std::sin(p[1] * degree)};
  });
}

Mesh laid_on_globe(Mesh flat, XY place, double size, double west) {
  Complex middle;
  for (std::size_t node = 0; node < flat.node_count(); ++node)
    middle += complex_at(flat, node) / static_cast<double>(flat.node_count());
  const auto lay = [=](XYZ p) {
    const Complex offset = size * degree * (Complex{p[0], p[1]} - middle);
    const Complex meridional = Complex{1, offset.imag()} * std::polar(1.0, place[1] * degree);
    const Complex level = Complex{meridional.real(), offset.real()} * std::polar(1.0, place[0] * degree);
    return XYZ{level.real(), level.imag(), meridional.imag()};
  };
  return in_degrees(draped(std::move(flat), lay), west);
}

void add_bed(Mesh& mesh, const std::function<double(XY)>& depth) {
  Field& bed = mesh.fields.emplace_back(Field{.name = "depth", .values = {}, .kind = FieldKind::depth});
  for (std::size_t node = 0; node < mesh.node_count(); ++node) bed.values.push_back(depth(point(mesh, node)));
}

double greatest_drift(const Mesh& before, const Mesh& after) {
  const std::vector<Cell> cells = cells_of(after);
  double most = 0;
  for (std::size_t node = 0; node < before.node_count(); ++node) {
    if (point(before, node) == point(after, node)) continue;
    const auto way = [&](std::int32_t to) { return complex_at(after, to) - complex_at(before, node); };
    for (const Cell& cell : cells) {
      for (std::size_t k = 2; k < cell.size(); ++k) {
        const std::array at{cell[0], cell[k - 1], cell[k]};
        double value = 0, least = 1;
        for (int i = 0; i < 3; ++i) {
          const double weight = beside(way(at[(i + 1) % 3]), way(at[(i + 2) % 3])) /
                                beside(way(at[1]) - way(at[0]), way(at[2]) - way(at[0]));
          value += weight * after.fields[0].values[at[i]];
          least = std::min(least, weight);
        }
        if (least > -1e-9) most = std::max(most, std::abs(value - before.fields[0].values[node]));
      }
    }
  }
  return most;
}

std::map<std::pair<int, int>, Link> links_of(const Mesh& mesh) {
  const std::vector<Cell> cells = cells_of(mesh);
  std::map<std::pair<int, int>, int> uses;
  for (const Cell& cell : cells) {
    for (std::size_t k = 0; k < cell.size(); ++k) ++uses[edge_of(cell, k)];
  }
  std::map<std::pair<int, int>, Complex> first_centres;
  std::map<std::pair<int, int>, Link> links;
  for (const Cell& cell : cells) {
    const Complex centre = circumcentre(mesh, cell, uses);
    for (std::size_t k = 0; k < cell.size(); ++k) {
      const auto [entry, is_new] = first_centres.emplace(edge_of(cell, k), centre);
      if (is_new) continue;
      const Complex edge = complex_at(mesh, entry->first.first) - complex_at(mesh, entry->first.second);
      const Complex link = (centre - entry->second) / edge;
      const double across = std::abs(link.imag()) + 1e-6;
      links[entry->first] = {std::abs(link.real()) / std::hypot(link.real(), across), across};
    }
  }
  return links;
}

Case random_orthogonal(unsigned seed) {
  std::mt19937 dice(seed);
  const auto among = [&]<class T>(std::initializer_list<T> values) { return values.begin()[dice() % values.size()]; };
  const GridRecipe recipe{.columns = among({4, 9}),
                          .rows = among({5, 8}),
                          .quads = among({0.0, 0.5, 1.0}),
                          .jitter = among({0.05, 0.2}),
                          .seed = seed};
  Case c{dice() % 5 == 0 ? honeycomb(5, recipe.jitter) : make_grid(recipe),
         {.target = Target::orthogonal,
          .boundary = among({Boundary::fixed, Boundary::fixed, Boundary::slide}),
          .max_move = among({0.0, 0.0, 0.2}),
          .sweeps = among({2, 30, 10000})}};
  const double stretch = among({1.0, 1.0, 4.0}), shear = among({0.0, 0.1}), offset = among({0.0, 5e5});
  move_points(c.mesh, [=](XY p) { return XY{offset + stretch * p[0] + shear * p[1], p[1]}; });
  std::vector<Cell> cells = cells_of(c.mesh);
  for (Cell& cell : cells) {
    if (dice() % 4 == 0) std::ranges::reverse(cell);
  }
  set_cells(c.mesh, cells);
  maybe_limit_bed(c.mesh, dice);
  return c;
}

Case random_on_globe(unsigned seed) {
  std::mt19937 dice(seed);
  const auto among = [&]<class T>(std::initializer_list<T> values) { return values.begin()[dice() % values.size()]; };
  const double west = among({-180.0, 0.0}), quads = among({0.0, 0.5, 1.0});
  const XY place = among({XY{180, 50}, XY{0, -30}, XY{40, 90}, XY{-100, -89.9}});
  const int kind = among({0, 0, 0, 1, 2});
  Case c{kind == 1
             ? in_degrees(sphere(4, quads, 0.2), west)
             : laid_on_globe(kind == 2 ? honeycomb(5, 0.2) : square(8, quads, 0.24), place, among({0.05, 3.0}), west),
         {.target = among({Target::automatic, Target::shape, Target::orthogonal}),
          .boundary = among({Boundary::fixed, Boundary::fixed, Boundary::slide}),
          .lonlat = true,
          .sweeps = among({5, 100})}};
  c.options.flip = kind != 2 && c.options.target != Target::orthogonal && dice() % 4 == 0;
  c.mesh.single_precision = dice() % 4 == 0;
  for (double& x : c.mesh.points) x = c.mesh.single_precision ? static_cast<float>(x) : x;
  maybe_limit_bed(c.mesh, dice);
  return c;
}

}  // namespace planish::test
