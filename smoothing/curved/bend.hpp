// Bends one edge of a second-order mesh, or moves the centre of one quad.
//
// It aims to make each cell as like its straight self as it can be. So a layer bends in parallel with its wall, and an
// edge with no curved neighbour is best straight. Shape is left to the corners.
#pragma once

#include "smoothing/move/objectives/reference.hpp"
#include "smoothing/move/steps/newton.hpp"
#include "smoothing/working_view.hpp"

namespace planish::detail {

/// A middle that may move: that of a side that owns it, or with no side, the cell's centre.
struct Bend {
  Index cell, side;
};

/// The values of Bows::curved while smoothing. A cell is `strained` if its curves cost it too much of its quality.
inline constexpr std::uint8_t curved_cell = 1, strained_cell = 2;

struct Bender {
  /// A bow under this many times the one that passes for none is noise, and is straightened though that gains nothing.
  static constexpr double noise_factor = 100;
  static constexpr int attempts = 8;

  WorkingView mesh;
  Pass pass;

  [[nodiscard]] PLANISH_INLINE Index id_of(const Bend& bend) const {
    return bend.side != none ? mesh.bows.middles.of_side[bend.side] : mesh.bows.middles.centres[bend.cell];
  }

  /// Calls visit(cell, its side) for the one or two cells that a bend shapes.
  template <class Visit>
  PLANISH_INLINE void for_each_cell(const Bend& bend, Visit visit) const {
    const Index twin = bend.side != none ? mesh.bows.middles.twins[bend.side] : none;
    const int count = twin != none ? 2 : 1;
    PLANISH_NO_UNROLL
    for (int k = 0; k < count; ++k) visit(k == 0 ? bend.cell : mesh.cells.cell_of(twin), k == 0 ? bend.side : twin);
  }

  [[nodiscard]] PLANISH_INLINE bool is_strained(const Bend& bend) const {
    bool found = false;
    for_each_cell(bend, [&](Index cell, Index /*side*/) { found = found || mesh.bows.curved[cell] == strained_cell; });
    return found;
  }

  [[nodiscard]] PLANISH_INLINE bool is_bowed(const Bend& bend, double factor = 1) const {
    bool found = false;
    for_each_cell(bend, [&](Index cell, Index /*side*/) {
      found = found ||
              mesh.bows.exceeds(id_of(bend), factor * factor * Bows::straight_limit2(mesh.cells, mesh.points, cell));
    });
    return found;
  }

  /// Returns whether it moved.
  [[nodiscard]] PLANISH_OUTLINED bool move(const Bend& bend) const {
    Point& bow = mesh.bows.by_id[id_of(bend)];
    const Point first = bow;
    const bool is_noise = !is_strained(bend) && !is_bowed(bend, noise_factor);
    if (is_noise && same(first, {0, 0})) return false;
    const Term<double> start = energy(bend);
    const Point step = QuadraticModel<double>(start).step();
    const bool pays = -0.5 * dot(start.slope, step) > pass.least_gain * start.value &&
                      (is_strained(bend) || overcomes_friction(bend, start));
    double share = 2 * pass.relaxation;
    for (int attempt = same(first, {0, 0}) ? 1 : 0; attempt <= (pays && !is_noise ? attempts : 0); ++attempt) {
      // The first attempt is to go straight.
      bow = attempt == 0 ? Point{0, 0} : first + (share /= 2) * step;
      if ((is_noise || energy(bend).value < start.value) && is_safe(bend, bow, first, is_noise || is_strained(bend)))
        return true;
    }
    bow = first;
    return false;
  }

 private:
  [[nodiscard]] PLANISH_INLINE bool overcomes_friction(const Bend& bend, const Term<double>& start) const {
    return length(start.slope) * root(magnitude(mesh.cells.area(bend.cell, {mesh.points}))) >= pass.friction;
  }

  [[nodiscard]] PLANISH_OUTLINED Term<double> energy(const Bend& bend) const {
    PatchScore<double> score;
    for_each_cell(bend, [&](Index cell, Index side) {
      const CurvedCell curved = mesh.bows.cell(mesh.cells, mesh.points, cell);
      const CurvedCell straight = mesh.bows.cell(mesh.cells, mesh.points, cell, true);
      Coefficients<double> loss;
      (side != none ? loss.bow[mesh.cells.place_of(side)] : loss.centre) = -1;
      const Quadratic<double> shape(curved.sides, loss);
      PatchScore<double>::Norm norm{1, 1};
      for_each_sample(curved.sides, CurvedCell::steering_steps, [&](const Point& p, int /*place*/) {
        const EdgePair<Point> edges = curved.edges(p);
        const EdgePair<double> loses = shape.edges(p, 0, curved.reversed);
        const Term<double> u = corner_against_rest(at_rest(straight, p), edges.next, loses.next, edges.previous,
                                                   loses.previous, pass.untangling.softening);
        score.add_to_norm(true, u, 0, norm, curved.sample_weight());
      });
      score.add_norm(true, norm);
    });
    return score.energy;
  }

  /// A thin cell can be valid though its straight self is not. The mirror image of that then stands in.
  static PLANISH_INLINE RestingCorner<double> at_rest(const CurvedCell& straight, const Point& p) {
    constexpr double least_sine = 1e-9;
    const auto [next, previous] = straight.edges(p);
    const double size2 = dot(next, next);
    const double area = greater(magnitude(cross(next, previous)), least_sine * size2);
    return {next, (dot(next, previous) / size2) * next + (area / size2) * turned(next)};
  }

  /// No cell falls below the floor. While lifting, the worse of the two does not fall at all. A curve that does no harm
  /// may be design, so a move that is not `needed` must not lower their sum.
  [[nodiscard]] PLANISH_INLINE bool is_safe(const Bend& bend, Point& bow, const Point& first, bool needed) const {
    if (pass.untangles()) return true;
    const Point tried = bow;
    bool safe = true;
    double worst = infinity, was_worst = infinity, gain = 0;
    for_each_cell(bend, [&](Index cell, Index /*side*/) {
      bow = first;
      const double was = mesh.quality()(cell);
      bow = tried;
      const double now = mesh.quality()(cell);
      safe = safe && now >= lesser(was, pass.in_double.floor + pass.in_double.margin);
      worst = lesser(worst, now), was_worst = lesser(was_worst, was), gain += now - was;
    });
    return safe && !(pass.lift.on && worst < was_worst) && !((pass.guards.keep_mean || !needed) && gain < 0);
  }
};

}  // namespace planish::detail
