// Quality over the whole mesh: a quick survey that steers the smoothing, and the figures of a report.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mesh/caller.hpp"
#include "mesh/cell_quality.hpp"
#include "mesh/reductions.hpp"
#include "mesh/survey.hpp"

namespace planish::detail {

/// `measure` is a CellQuality, or acts as one.
template <class Exec, class Measure>
Buffer<Exec, double> cell_qualities(Exec& exec, const Measure& measure, Index cells) {
  auto values = exec.template allocate<double>(cells);
  double* quality = values.data();
  exec.for_each("cell quality", values.size(), [=] PLANISH_HD(Index cell) { quality[cell] = measure(cell); });
  return values;
}

/// Of plain cells.
template <class Exec>
std::int64_t count_inverted(Exec& exec, const CellQuality& measure) {
  return count_where(exec, "count inverted", measure.cells.count, [=] PLANISH_HD(Index cell) {
    return !measure.cells.is_ghost(cell) && measure.of_plain(cell) <= 0;
  });
}

/// Rises from 0 to 4 as the angle with this sine and cosine (of any common scale) goes once round.
PLANISH_INLINE double angle_key(double sine, double cosine) {
  const double size = magnitude(sine) + magnitude(cosine);
  const double half = size > 0 ? (cosine < 0 ? 2 * size - magnitude(sine) : magnitude(sine)) / size : 0.0;
  return sine < 0 ? 4 - half : half;
}

inline double degrees_of_key(double key) {
  const double quarter = std::floor(key);
  return 90 * quarter + std::atan2(key - quarter, 1 - (key - quarter)) * (180 / M_PI);
}

struct Extremes {
  Survey survey;
  LeastAt lowest;
  Angles angles;

  template <class Metric>
  PLANISH_INLINE void add_angles(const Outline& cell, const Metric& metric, double density) {
    PLANISH_UNROLL
    for (int k = 0; k < 4; ++k) {
      if (k == cell.size) break;
      add_angle(cell.size == 3, density * cross(cell.before(k), cell.edge[k]),
                -dot(cell.before(k), metric * cell.edge[k]));
    }
  }

  PLANISH_INLINE void add_angle(bool of_triangle, double sine, double cosine) {
    const double key = angle_key(of_triangle ? magnitude(sine) : sine, cosine);
    angles.merge({of_triangle ? key : 4, of_triangle ? 4 : key, key});
  }
  PLANISH_INLINE void merge(const Extremes& other) {
    survey.merge(other.survey);
    lowest.merge(other.lowest);
    angles.merge(other.angles);
  }
};

/// The angles of a curved cell are those between its corners.
template <class Exec>
Extremes find_extremes_of_any(Exec& exec, const CellQuality& measure, double* quality) {
  return exec.reduce("measure any cells", measure.cells.count, Extremes{},
                     [=] PLANISH_HD(Index cell, Extremes & found) {
                       const double q = quality[cell] = measure(cell);
                       if (measure.cells.is_left_out(cell)) return;
                       found.survey.add(q, measure.cells.is_movable(cell), measure.cells.is_triangle(cell));
                       found.lowest.add(q, cell);
                       const CellCorners corners = measure.corners(cell);
                       for (int k = 0, size = measure.cells.size(cell); k < size; ++k) {
                         const auto [next, previous] = corners[k];
                         found.add_angle(size == 3, cross(next, previous), dot(next, previous));
                       }
                     });
}

/// Of this rank's own cells. Also writes each cell's quality.
template <class Exec>
Extremes find_extremes(Exec& exec, const CellQuality& measure, double* quality) {
  if (!measure.all_plain()) return find_extremes_of_any(exec, measure, quality);
  return exec.reduce("measure cells", measure.cells.count, Extremes{}, [=] PLANISH_HD(Index cell, Extremes & found) {
    const double q = quality[cell] = measure.of_plain(cell);
    if (measure.cells.is_ghost(cell)) return;
    found.survey.add(q, measure.cells.is_movable(cell), measure.cells.is_triangle(cell));
    found.lowest.add(q, cell);
    const Outline outline = measure.cells.outline(cell, measure.points);
    if (measure.metric == nullptr) return found.add_angles(outline, Euclid{}, 1);
    const Tensor mean = measure.cells.mean_tensor(cell, measure.metric);
    found.add_angles(outline, mean, root(determinant(mean)));
  });
}

/// By id, of the whole mesh, which must have so many.
template <class Exec>
std::vector<std::int64_t> first_inverted(Exec& exec, const MeshView& mesh, const CellTable& cells,
                                         const double* quality, std::size_t wanted) {
  std::vector<std::int64_t> found;
  for (Index after = none; found.size() < wanted;) {
    after = first_where(exec, "inverted cells", cells.count, [=] PLANISH_HD(Index cell) {
      return cell > after && quality[cell] <= 0 && !cells.is_ghost(cell);
    });
    if (after == none) break;
    found.push_back(id_of(mesh.cell_ids, after));
  }
  return lowest_ids(exec.seams, std::move(found), wanted);
}

}  // namespace planish::detail
