// Cells whose longitudes jump, as they do at the date line, and the refusal of such a mesh as a planar one.
#pragma once

#include <string>

#include "mesh/chart.hpp"
#include "mesh/sides.hpp"

namespace planish::detail {

/// Cells whose coordinates are taken for degrees.
struct CellsInDegrees {
  CellTable cells;
  const Point* points;
  double scale = 1;  ///< of the points

  [[nodiscard]] PLANISH_INLINE Outline as_stored(Index cell) const {
    Outline outline = cells.stored_outline(cell, points);
    for (Point& edge : outline.edge) edge = (1 / scale) * edge;
    return outline;
  }
  /// With each edge going the short way round the globe.
  [[nodiscard]] PLANISH_INLINE Outline unwrapped(Index cell) const {
    Outline outline = as_stored(cell);
    for (Point& edge : outline.edge) edge.x -= edge.x > half_turn ? full_turn : edge.x < -half_turn ? -full_turn : 0;
    return outline;
  }
  [[nodiscard]] PLANISH_INLINE bool jumps(Index cell) const {
    double widest = 0;
    cells.for_each_side(cell, [&](Index side) {
      widest = greater(widest, magnitude(points[cells.stored_wedge(side).next].x - points[cells.node_at(side)].x));
    });
    return widest > half_turn * scale;
  }
  /// Whether it touches a pole or goes round one. It then has no shape in degrees.
  [[nodiscard]] PLANISH_INLINE bool is_polar(Index cell) const {
    const Outline outline = unwrapped(cell);
    double round = 0;
    for (int k = 0; k < outline.size; ++k) {
      if (!has_projection(points[cells[cell][k]].y / scale)) return true;
      round += outline.edge[k].x;
    }
    return magnitude(round) > half_turn;
  }
};

/// What becomes of the cells that jump, and of their neighbours, when edges go the short way round.
struct Unwrapping {
  /// A node that was thrown across a planar mesh leaves about as many folds as it loses.
  static constexpr int mended_per_fold = 4;
  /// Cells at the date line are as large as those beside them, give or take a mesher's grading.
  static constexpr double most_growth = 3;
  /// The mean side of a cell, in turns. No model of the Earth is coarser, but a planar mesh of a few cells can be.
  static constexpr double coarsest = 1.0 / 7;

  Least<Index> first{last_index};
  std::int64_t mended = 0;   ///< edges where the mesh was folded, and no longer is
  std::int64_t folded = 0;   ///< edges where it is now
  std::int64_t cells = 0;    ///< that jump
  FixedSum coarseness;       ///< the sum of their mean sides
  FixedSum jumping, beside;  ///< the mean sides of cells that jump, and of neighbours that do not

  PLANISH_INLINE void merge(const Unwrapping& other) {
    first.merge(other.first);
    mended += other.mended;
    folded += other.folded;
    cells += other.cells;
    coarseness.merge(other.coarseness);
    jumping.merge(other.jumping);
    beside.merge(other.beside);
  }
  [[nodiscard]] bool heals() const {
    return mended > mended_per_fold * folded && jumping.value() <= most_growth * beside.value() &&
           coarseness.value() <= coarsest * static_cast<double>(cells);
  }
};

/// 1 or -1 for a cell whose corners all turn one way, and otherwise 0.
PLANISH_INLINE int turn_of(const Outline& cell) {
  int left = 0;
  int right = 0;
  for (int k = 0; k < cell.size; ++k) {
    left += cross(cell.before(k), cell.edge[k]) > 0 ? 1 : 0;
    right += cross(cell.before(k), cell.edge[k]) < 0 ? 1 : 0;
  }
  return right == 0 ? 1 : left == 0 ? -1 : 0;
}

/// `parallel` as for_each_twin gives it.
PLANISH_INLINE bool is_folded(const Outline& a, const Outline& b, bool parallel) {
  return turn_of(a) * turn_of(b) != (parallel ? -1 : 1);
}

PLANISH_INLINE double mean_side_in_turns(const Outline& cell) {
  double sum = 0;
  for (int k = 0; k < cell.size; ++k) sum += length(cell.edge[k]);
  return sum / (cell.size * full_turn);
}

/// For a mesh that is not said to be in degrees, and is folded in the plane. It is refused if its coordinates could be
/// degrees, and the folds are gone on the globe.
template <class Exec>
void check_date_line(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology, const Point* points,
                     const Extent& extent) {
  const Chart& chart = extent.chart;
  const Point low = (1 / chart.scale) * extent.low;
  const Point high = (1 / chart.scale) * extent.high;
  const bool in_range = low.x >= -full_turn && high.x <= full_turn && low.y >= -90 && high.y <= 90;
  if (chart.lonlat || chart.tilted() || chart.second != 1 || !in_range || high.x - low.x <= half_turn) return;

  const CellsInDegrees degrees{topology.cells(), points, chart.scale};
  const Fans fans = topology.fans();
  const auto in_piece =
      exec.reduce("unwrap", degrees.cells.count, Unwrapping{}, [=] PLANISH_HD(Index cell, Unwrapping & found) {
        if (!degrees.jumps(cell) || degrees.is_polar(cell) || degrees.cells.is_ghost(cell)) return;
        const Outline own = degrees.unwrapped(cell);
        found.first.add(cell);
        ++found.cells;
        found.coarseness.add(mean_side_in_turns(own));
        for (int k = 0; k < own.size; ++k) {
          for_each_twin(degrees.cells, fans, degrees.cells.corner(cell, k), [&](Index twin, bool parallel) {
            const Index other = degrees.cells.cell_of(twin);
            if (degrees.is_polar(other)) return;
            if (is_folded(own, degrees.unwrapped(other), parallel)) {
              ++found.folded;
            } else if (is_folded(degrees.as_stored(cell), degrees.as_stored(other), parallel)) {
              ++found.mended;
            }
            if (degrees.jumps(other)) return;
            found.jumping.add(mean_side_in_turns(own));
            found.beside.add(mean_side_in_turns(degrees.as_stored(other)));
          });
        }
      });
  if (!merged(exec.seams, in_piece).heals() || in_piece.cells == 0) return;
  throw MeshError(Code::date_line, "the coordinates look like degrees, and the longitudes of " +
                                       cell_name(mesh, in_piece.first.value) +
                                       " jump by more than 180 degrees, as at the date line");
}

}  // namespace planish::detail
