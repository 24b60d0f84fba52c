// A mesh of second order is that of its corners, and a bow for each other node: its offset from the place that it would
// have in a straight cell. Bows travel with their edges, so a straight edge stays straight.
#pragma once

#include "mesh/buffers.hpp"
#include "mesh/curved_cell.hpp"
#include "mesh/topology.hpp"

namespace planish::detail {

/// As a loop body sees them. All null in a mesh of first order.
struct Bows {
  /// A bow under this share of a cell's thickness is the rounding of a file, and changes q by less than a report shows.
  static constexpr double straight_share = 1e-4;

  Middles middles;
  Point* by_id = nullptr;
  std::uint8_t* curved = nullptr;  ///< flags the cells that are not measured and moved as straight ones

  [[nodiscard]] PLANISH_INLINE bool is_curved(Index cell) const { return curved != nullptr && curved[cell] != 0; }

  /// From the cell's first corner.
  [[nodiscard]] PLANISH_INLINE Coefficients<Point> coefficients(const CellTable& cells, const Point* points, Index cell,
                                                                bool straightened = false) const {
    Coefficients<Point> found;
    for (int k = 0; k < cells.size(cell); ++k) {
      found.corner[k] = points[cells[cell][k]] - points[cells[cell][0]];
      if (!straightened) found.bow[k] = by_id[middles.of_side[cells.corner(cell, k)]];
    }
    if (!straightened && middles.centre(cell) != none) found.centre = by_id[middles.centre(cell)];
    return found;
  }

  [[nodiscard]] PLANISH_INLINE CurvedCell cell(const CellTable& cells, const Point* points, Index which,
                                               bool straightened = false) const {
    const int sides = cells.size(which);
    return {{sides, coefficients(cells, points, which, straightened)}, sides, cells.is_reversed(which)};
  }

  /// The greatest bow that passes for none in a cell, squared.
  static PLANISH_INLINE double straight_limit2(const CellTable& cells, const Point* points, Index cell) {
    const Outline outline = cells.outline(cell, points);
    const double longest2 = outline.longest2();
    const double limit = straight_share * outline.area();
    return longest2 > 0 ? limit * limit / longest2 : 0.0;
  }

  [[nodiscard]] PLANISH_INLINE bool exceeds(Index id, double limit2) const {
    return dot(by_id[id], by_id[id]) > limit2;
  }

  [[nodiscard]] PLANISH_INLINE bool has_bow(const CellTable& cells, const Point* points, Index cell) const {
    const double limit2 = straight_limit2(cells, points, cell);
    bool found = false;
    middles.for_each(cells, cell, [&](Index id) { found = found || exceeds(id, limit2); });
    return found;
  }
};

/// The memory behind Bows.
template <class Exec>
struct BowStore {
  Buffer<Exec, Point> by_id;
  Buffer<Exec, std::uint8_t> curved;

  [[nodiscard]] Bows view(const Topology<Exec>& topology) const {
    return {topology.middles(), by_id.data(), curved.data()};
  }
};

template <class Exec>
BowStore<Exec> measure_bows(Exec& exec, const Topology<Exec>& topology, const Point* points) {
  if (!topology.has_middles()) return {};
  const CellTable cells = topology.cells();
  BowStore<Exec> store{exec.template zeros<Point>(topology.node_count),
                       exec.template allocate<std::uint8_t>(cells.count)};
  const Bows bows = store.view(topology);
  const Index* by_id = topology.by_id.data();
  exec.for_each("measure bows", cells.count, [=] PLANISH_HD(Index cell) {
    for (int k = 0; k < cells.size(cell); ++k) {
      const Index side = cells.corner(cell, k);
      if (!bows.middles.owns(side)) continue;
      const Point middle = points[by_id[bows.middles.of_side[side]]];
      bows.by_id[bows.middles.of_side[side]] =
          0.5 * ((middle - points[cells[cell][k]]) + (middle - points[cells.stored_wedge(side).next]));
    }
  });
  exec.for_each("find curved cells", cells.count, [=] PLANISH_HD(Index cell) {
    if (const Index centre = bows.middles.centre(cell); centre != none) {
      bows.by_id[centre] =
          points[by_id[centre]] - points[cells[cell][0]] - bows.cell(cells, points, cell).map.at({0.5, 0.5});
    }
    bows.curved[cell] = bows.has_bow(cells, points, cell) ? 1 : 0;
  });
  return store;
}

}  // namespace planish::detail
