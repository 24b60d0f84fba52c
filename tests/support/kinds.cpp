#include "tests/support/kinds.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace planish::test {
namespace {

XYZ minus(const XYZ& a, const XYZ& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double inner(const XYZ& a, const XYZ& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
XYZ outer(const XYZ& a, const XYZ& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
XYZ along(const XYZ& a, double t, const XYZ& way) { return {a[0] + t * way[0], a[1] + t * way[1], a[2] + t * way[2]}; }

using Facet = std::array<XYZ, 3>;

std::vector<Facet> facets_of(const Mesh& mesh) {
  std::vector<Facet> facets;
  for (const Cell& cell : cells_of(mesh)) {
    for (std::size_t k = 2; k < cell.size(); ++k)
      facets.push_back(
          {point_in_space(mesh, cell[0]), point_in_space(mesh, cell[k - 1]), point_in_space(mesh, cell[k])});
  }
  return facets;
}

XYZ normal_of(const Facet& facet) { return outer(minus(facet[1], facet[0]), minus(facet[2], facet[0])); }

double distance_to_facet(const Facet& facet, const XYZ& p) {
  const XYZ normal = normal_of(facet);
  double nearest = INFINITY;
  bool over = inner(normal, normal) > 0;
  for (int k = 0; k < 3; ++k) {
    const XYZ edge = minus(facet[(k + 1) % 3], facet[k]), way = minus(p, facet[k]);
    over = over && inner(outer(edge, way), normal) >= 0;
    nearest = std::min(
        nearest,
        distance_between(p, along(facet[k], std::clamp(inner(way, edge) / inner(edge, edge), 0.0, 1.0), edge)));
  }
  return over ? std::abs(inner(minus(p, facet[0]), normal)) / std::sqrt(inner(normal, normal)) : nearest;
}

/// Exact only if it is over `enough`. Starts with the facet `first`, which is likely to be near.
double distance_to_facets(const std::vector<Facet>& facets, const XYZ& p, std::size_t first, double enough) {
  double nearest = INFINITY;
  for (std::size_t i = 0; i < facets.size() && nearest > enough; ++i) {
    const std::size_t offset = i % 2 == 0 ? i / 2 : facets.size() - (i + 1) / 2;
    nearest = std::min(nearest, distance_to_facet(facets[(first + offset) % facets.size()], p));
  }
  return nearest;
}

Mesh sheet(int columns, int rows, double quads, double jitter, unsigned seed) {
  return make_grid(
      {.columns = columns + 1, .rows = rows + 1, .quads = quads, .jitter = jitter, .shuffled = false, .seed = seed});
}

/// By the shape functions of the textbooks.
XY point_in_cell(const Mesh& mesh, const Cell& cell, double u, double v) {
  const double w = 1 - u - v, r = 2 * u - 1, s = 2 * v - 1;
  const double triangle[] = {w * (2 * w - 1), u * (2 * u - 1), v * (2 * v - 1), 4 * w * u, 4 * u * v, 4 * v * w};
  constexpr XY places[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}, {0, 0}};
  const auto lagrange = [](double at, double x) { return at == 0 ? 1 - x * x : x * (x + at) / 2; };
  const auto serendipity = [](double at, double x) { return at == 0 ? 1 - x * x : (1 + at * x) / 2; };
  XY sum{0, 0};
  for (std::size_t k = 0; k < cell.size(); ++k) {
    const auto [a, b] = places[k];
    const double weight = cell.size() == 6   ? triangle[k]
                          : cell.size() == 9 ? lagrange(a, r) * lagrange(b, s)
                                             : serendipity(a, r) * serendipity(b, s) * (k < 4 ? a * r + b * s - 1 : 1);
    for (int axis = 0; axis < 2; ++axis) sum[axis] += weight * point(mesh, cell[k])[axis];
  }
  return sum;
}

class Choices {
 public:
  explicit Choices(unsigned seed) : dice_(seed) {}

  template <class T>
  T operator()(std::initializer_list<T> values) {
    return values.begin()[dice_() % values.size()];
  }

  /// What every kind of mesh may be combined with.
  Case complete(Mesh mesh) {
    Choices& among = *this;
    if (among({false, false, true})) mesh = tilted(mesh);
    if ((mesh.single_precision = among({false, false, false, true}))) {
      for (double& x : mesh.points) x = static_cast<float>(x);
    }
    for (std::size_t node = 0; node < mesh.node_count(); ++node) mesh.pinned.push_back(dice_() % 50 == 0 ? 1 : 0);
    mesh.fields = {{"copy", 3, mesh.points}};
    return {
        mesh,
        {.method = among({Method::optimize, Method::optimize, Method::optimize, Method::laplacian, Method::midpoint}),
         .target = among({Target::automatic, Target::shape, Target::shape, Target::input}),
         .max_move = among({0.0, 0.0, 0.0, 0.3}),
         .sweeps = among({2, 7, 60}),
         .only_below = among({0.0, 0.0, 0.0, 0.0, 0.7})}};
  }

 private:
  std::mt19937 dice_;
};

}  // namespace

XYZ point_in_space(const Mesh& mesh, std::size_t node) {
  return {mesh.points[3 * node], mesh.points[3 * node + 1], mesh.points[3 * node + 2]};
}

double distance_between(const XYZ& a, const XYZ& b) { return std::sqrt(inner(minus(a, b), minus(a, b))); }

Mesh draped(Mesh mesh, const std::function<XYZ(XYZ)>& map) {
  for (std::size_t node = 0; node < mesh.node_count(); ++node)
    std::ranges::copy(map(point_in_space(mesh, node)), &mesh.points[3 * node]);
  return mesh;
}

Mesh tilted(Mesh mesh) {
  return draped(std::move(mesh), [](XYZ p) {
    return XYZ{inner(p, {2, -1, 2}) / 3, inner(p, {2, 2, -1}) / 3, inner(p, {-1, 2, 2}) / 3};
  });
}

Mesh welded(const std::vector<Mesh>& sheets) {
  Mesh whole;
  std::vector<Cell> cells;
  std::map<XYZ, std::int32_t> nodes;
  for (const Mesh& part : sheets) {
    for (Cell cell : cells_of(part)) {
      for (std::int32_t& node : cell) {
        const XYZ p = point_in_space(part, node);
        const auto [found, is_new] =
            nodes.try_emplace({std::round(1e6 * p[0]), std::round(1e6 * p[1]), std::round(1e6 * p[2])}, nodes.size());
        if (is_new) whole.points.insert(whole.points.end(), p.begin(), p.end());
        node = found->second;
      }
      cells.push_back(cell);
    }
  }
  set_cells(whole, cells);
  return whole;
}

Mesh box(int side, double quads, double jitter) {
  std::vector<Mesh> faces;
  faces.reserve(6);
  for (int face = 0; face < 6; ++face) {
    faces.push_back(draped(sheet(side, side, quads, jitter, face), [=](XYZ p) {
      p[2] = face < 3 ? 0 : side;
      std::rotate(p.begin(), p.begin() + face % 3, p.end());
      return p;
    }));
  }
  return welded(faces);
}

Mesh sphere(int side, double quads, double jitter) {
  return draped(box(side, quads, jitter), [=](XYZ p) {
    const XYZ way = minus(p, {side / 2.0, side / 2.0, side / 2.0});
    return along({}, 1 / std::sqrt(inner(way, way)), way);
  });
}

Mesh stiffened_plate(int side, double quads, double jitter) {
  const auto stand = [=](XYZ p) { return XYZ{p[0], static_cast<double>(side), p[1]}; };
  const auto shift = [=](XYZ p) { return XYZ{p[0], p[1] + side, 0}; };
  return welded({sheet(2 * side, side, quads, jitter, 1), draped(sheet(2 * side, side, quads, jitter, 2), shift),
                 draped(sheet(side, side, quads, jitter, 3), stand)});
}

Mesh dual_of(const Mesh& triangles) {
  std::vector<XY> centres;
  std::vector<Cell> rings(triangles.node_count());
  std::vector<std::int32_t> unmatched(triangles.node_count());  // 0 where a fan closes
  for (const Cell& cell : cells_of(triangles)) {
    for (int k = 0; k < 3; ++k) {
      rings[cell[k]].push_back(static_cast<std::int32_t>(centres.size()));
      unmatched[cell[k]] ^= cell[(k + 1) % 3] ^ cell[(k + 2) % 3];
    }
    centres.push_back(centre_of(triangles, cell));
  }
  std::vector<Cell> cells;
  for (std::size_t node = 0; node < rings.size(); ++node) {
    const XY p = point(triangles, node);
    std::ranges::sort(rings[node], {},
                      [&](std::int32_t k) { return std::atan2(centres[k][1] - p[1], centres[k][0] - p[0]); });
    if (unmatched[node] == 0) cells.push_back(rings[node]);
  }
  return mesh_of(centres, cells);
}

Mesh honeycomb(int side, double jitter) {
  Mesh lattice = square(side, 1, 0);
  split_quads(lattice);
  move_points(lattice, [](XY p) { return XY{std::sqrt(3.0) * (p[0] + p[1] / 2), 1.5 * p[1]}; });
  Mesh mesh = dual_of(lattice);
  std::vector<int> cells_at(mesh.node_count());
  for (const std::int32_t node : mesh.connectivity) ++cells_at[node];
  for (std::size_t i = 0; i < mesh.points.size(); ++i) {
    if (cells_at[i / 3] == 3 && i % 3 < 2) mesh.points[i] += jitter * std::sin(1e3 * static_cast<double>(i * i));
  }
  return mesh;
}

double deviation_between(const Mesh& before, const Mesh& after) {
  const std::vector<Facet> facets[2] = {facets_of(before), facets_of(after)};
  double largest = 0;
  for (int way = 0; way < 2; ++way) {
    for (std::size_t i = 0; i < facets[way].size(); ++i) {
      const auto& [a, b, c] = facets[way][i];
      for (const auto& [u, v] :
           {XY{0, 0}, XY{1, 0}, XY{0, 1}, XY{0.5, 0}, XY{0.5, 0.5}, XY{0, 0.5}, XY{1.0 / 3, 1.0 / 3}})
        largest = std::max(
            largest, distance_to_facets(facets[1 - way], along(along(a, u, minus(b, a)), v, minus(c, a)), i, largest));
    }
  }
  double lengths = 0;
  for (const Cell& cell : cells_of(before)) {
    for (std::size_t k = 0; k < cell.size(); ++k)
      lengths += distance_between(point_in_space(before, cell[k]), point_in_space(before, cell[(k + 1) % cell.size()]));
  }
  return largest * static_cast<double>(before.connectivity.size()) / lengths;
}

double distance_to(const Mesh& mesh, const XYZ& p) { return distance_to_facets(facets_of(mesh), p, 0, 0); }

int turned_over(const Mesh& before, const Mesh& after) {
  const auto normal = [](const Mesh& mesh, const Cell& cell) {
    const auto at = [&](std::size_t k) { return point_in_space(mesh, cell[k % cell.size()]); };
    return outer(minus(at(2), at(0)), minus(at(3), at(1)));
  };
  const std::vector<Cell> old_cells = cells_of(before), cells = cells_of(after);
  int count = 0;
  for (std::size_t i = 0; i < cells.size(); ++i)
    count += inner(normal(before, old_cells[i]), normal(after, cells[i])) > 0 ? 0 : 1;
  return count;
}

double least_jacobian(const Mesh& mesh, int steps) {
  double least = INFINITY;
  for (const Cell& cell : cells_of(mesh)) {
    for (int i = 0; i <= steps; ++i) {
      for (int j = 0; j <= (cell.size() == 6 ? steps - i : steps); ++j) {
        // Central differences of a parabola are exact.
        const auto at = [&](double du, double dv) {
          return point_in_cell(mesh, cell, 1.0 * i / steps + du, 1.0 * j / steps + dv);
        };
        const XY east = at(0.5, 0), west = at(-0.5, 0), north = at(0, 0.5), south = at(0, -0.5);
        least =
            std::min(least, (east[0] - west[0]) * (north[1] - south[1]) - (east[1] - west[1]) * (north[0] - south[0]));
      }
    }
  }
  return least;
}

int bowed_sides(const Mesh& mesh) {
  int count = 0;
  for (const Cell& cell : cells_of(mesh)) {
    for (std::size_t k = 0, sides = cell.size() / 2; k < sides; ++k) {
      const XYZ from = point_in_space(mesh, cell[k]), to = point_in_space(mesh, cell[(k + 1) % sides]);
      count += distance_between(point_in_space(mesh, cell[sides + k]), along(from, 0.5, minus(to, from))) >
                       1e-9 * distance_between(from, to)
                   ? 1
                   : 0;
    }
  }
  return count;
}

Case random_surface(unsigned seed) {
  Choices among(seed);
  const double quads = among({0.0, 0.0, 0.4, 1.0}), jitter = among({0.1, 0.24});
  const double height = among({0.02, 0.1, 0.6, 1.5}), squeeze = among({1.0, 1.0, 0.1}), growth = among({1.0, 1.0, 1.5});
  const auto hills = [=](XYZ p) {
    const double x = growth == 1 ? p[0] : std::pow(growth, p[0] - 4);
    return XYZ{x, squeeze * p[1], height * std::sin(0.7 * x) * std::cos(0.5 * squeeze * p[1])};
  };
  const int form = among({0, 0, 0, 1, 2, 3});
  Mesh mesh = form == 0   ? draped(sheet(8, 6, quads, jitter, seed), hills)
              : form == 1 ? sphere(3, quads, jitter)
              : form == 2 ? box(3, quads, jitter)
                          : stiffened_plate(3, quads, jitter);
  std::vector<Cell> cells = cells_of(mesh);
  for (Cell& cell : cells) {
    if (among({false, false, true})) std::ranges::reverse(cell);
  }
  set_cells(mesh, cells);
  Case c = among.complete(mesh);
  c.options.boundary = among({Boundary::fixed, Boundary::slide});
  c.options.feature_angle = among({30.0, 30.0, 60.0, 170.0});
  c.options.max_deviation = among({0.1, 0.1, 0.01, 0.5});
  if ((c.options.flip = among({false, false, true})))
    c.mesh.cell_fields = {{"density", 1, std::vector<double>(cells.size(), 2.5)}};
  if (among({false, false, false, true})) {
    c.mesh.metric_components = 1;
    for (std::size_t node = 0; node < mesh.node_count(); ++node)
      c.mesh.metric.push_back(2 + std::sin(point(mesh, node)[0]));
    c.options.fit_metric = true;
  }
  return c;
}

Case random_second_order(unsigned seed) {
  Choices among(seed);
  Mesh mesh = sheet(among({2, 6}), among({1, 5}), among({0.0, 0.4, 1.0}), among({0.1, 0.24, 0.5}), seed);
  const double squeeze = among({1.0, 1.0, 0.1});
  raise_order(mesh, among({Bowing::boundary, Bowing::all}), among({0.0, 0.03, 0.15}), among({false, true}));
  move_points(mesh, [=](XY p) { return XY{p[0], squeeze * p[1]}; });
  return among.complete(mesh);
}

Case random_polygons(unsigned seed) {
  Choices among(seed);
  Mesh mesh =
      among({false, true}) ? honeycomb(7, among({0.1, 0.4, 0.9})) : dual_of(sheet(8, 7, 0, among({0.1, 0.24}), seed));
  const double squeeze = among({1.0, 1.0, 0.05});
  move_points(mesh, [=](XY p) { return XY{p[0], squeeze * p[1]}; });
  Case c = among.complete(mesh);
  c.options.boundary = among({Boundary::fixed, Boundary::slide});
  c.options.corner_angle = among({30.0, 70.0});
  return c;
}

}  // namespace planish::test
