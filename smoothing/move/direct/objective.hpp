// Every objective, for the direct move. A cell is scored by its corners, and a curved one by its Jacobian on a lattice.
// Each of those is a pair of vectors that are linear in the node's position, so all have the terms of corner_in_target.
#pragma once

#include "smoothing/move/direct/patch.hpp"
#include "smoothing/move/guards.hpp"
#include "smoothing/move/metric_terms.hpp"
#include "smoothing/move/objectives/cell_target.hpp"
#include "smoothing/move/objectives/untangle.hpp"

namespace planish::detail {

class DirectObjective : public ObjectiveBase<DirectPatch> {
 public:
  using Score = PatchScore<double>;

  explicit PLANISH_INLINE DirectObjective(const DirectPatch& own)
      : ObjectiveBase(own, own.pass()), mesh_(own.scene().mesh) {}

  PLANISH_INLINE bool admit() {
    if (pass.untangles()) return soften();
    const TargetData& target = patch.scene().target;
    keeps_sum_ =
        pass.guards.keep_mean || (pass.objective == Objective::cell_target && target.kept_at(mesh_, patch.node()) > 0);
    if (keeps_sum_) first_sum_ = summed_quality();
    return true;
  }

  /// These scores only steer. DirectLanding guards the floor, by the reported measure itself.
  static PLANISH_INLINE double safe_limit(const Score& /*start*/) { return infinity; }

  /// With the node where it has last been written.
  template <bool Slopes>
  [[nodiscard]] PLANISH_INLINE Score evaluate(Score score) const {
    mesh_.fans.for_each_corner(patch.node(), [&](Index corner) { add_cell<Slopes>(corner, score); });
    return score;
  }

  /// As the function of this name, which only Method::optimize keeps to.
  [[nodiscard]] PLANISH_INLINE bool within_guards() const {
    if (pass.method != Method::optimize || pass.untangles()) return true;
    const bool guards_angles = finite(pass.guards.surely_within);
    return !(guards_angles && breaks_angles(mesh_, pass.guards, patch.node())) &&
           !(keeps_sum_ && !(summed_quality() > first_sum_));
  }

 private:
  static PLANISH_OUTLINED bool breaks_angles(const WorkingView& mesh, const Guards& guards, Index node) {
    bool found = false;
    mesh.fans.for_each_corner(node, [&](Index corner) {
      const Index cell = mesh.cells.cell_of(corner);
      const CellCorners corners(mesh.cells, mesh.positions(), mesh.facings, cell);
      const int size = mesh.cells.size(cell);
      Guards own = guards;
      if (size > 4) own.least_cotangent = static_cast<float>(-infinity);  // a blunt corner shears no polygon
      for (int k = size - 1; k <= size + 1; ++k) {
        const auto [next, previous] = corners[(mesh.cells.place_of(corner) + k) % size];
        found = found || is_beyond(own, next, previous, size == 3 ? guards.triangle_cotangent : guards.quad_cotangent);
      }
    });
    return found;
  }

  [[nodiscard]] PLANISH_INLINE double summed_quality() const {
    double sum = 0;
    patch.for_each_cell([&](Index cell) { sum += mesh_.quality()(cell); });
    return sum;
  }

  /// Returns whether the node takes part in untangling, as may_untangle does.
  PLANISH_INLINE bool soften() {
    bool wanted = !pass.untangling.tangled_only;
    double sizes = 0;
    patch.for_each_corner([&](Index corner, const Vector3& next, const Vector3& previous) {
      const auto flat = laid_flat(patch.in_frame(next), patch.in_frame(previous));
      sizes += corner_size(flat.next, flat.previous);
      wanted = wanted || !(mesh_.quality()(mesh_.cells.cell_of(corner)) > 0);
    });
    softening_ = softening_for(pass.untangling, sizes / patch.sizes());
    return wanted && !patch.slides();
  }

  [[nodiscard]] PLANISH_INLINE bool is_kept(Index cell) const {
    return pass.objective == Objective::cell_target && patch.scene().target.kept_cells[cell] != 0;
  }

  /// The node's own corner is `own`. The weights that corner_in_target takes are what an edge loses by its step.
  template <bool Slopes>
  PLANISH_INLINE void add_cell(Index own, Score& score) const {
    const CellTable& cells = mesh_.cells;
    const Index cell = cells.cell_of(own);
    if (pass.objective == Objective::metric) return add_sized_cell<Slopes>(own, score);
    const int sides = cells.size(cell);
    const CornerTarget<double> ideal = ideal_corner(sides);
    const bool kept = is_kept(cell);
    const auto term = [&](int place, const EdgePair<Point>& edges, const EdgePair<double>& loses) {
      const Term<double> u = corner_in_target(kept ? patch.scene().target.corner(cells, cell, place) : ideal,
                                              edges.next, loses.next, edges.previous, loses.previous, softening_);
      score.worst = greater(u.value, score.worst);
      return Slopes ? u : Term<double>::constant(u.value);
    };
    Score::Norm norm{1, 1};
    const double level = sides == 3 ? score.triangle_level() : score.quad_level();
    if (mesh_.bows.is_curved(cell)) {
      const CurvedCell curved = mesh_.bows.cell(cells, mesh_.points, cell);
      Coefficients<double> loss;
      loss.corner[cells.place_of(own)] = -1;
      const Quadratic<double> shape(sides, loss);
      for_each_sample(sides, CurvedCell::steering_steps, [&](const Point& p, int place) {
        const EdgePair<Point> e = curved.edges(p, place);
        const EdgePair<Point> edges{patch.frame().inward(e.next), patch.frame().inward(e.previous)};
        score.add_to_norm(true, term(place, edges, shape.edges(p, place, curved.reversed)), level, norm,
                          curved.sample_weight());
      });
      return score.add_norm(true, norm);
    }
    const CellCorners corners(cells, patch.positions(), mesh_.facings, cell);
    const auto corner_term = [&](int place) {
      const Index node = cells[cell][place];
      const Wedge wedge = cells.wedge(cells.corner(cell, place));
      const auto loses = [&](Index end) { return node == patch.node() ? 1.0 : end == patch.node() ? -1.0 : 0.0; };
      return term(place, unfolded(corners, node, wedge), {loses(wedge.next), loses(wedge.previous)});
    };
    for (int k = 0; k < (sides == 3 ? 1 : sides); ++k) {
      const Term<double> u = corner_term(sides == 3 ? cells.place_of(own) : k);
      if (sides == 3) return score.add_triangle(true, u);
      score.add_to_norm(true, u, level, norm);
    }
    score.add_norm(true, norm);
  }

  [[nodiscard]] PLANISH_INLINE EdgePair<Point> unfolded(const CellCorners& corners, Index node,
                                                        const Wedge& wedge) const {
    const Vector3 next = patch.positions().way(node, wedge.next),
                  previous = patch.positions().way(node, wedge.previous);
    if (!patch.curved())
      return {patch.frame().inward(Point{next.x, next.y}), patch.frame().inward(Point{previous.x, previous.y})};
    const Vector3 a = patch.in_frame(next), b = patch.in_frame(previous);
    const Unfolding flat(corners.sign_of(next, previous) * cross(a, b));
    return {flat(a), flat(b)};
  }

  /// On a curved surface, under a field of sizes. A quad that is warped is scored as nearly flat.
  template <bool Slopes>
  PLANISH_INLINE void add_sized_cell(Index own, Score& score) const {
    const Index cell = mesh_.cells.cell_of(own);
    const Unfolding flat(patch.axes().local(mesh_.cells.normal(cell, patch.positions())));
    const auto neighbour = [&](Index other) {
      return Neighbour<double>{
          flat(patch.in_frame(patch.positions().way(patch.node(), other))), in_frame(mesh_.metric[other]), {}};
    };
    Trial<double> here{{0, 0}, in_frame(mesh_.metric[patch.node()]), {}, {}};
    if constexpr (Slopes) {
      const Index* at = mesh_.containing_triangles[patch.node()].node;
      const auto way = [&](int k) {
        return patch.frame().inward(patch.axes().flat(patch.scene().input.positions().way(at[0], at[k])));
      };
      const auto change = [&](int k) {
        return in_frame(patch.scene().target.metric[at[k]] - patch.scene().target.metric[at[0]]);
      };
      const TensorGradient<double> gradient(way(1), way(2), change(1), change(2));
      here.tensor_x = gradient.x;
      here.tensor_y = gradient.y;
    }
    const Wedge wedge = mesh_.cells.wedge(own);
    Sector<double> sector{neighbour(wedge.next), {}, neighbour(wedge.previous), true};
    if (mesh_.cells.is_triangle(cell)) return score.add_triangle(true, triangle_metric<Slopes>(sector, here));
    sector.opposite = neighbour(mesh_.cells.node_ahead(own, 2));
    Term<double> u[4];
    quad_metric<Slopes>(sector, here, u);
    score.add_quad(true, u);
  }

  [[nodiscard]] PLANISH_INLINE Tensor in_frame(const Tensor& size) const {
    return patch.frame().inverse_xx * (patch.frame().inverse_xx * size);
  }

  const WorkingView& mesh_;
  Softening<double> softening_;
  bool keeps_sum_ = false;
  double first_sum_ = 0;
};

/// Compiled once for all methods.
template <bool Slopes>
PLANISH_OUTLINED PatchScore<double> evaluate(const DirectObjective& objective, const Trial<double>& /*trial*/,
                                             PatchScore<double> score) {
  return objective.evaluate<Slopes>(score);
}

PLANISH_INLINE bool within_guards(const DirectObjective& objective, const Point& /*at*/, double /*affected*/,
                                  bool wanted) {
  return wanted && objective.within_guards();
}

}  // namespace planish::detail
