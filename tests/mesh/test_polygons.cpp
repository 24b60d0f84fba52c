// The topology takes cells of any size.
#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "smoothing/cpu/executor.hpp"
#include "smoothing/working_mesh.hpp"
#include "tests/support/meshes.hpp"

namespace planish::detail {
namespace {

/// A regular polygon inside a ring of a triangle, a pentagon and quads, inside a ring of quads. Every third cell is
/// stored clockwise.
Mesh polygon_in_rings(int sides) {
  std::vector<test::XY> points;
  for (const double radius : {1.0, 2.0, 3.0}) {
    for (const test::XY& p : test::polygon(sides)) points.push_back({radius * p[0], radius * p[1]});
  }
  const auto node = [=](int ring, int k) { return ring * sides + k % sides; };
  std::vector<test::Cell> cells(1);
  for (int k = 0; k < sides; ++k) {
    cells[0].push_back(k);
    if (k > 1) cells.push_back({node(0, k), node(1, k), node(1, k + 1), node(0, k + 1)});
    cells.push_back({node(1, k), node(2, k), node(2, k + 1), node(1, k + 1)});
  }
  cells.push_back({node(0, 0), node(1, 0), node(0, 1)});
  cells.push_back({node(0, 1), node(1, 0), node(1, 1), node(1, 2), node(0, 2)});
  for (std::size_t cell = 0; cell < cells.size(); cell += 3) std::ranges::reverse(cells[cell]);
  return test::mesh_of(points, cells);
}

InputMesh<CpuExecutor> input_of(CpuExecutor& exec, const MeshView& view) {
  const Rows<double> points{view.points, 3};
  Extent extent = find_chart<CpuExecutor>(exec, view, nullptr, points, false, false);
  const auto topology = std::make_shared<Topology<CpuExecutor>>(build_topology(exec, view, points, extent, {}));
  color_and_group(exec, *topology, 1);
  return {exec, points, extent.chart, topology};
}

}  // namespace

TEST_CASE("a long walk does not stop one cell short of a point that is just inside the next") {
  constexpr int cells_across = 2 * InputView::longest_walk;
  Mesh mesh = test::square(cells_across, 0, 0);
  const MeshView view = mesh.view();
  CpuExecutor exec(view, {}, {});
  const InputMesh<CpuExecutor> input = input_of(exec, view);
  const InputView locator = input.locator(exec, input.points());
  for (int column = 1; column < cells_across; ++column) {
    CHECK(locator.search(0, input.chart().scale * Point{column + 1e-4, 0.5}).within(0));
  }
}

TEST_CASE("cells of any size are wound, coloured and walked through") {
  for (const int sides : {7, 8, 9, 33}) {
    CAPTURE(sides);
    Mesh mesh = polygon_in_rings(sides);
    const MeshView view = mesh.view();
    CpuExecutor exec(view, {}, {});
    const InputMesh<CpuExecutor> input = input_of(exec, view);
    const auto& topology = input.shared_topology();
    const InputView locator = input.locator(exec, input.points());
    const CellTable cells = topology->cells();
    CHECK(topology->free_nodes() == 2 * sides - 5 * topology->left_out);  // the pentagon may be concave

    int boundary_sides = 0;
    for (Index cell = 0; cell < cells.count; ++cell) {
      CHECK(cells.is_reversed(cell) == (cell % 3 == 0));
      std::multiset<std::ptrdiff_t> colors;
      for (int k = 0; k < cells.size(cell); ++k) {
        const Index node = cells[cell][k];
        if (node < topology->free_nodes())
          colors.insert(std::ranges::upper_bound(topology->color_starts, node) - topology->color_starts.begin());
        const Index twin = locator.twins[cells.corner(cell, k)];
        boundary_sides += twin == none ? 1 : 0;
        CHECK((twin == none || locator.twins[twin] == cells.corner(cell, k)));
      }
      CHECK(std::ranges::adjacent_find(colors) == colors.end());

      const Point inside = (1.0 / 3) * (locator.points[cells[cell][0]] + locator.points[cells[cell][1]] +
                                        locator.points[cells[cell][2]]);
      const Barycentric found = locator.search(locator.triangle_at(0), inside);
      CHECK(found.within(0));
      CHECK(found.triangle.id == cells.corner(cell, 0));
    }
    CHECK(boundary_sides == sides);
  }
}

}  // namespace planish::detail
