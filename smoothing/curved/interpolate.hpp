// Fields on a mesh of second order: finds each node in a curved cell of the input, and interpolates there.
#pragma once

#include "smoothing/resample.hpp"

namespace planish::detail {

/// A place in an input cell. The cell is `none` for a node that has not moved.
struct CellPoint {
  Point at;
  Index cell;
};

/// By Newton's method. A point far outside a curved cell may have no place in its map, but gets one on the right side.
PLANISH_INLINE Point unmap(const CurvedCell& cell, const Point& wanted) {
  constexpr int most_steps = 20;
  constexpr double longest_step = 0.5, least_step = 1e-13;
  Point p = from_square(cell.sides, {0.5, cell.sides == 3 ? 1.0 / 3 : 0.5});
  for (int k = 0; k < most_steps && magnitude(p.x - 0.5) < 1 && magnitude(p.y - 0.5) < 1; ++k) {
    const Point miss = wanted - cell.map.at(p), u = cell.map.along_u(p), v = cell.map.along_v(p);
    const Point step = (1 / cross(u, v)) * Point{cross(miss, v), cross(u, miss)};
    if (!(length(step) > least_step && finite(length(step)))) break;
    p = p + lesser(1.0, longest_step / length(step)) * step;
  }
  return p;
}

/// Walks from a cell. If that ends outside the mesh, as it may in a tangle, the place is the nearest in the last cell.
PLANISH_OUTLINED CellPoint locate_in_curved(const InputView& input, const Bows& bows, Index cell, const Point& wanted) {
  constexpr double slack = 1e-9;
  for (int step = 0;; ++step) {
    const CurvedCell curved = bows.cell(input.cells, input.points, cell);
    const Point p = unmap(curved, wanted - input.points[input.cells[cell][0]]);
    const bool triangle = curved.sides == 3;
    const double depths[4] = {p.y, triangle ? 1 - p.x - p.y : 1 - p.x, triangle ? p.x : 1 - p.y, p.x};
    double furthest = -slack;
    Index next = none;
    for (int k = 0; k < curved.sides; ++k) {
      const Index twin = input.twins[input.cells.corner(cell, k)];
      if (depths[k] < furthest && twin != none) furthest = depths[k], next = input.cells.cell_of(twin);
    }
    if (next != none && step < InputView::longest_walk) {
      cell = next;
      continue;
    }
    const double v = lesser(greater(p.y, 0.0), 1.0);
    return {{lesser(greater(p.x, 0.0), triangle ? 1 - v : 1.0), v}, cell};
  }
}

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
            ? locate_in_curved(sampler.input, bows, cells.cell_of(sampler.triangles[node].id), sampler.points[node])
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
        place[id] = locate_in_curved(sampler.input, bows, start, sampler.points[by_id[id]]);
    });
  });
  return places;
}

/// The ids of a cell's nodes, in the places that from_values takes. The others are `none`.
struct CellIds {
  Index id[centre_place + 1] = {none, none, none, none, none, none, none, none, none};
  int sides;

  PLANISH_INLINE CellIds(const CellTable& cells, const Middles& middles, const Index* ids, Index cell)
      : sides(cells.size(cell)) {
    for (int k = 0; k < sides; ++k) id[k] = ids[cells[cell][k]], id[4 + k] = middles.of_side[cells.corner(cell, k)];
    id[centre_place] = middles.centre(cell);
  }

  /// The function that has value_of(id) at each node.
  template <class ValueOf>
  [[nodiscard]] PLANISH_INLINE Quadratic<double> interpolant(ValueOf value_of) const {
    double values[centre_place + 1] = {};
    for (int k = 0; k <= centre_place; ++k) values[k] = id[k] != none ? value_of(id[k]) : 0.0;
    return {sides, from_values(sides, id[centre_place] != none, values)};
  }
};

/// As `resample`.
template <class Exec>
Buffer<Exec, double> resample_quadratically(Exec& exec, const Topology<Exec>& topology, const CellPoint* places,
                                            Rows<const double> from, int components, NoData missing) {
  auto values = exec.template allocate<double>(static_cast<std::size_t>(topology.node_count) * components);
  const Rows<double> to{values.data(), static_cast<std::size_t>(components)};
  const CellTable cells = topology.cells();
  const Middles middles = topology.middles();
  const Index* ids = topology.ids.data();
  copy_rows(exec, topology.node_count, from, to, components);
  exec.for_each("resample quadratically", topology.node_count, [=] PLANISH_HD(Index id) {
    if (places[id].cell == none) return;
    const CellIds nodes(cells, middles, ids, places[id].cell);
    for (int k = 0; k < components; ++k) {
      bool has_gap = missing(from[id][k]);
      const double value = nodes
                               .interpolant([&](Index other) {
                                 has_gap = has_gap || missing(from[other][k]);
                                 return from[other][k];
                               })
                               .at(places[id].at);
      if (!has_gap && !missing(value)) to[id][k] = value;
    }
  });
  return values;
}

/// The integral over a cell of the function that is 1 at one of its nodes, by Gauss's rule on 3 by 3 points.
struct ShapeIntegral {
  CellTable cells;
  const Point* points;
  Bows bows;
  const Index* ids;

  PLANISH_OUTLINED double operator()(Index which, Index id) const {
    const CurvedCell cell = bows.cell(cells, points, which);
    const Quadratic<double> shape =
        CellIds(cells, bows.middles, ids, which).interpolant([&](Index other) { return other == id ? 1.0 : 0.0; });
    const auto at = [](int k) { return 0.5 + (k - 1) * 0.3872983346207417; };
    const auto weight = [](int k) { return k == 1 ? 8.0 / 18 : 5.0 / 18; };
    double sum = 0;
    for (int k = 0; k < 9; ++k) {
      const Point p = from_square(cell.sides, {at(k % 3), at(k / 3)});
      sum += weight(k % 3) * weight(k / 3) * (cell.sides == 3 ? 1 - p.y : 1.0) * cell.determinant_at(p) * shape.at(p);
    }
    return sum;
  }
};

/// As node_weights.
template <class Exec>
Buffer<Exec, double> quadratic_weights(Exec& exec, const Topology<Exec>& topology, const Point* points,
                                       const Bows& bows) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  const Index* ids = topology.ids.data();
  auto weights = exec.template allocate<double>(topology.node_count);
  double* weight = weights.data();
  const auto share = ShapeIntegral{cells, points, bows, ids};
  exec.for_each("corner weights", weights.size(), [=] PLANISH_HD(Index node) {
    weight[ids[node]] = 0;
    fans.for_each_corner(node, [&](Index corner) { weight[ids[node]] += share(cells.cell_of(corner), ids[node]); });
  });
  exec.for_each("middle weights", cells.count, [=] PLANISH_HD(Index cell) {
    for (Index side = cells.corner(cell, 0), end = side + cells.size(cell); side < end; ++side) {
      const Index id = bows.middles.of_side[side], twin = bows.middles.twins[side];
      if (bows.middles.owns(side))
        weight[id] += share(cell, id) + (twin != none ? share(cells.cell_of(twin), id) : 0.0);
    }
    if (const Index id = bows.middles.centre(cell); id != none) weight[id] += share(cell, id);
  });
  return weights;
}

}  // namespace planish::detail
