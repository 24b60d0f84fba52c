// Chooses how to work on a mesh in degrees. Mercator's projection makes it a planar mesh, with the speed of one, and
// is taken wherever it shows each cell as the sphere has it.
#pragma once

#include <algorithm>

#include "mesh/caller_points.hpp"
#include "mesh/longitudes.hpp"

namespace planish::detail {

/// The most degrees by which the meridians may turn along an edge. The projection then shows each angle to half of
/// that.
inline constexpr double most_convergence = 0.5;

struct MapSurvey {
  Least<double> west{infinity}, minus_east{infinity};
  bool jumps = false;
  bool distorts = false;

  PLANISH_INLINE void merge(const MapSurvey& other) {
    west.merge(other.west);
    minus_east.merge(other.minus_east);
    jumps = jumps || other.jumps;
    distorts = distorts || other.distorts;
  }

  /// One of the two usual ranges if it holds all longitudes, or else a turn about their middle.
  [[nodiscard]] double start_of_range() const {
    const double east = -minus_east.value;
    if (west.value >= -half_turn && east <= half_turn) return -half_turn;
    return west.value >= 0 && east <= full_turn ? 0 : (west.value + east) / 2 - half_turn;
  }
};

/// Calls visit(from, to, jumps) for each side. `to` is the short way round, which `jumps` says that the caller's is
/// not.
template <class Visit>
PLANISH_INLINE void for_each_arc(const CellTable& cells, const CallerPoints& degrees, Index cell, Visit visit) {
  const auto at = [&](Index node) { return degrees.chart.in_plane(degrees.rows[degrees.ids[node]]); };
  cells.for_each_side(cell, [&](Index side) {
    const Point from = at(cells.node_at(side)), to = at(cells.stored_wedge(side).next);
    visit(from, Point{longitude_from(from.x - half_turn, to.x), to.y}, magnitude(to.x - from.x) > half_turn);
  });
}

/// A meridian that no edge crosses, or infinity.
template <class Exec>
double clear_meridian(Exec& exec, const CellTable& cells, const CallerPoints& degrees) {
  const auto meridians = exec.template zeros<std::uint8_t>(full_turn);
  std::uint8_t* crossed = meridians.data();  // for each degree east of Greenwich
  exec.for_each("meridians", cells.count, [=] PLANISH_HD(Index cell) {
    for_each_arc(cells, degrees, cell, [&](const Point& from, const Point& to, bool /*jumps*/) {
      const double west = longitude_from(0, lesser(from.x, to.x));
      for (auto degree = static_cast<int>(west); degree <= west + magnitude(to.x - from.x); ++degree)
        atomic_store(crossed + degree % full_turn, 1);
    });
  });
  const auto flags = exec.read(crossed, full_turn);
  const auto clear = std::ranges::find(flags, 0);
  return clear != flags.end() ? static_cast<double>(clear - flags.begin()) + 0.5 : infinity;
}

/// Completes a chart that find_chart has made for degrees.
template <class Exec>
void place_on_globe(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology, Rows<double> points,
                    Chart& chart) {
  const CellTable cells = topology.cells();
  const CallerPoints degrees{points, chart, topology.ids.data()};
  const auto survey =
      exec.reduce("survey map", cells.count, MapSurvey{}, [=] PLANISH_HD(Index cell, MapSurvey & found) {
        for_each_arc(cells, degrees, cell, [&](const Point& from, const Point& to, bool jumps) {
          found.west.add(from.x);
          found.minus_east.add(-from.x);
          found.jumps = found.jumps || jumps;
          // Along a meridian, the scale changes as much.
          const double span = greater(magnitude(to.x - from.x), magnitude(to.y - from.y) / cosine_of_degrees(from.y));
          found.distorts =
              found.distorts || !has_projection(from.y) || span * sine_of_degrees(magnitude(from.y)) > most_convergence;
        });
      });
  if (greater(-survey.west.value, -survey.minus_east.value) > 2 * full_turn)
    throw MeshError(Code::not_degrees, "the longitudes reach beyond 720, which is too far for degrees");
  chart.globe = {survey.start_of_range(), infinity, mesh.single_precision};
  const double cut = survey.jumps && !survey.distorts ? clear_meridian(exec, cells, degrees) : infinity;
  if (finite(cut)) {
    chart.globe.cut = longitude_from(chart.globe.west, cut);
  } else if (survey.jumps || survey.distorts) {
    chart.form = Form::curved;
  }
}

}  // namespace planish::detail
