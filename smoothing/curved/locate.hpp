// Finds where nodes have gone in the input's cells of second order.
#pragma once

#include "smoothing/resample.hpp"

namespace planish::detail {

/// A place in an input cell. The cell is `none` for a node that has not moved.
struct CellPoint {
  Point at;
  Index cell;
};

PLANISH_INLINE Point clamped_to_cell(int sides, const Point& p) {
  const double v = lesser(greater(p.y, 0.0), 1.0);
  return {lesser(greater(p.x, 0.0), sides == 3 ? 1 - v : 1.0), v};
}

/// By Newton's method from `p`. It stays in the cell, so for a point outside, it ends with a step that leads out.
PLANISH_OUTLINED Point unmap(const CurvedCell& cell, const Point& wanted, Point p) {
  constexpr int most_steps = 12;
  constexpr double least_step = 1e-13;
  for (int k = 0;; ++k) {
    const Point miss = wanted - cell.map.at(p), u = cell.map.along_u(p), v = cell.map.along_v(p);
    const Point step = (1 / cross(u, v)) * Point{cross(miss, v), cross(u, miss)};
    if (!finite(length(step))) return p;
    const Point next = clamped_to_cell(cell.sides, p + step);
    if (k == most_steps || length(next - p) < least_step) return p + step;
    p = next;
  }
}

/// Looks for a point in the input's cells, and remembers the nearest place that it has seen.
class CurvedSearch {
 public:
  PLANISH_INLINE CurvedSearch(const InputView& input, const Bows& bows, const Point& wanted)
      : input_(input), bows_(bows), wanted_(wanted) {}

  /// Walks from a cell. Curves can lead a walk astray, and then all cells round the first and the nearest are tried.
  PLANISH_OUTLINED CellPoint from(Index first) {
    for (Index cell = first, step = 0; cell != none && step < InputView::longest_walk; ++step)
      cell = look_in(cell, {1.0 / 3, 1.0 / 3});
    for (int turn = 0; turn < 2 && !found_; ++turn) {
      const Index centre = turn == 0 ? first : best_.cell;
      for (int k = 0; k < input_.cells.size(centre); ++k) {
        input_.fans.for_each_corner(input_.cells[centre][k], [&](Index corner) {
          const Index cell = input_.cells.cell_of(corner);
          for_each_sample(input_.cells.size(cell), 2, [&](const Point& start, int /*place*/) {
            if (!found_) look_in(cell, start);
          });
        });
      }
    }
    return best_;
  }

 private:
  /// Returns the neighbour on whose side the point seems to be, or `none`.
  PLANISH_OUTLINED Index look_in(Index cell, const Point& start) {
    constexpr double slack = 1e-9;
    const CurvedCell curved = bows_.cell(input_.cells, input_.points, cell);
    const Point wanted = wanted_ - input_.points[input_.cells[cell][0]];
    const Point p = unmap(curved, wanted, start), inside = clamped_to_cell(curved.sides, p);
    const double miss = length(curved.map.at(inside) - wanted);
    if (miss < nearest_ || best_.cell == none) nearest_ = miss, best_ = {inside, cell};
    found_ = miss <= slack * length(curved.map.along_u(inside));

    const bool triangle = curved.sides == 3;
    const double depths[4] = {p.y, triangle ? 1 - p.x - p.y : 1 - p.x, triangle ? p.x : 1 - p.y, p.x};
    double furthest = 0;
    Index next = none;
    for (int k = 0; k < curved.sides && !found_; ++k) {
      const Index twin = input_.twins[input_.cells.corner(cell, k)];
      if (depths[k] < furthest && twin != none) furthest = depths[k], next = input_.cells.cell_of(twin);
    }
    return next;
  }

  const InputView& input_;
  const Bows& bows_;
  Point wanted_;
  CellPoint best_{{0, 0}, none};
  double nearest_ = infinity;
  bool found_ = false;
};

/// By id. `sampler` has located the corners among straight cells, which is where all walks start.
template <class Exec>
Buffer<Exec, CellPoint> locate_in_curved_cells(Exec& exec, const InputMesh<Exec>& input, const Sampler& sampler) {
  const Topology<Exec>& topology = input.topology();
  const CellTable cells = topology.cells();
  const Bows bows = input.bows();
  const Index* by_id = topology.by_id.data();
  auto places = exec.template allocate<CellPoint>(topology.node_count);
  CellPoint* place = places.data();
  exec.for_each("locate corners", places.size(), [=] PLANISH_HD(Index node) {
    place[sampler.input_ids[node]] =
        node < sampler.free_nodes && sampler.has_moved(node)
            ? CurvedSearch(sampler.input, bows, sampler.points[node]).from(cells.cell_of(sampler.triangles[node].id))
            : CellPoint{{0, 0}, none};
  });
  exec.for_each("locate middles", cells.count, [=] PLANISH_HD(Index cell) {
    Index start = cell;
    for (int k = 0; k < cells.size(cell); ++k) {
      if (cells[cell][k] < sampler.free_nodes) start = cells.cell_of(sampler.triangles[cells[cell][k]].id);
    }
    Index side = cells.corner(cell, 0);
    bows.middles.for_each(cells, cell, [&](Index id) {
      const bool owns = id == bows.middles.centre(cell) || bows.middles.owns(side++);
      if (owns && bows.middles.is_free(id) && sampler.has_moved(by_id[id]))
        place[id] = CurvedSearch(sampler.input, bows, sampler.points[by_id[id]]).from(start);
    });
  });
  return places;
}

}  // namespace planish::detail
