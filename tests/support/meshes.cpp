#include "tests/support/meshes.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

namespace planish::test {

Report run(Mesh& mesh, Options options) {
  options.backend = backend();
  return smooth(mesh, options);
}

Quality measure(Mesh mesh, Options options) {
  options.backend = backend();
  return quality(mesh, options);
}

std::string refusal(Mesh mesh, const Options& options) {
  const std::vector<double> before = mesh.points;
  try {
    run(mesh, options);
  } catch (const Error& error) {
    CHECK(std::memcmp(before.data(), mesh.points.data(), before.size() * sizeof(double)) == 0);
    return error.what();
  }
  return "accepted";
}

Mesh mesh_of(const std::vector<XY>& points, const std::vector<Cell>& cells) {
  Mesh mesh;
  for (const XY& p : points) mesh.points.insert(mesh.points.end(), {p[0], p[1], 0});
  set_cells(mesh, cells);
  return mesh;
}

Mesh one_cell(const std::vector<XY>& points) {
  Cell cell(points.size());
  std::iota(cell.begin(), cell.end(), 0);
  return mesh_of(points, {cell});
}

Mesh fan(const XY& centre, const std::vector<XY>& ring) {
  std::vector<XY> points = ring;
  points.insert(points.begin(), centre);
  const auto size = static_cast<int>(ring.size());
  std::vector<Cell> cells(size);
  for (int k = 0; k < size; ++k) cells[k] = {0, k + 1, (k + 1) % size + 1};
  return mesh_of(points, cells);
}

Mesh square(int side, double quads, double jitter) {
  return make_grid({.columns = side + 1, .rows = side + 1, .quads = quads, .jitter = jitter, .shuffled = false});
}

std::vector<XY> polygon(int corners) {
  std::vector<XY> ring(corners);
  for (int k = 0; k < corners; ++k) {
    ring[k] = {std::cos(2 * std::numbers::pi * k / corners), std::sin(2 * std::numbers::pi * k / corners)};
  }
  return ring;
}

void append(Mesh& mesh, const Mesh& other, double shift) {
  const auto first = static_cast<std::int32_t>(mesh.node_count());
  if (mesh.offsets.empty()) set_cells(mesh, cells_of(mesh));
  for (const Cell& cell : cells_of(other)) {
    for (const std::int32_t node : cell) mesh.connectivity.push_back(first + node);
    mesh.offsets.push_back(static_cast<std::int32_t>(mesh.connectivity.size()));
  }
  for (std::size_t node = 0; node < other.node_count(); ++node) {
    mesh.points.insert(mesh.points.end(), {point(other, node)[0] + shift, point(other, node)[1], 0});
  }
}

XY point(const Mesh& mesh, std::size_t node) { return {mesh.points[3 * node], mesh.points[3 * node + 1]}; }

void move_points(Mesh& mesh, const std::function<XY(XY)>& map) {
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    std::ranges::copy(map(point(mesh, node)), &mesh.points[3 * node]);
  }
}

std::vector<Cell> cells_of(const Mesh& mesh) {
  std::vector<Cell> cells(mesh.cell_count());
  const auto start = [&](std::size_t cell) {
    return mesh.connectivity.data() + (mesh.offsets.empty() ? 3 * cell : mesh.offsets[cell]);
  };
  for (std::size_t cell = 0; cell < cells.size(); ++cell) cells[cell].assign(start(cell), start(cell + 1));
  return cells;
}

void set_cells(Mesh& mesh, const std::vector<Cell>& cells) {
  mesh.connectivity.clear();
  mesh.offsets = {0};
  for (const Cell& cell : cells) {
    mesh.connectivity.insert(mesh.connectivity.end(), cell.begin(), cell.end());
    mesh.offsets.push_back(static_cast<std::int32_t>(mesh.connectivity.size()));
  }
}

void split_quads(Mesh& mesh) {
  std::vector<Cell> cells;
  for (const Cell& q : cells_of(mesh)) {
    if (q.size() == 3) cells.push_back(q);
    if (q.size() == 4) cells.insert(cells.end(), {{q[0], q[1], q[3]}, {q[1], q[2], q[3]}});
  }
  set_cells(mesh, cells);
}

XY centre_of(const Mesh& mesh, const Cell& cell) {
  XY sum{};
  for (const std::int32_t node : cell) sum = {sum[0] + point(mesh, node)[0], sum[1] + point(mesh, node)[1]};
  return {sum[0] / static_cast<double>(cell.size()), sum[1] / static_cast<double>(cell.size())};
}

double area_of(const Mesh& mesh, const Cell& cell) {
  const XY a = point(mesh, cell[0]);
  double twice = 0;
  for (std::size_t k = 2; k < cell.size(); ++k) {
    const XY b = point(mesh, cell[k - 1]);
    const XY c = point(mesh, cell[k]);
    twice += (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  }
  return twice / 2;
}

double total_area(const Mesh& mesh) {
  double sum = 0;
  for (const Cell& cell : cells_of(mesh)) sum += area_of(mesh, cell);
  return sum;
}

double shape_of(const Mesh& mesh, const Cell& cell) {
  const auto side2 = [&](std::size_t k) {
    return std::pow(distance(point(mesh, cell[k % cell.size()]), point(mesh, cell[(k + 1) % cell.size()])), 2);
  };
  if (cell.size() == 3) return 4 * std::sqrt(3) * area_of(mesh, cell) / (side2(0) + side2(1) + side2(2));
  double least = 1;
  for (std::size_t k = 0; k < 4; ++k) {
    least =
        std::min(least, 4 * area_of(mesh, {cell[k], cell[(k + 1) % 4], cell[(k + 2) % 4]}) / (side2(k) + side2(k + 1)));
  }
  return least;
}

double distance(const XY& a, const XY& b) { return std::hypot(a[0] - b[0], a[1] - b[1]); }

double largest_move(const Mesh& before, const Mesh& after) {
  double largest = 0;
  for (std::size_t node = 0; node < before.node_count(); ++node) {
    largest = std::max(largest, distance(point(before, node), point(after, node)));
  }
  return largest;
}

bool mentions(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

bool warns_of(const Report& report, Code code) {
  return std::ranges::count(report.diagnostics, code, &Diagnostic::code) > 0;
}

}  // namespace planish::test
