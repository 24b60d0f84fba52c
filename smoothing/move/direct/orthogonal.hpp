// Objective::orthogonal for the direct move, which also holds the edges between watched cells to their limits.
//
// Such an edge may have a cell beyond the patch, which another node is changing. So each of its two cells may use half
// of the room that the edge had when the sweep began.
#pragma once

#include "smoothing/move/cyclic_terms.hpp"
#include "smoothing/move/direct/patch.hpp"
#include "smoothing/move/objectives/objective.hpp"

namespace planish::detail {

class OrthogonalObjective : public ObjectiveBase<DirectPatch> {
 public:
  using Score = PatchScore<double>;

  explicit PLANISH_INLINE OrthogonalObjective(const DirectPatch& own)
      : ObjectiveBase(own, own.pass()), edges_(own.scene().target.edges) {}

  PLANISH_INLINE bool admit() {
    return !pass.orthogonalising.mends || edges_.watches(patch.scene().mesh, patch.node());
  }

  /// `affected` is infinite if an edge is beyond its limit. DirectLanding guards the floor.
  static PLANISH_INLINE double safe_limit(const Score& /*start*/) { return infinity; }

  /// With the node where it has last been written.
  template <bool Slopes>
  [[nodiscard]] PLANISH_INLINE Score evaluate(Score score) const {
    patch.scene().mesh.fans.for_each_corner(patch.node(), [&](Index corner) { add_cell<Slopes>(corner, score); });
    return score;
  }

 private:
  /// A move must better an edge that is at its limit by this share, which covers all rounding.
  static constexpr double margin = 1e-4;
  /// From this share of its limit on, an edge is pulled back, so that a step slides along the limit.
  static constexpr double pulled_share = 0.9;
  /// In lengths of its edge. A shorter link pulls no harder.
  static constexpr double link_softening = 0.1;

  [[nodiscard]] PLANISH_INLINE bool is_watched(Index cell) const {
    return pass.orthogonalising.mends || edges_.watched[cell] != 0;
  }

  template <bool Slopes, class T = Sloped<double, Slopes>>
  PLANISH_INLINE void add_cell(Index own, Score& score) const {
    const CellTable& cells = edges_.table.cells;
    const Index cell = cells.cell_of(own);
    const FlatCell flat(cells, patch.positions(), edges_.table.twins, cell);
    const auto corner = [&](int k) {
      const Point p = flat(k);
      if constexpr (Slopes) {
        const double step = flat.node(k) == patch.node() ? patch.frame().inverse_xx : 0;
        return Vec2<T>{{p.x, step * patch.axes().flat(flat.axes.first)},
                       {p.y, step * patch.axes().flat(flat.axes.second)}};
      } else {
        return p;
      }
    };
    const int sides = flat.sides;
    // So many steps anticlockwise from the node.
    const auto place = [&](int steps) {
      return (cells.place_of(own) + (cells.is_reversed(cell) ? 3 * sides - steps : steps)) % sides;
    };
    const auto at = [&](int steps) { return corner(place(steps)); };

    const CyclicTerms<double, T> terms(true, pass, score);
    terms.add_length(at(1) - at(0), {patch.scene().target.anchors.distance(patch.node(), flat.node(place(1))), 0});
    if (sides == 3) terms.add_triangle(at(0), at(1), at(2));
    for (int k = 0; k < sides && sides > 3; ++k) {
      const Vec2<T> a = at(k), b = at(k + 1), c = at(k + 2), d = at(k + sides - 1);
      if (sides > 4 || k == 0) terms.add_circle(a, b, c, d, sides == 4);
      terms.add_side(a, b, c, d);
    }
    for (int k = sides == 3 ? sides : sides - 1; k <= (sides == 3 ? sides : sides + 1); ++k)
      terms.add_corner(sides, at(k), at(k + 1), at(k + sides - 1));
    if (is_watched(cell)) add_edges(cell, flat, corner, terms, score);
  }

  template <class Corner, class T>
  PLANISH_INLINE void add_edges(Index cell, const FlatCell& flat, const Corner& corner,
                                const CyclicTerms<double, T>& terms, Score& score) const {
    const CentreTable& table = edges_.table;
    const Vec2<T> centre = flat.centre<T>(corner).within(flat.sides, corner);
    for (int k = 0; k < flat.sides; ++k) {
      if (flat.twin(k) == none || !is_watched(table.cells.cell_of(flat.twin(k)))) continue;
      const Index side = table.cells.corner(cell, k);
      const FlowLink link = table.link(side);
      const Vec2<T> seen = flat.seen_from_side(corner, k, centre);
      const T signed_along = seen.x + T(link.along / 2 - table.centres[side].x);
      const T along = value_of(signed_along) < 0 ? -signed_along : signed_along;
      const T across = seen.y + T(link.across / 2 - table.centres[side].y);
      const double limit = edges_.limits[side].tangent, least = edges_.limits[side].across / 2;
      // While mending, an edge may have to get worse so that its neighbour can get better.
      const double room = (1 - margin) * value_of(across);
      if (!pass.orthogonalising.mends && !(value_of(along) <= limit * room && least <= room)) score.affected = infinity;
      const auto pull = [&](const T& excess) {
        terms.add_square(value_of(excess) > 0, scaled(excess, 2 / (link.across + link_softening)),
                         pass.orthogonalising.edge_weight);
      };
      pull(along - scaled(across, pulled_share * lesser(limit, 1.0)));
      pull(T(least / pulled_share) - across);
    }
  }

  const EdgeLimits& edges_;
};

template <bool Slopes>
PLANISH_OUTLINED PatchScore<double> evaluate(const OrthogonalObjective& objective, const Trial<double>& /*trial*/,
                                             PatchScore<double> score) {
  return objective.evaluate<Slopes>(score);
}

PLANISH_INLINE bool within_guards(const OrthogonalObjective& /*objective*/, const Point& /*at*/, double /*affected*/,
                                  bool wanted) {
  return wanted;
}

}  // namespace planish::detail
