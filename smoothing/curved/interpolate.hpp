// Fields on a mesh of second order: quadratic interpolation, and the weights of its integral.
#pragma once

#include "smoothing/curved/locate.hpp"

namespace planish::detail {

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
