// Objective::cell_target: the inverse mean ratio of each cell as seen from its own target, with guards on its size
// and its shape, and a spring that ties the node to its place.
#pragma once

#include "smoothing/move/objectives/objective.hpp"
#include "smoothing/move/scene.hpp"
#include "smoothing/move/terms.hpp"

namespace planish::detail {

/// No cell's area strays from its target's by more than this factor, which is room to undo a jitter of a third of a
/// cell.
inline constexpr double area_limit = 2.2;
/// How firmly a node is tied to its anchor, relative to a cell's own stiffness. Noise, which varies from node to node,
/// meets little resistance; drift of whole regions meets a lot.
inline constexpr double anchor_stiffness = 0.05;
/// A node whose cells all have a q above this is in no layer, and moves only if their shape gains.
inline constexpr double ordinary_quality = 0.4;

/// `stretch` is the way from the anchor to the node, and `area` twice that of the cell's target.
template <class R>
PLANISH_INLINE Term<R> anchor_spring(const Vec2<R>& stretch, const Sym2<R>& shape, const R& area) {
  const Sym2<R> spring = (R(2 * anchor_stiffness) / area) * shape;
  return {R(0.5) * length2(spring, stretch), spring * stretch, spring};
}

template <class P>
class ObjectiveOf<Objective::cell_target, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using Mask = MaskOf<R>;

  PLANISH_INLINE ObjectiveOf(const P& gathered, const Pass& asked) : ObjectiveBase<P>(gathered, asked) {
    const Scene& scene = gathered.scene();
    LaneVectors<R> anchors;
    for (int l = 0; l < P::lanes; ++l) {
      const auto c = gathered.centre(l);
      anchors.set(l, c.frame.inward(scene.target.anchors[scene.mesh.input_node(c.node)] - c.place.at));
    }
    anchor_ = anchors.whole();
  }

  template <bool Slopes>
  PLANISH_INLINE void add_cell(int k, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    const Wanted wanted = wanted_cell(k);
    const Vec2<R>& at = trial.at;
    if (any(s.triangle)) {
      score.add_triangle(s.triangle, triangle_shape(s, at, wanted.shape, NoSoftening{}));
      const R u = triangle_shape(s, at, Euclid{}, NoSoftening{}).value;
      score.watch(s.triangle, u);
      score.shape_sum = pick(s.triangle, score.shape_sum + u, score.shape_sum);
    }
    if (any(s.quad)) {
      Term<R> u[4];
      quad_shape(s, at, wanted.shape, NoSoftening{}, u);
      score.add_quad(s.quad, u);
      quad_shape(s, at, Euclid{}, NoSoftening{}, u);
      score.watch(s.quad, worst_of(u, 3));
      score.shape_sum = pick(s.quad, score.shape_sum + worst_of(u, 4), score.shape_sum);
    }
    const Mask live = either(s.triangle, s.quad);
    const R area = cross(pick_vec<R>(s.quad, s.opposite.at, s.next.at) - at, s.previous.at - s.next.at);
    const Mask strays = either(R(area_limit) * wanted.area < area, R(area_limit) * area < wanted.area);
    score.watch(both(live, strays), R(infinity));
    score.add(live, anchor_spring(at - anchor_, wanted.shape, wanted.area));
  }

  [[nodiscard]] PLANISH_INLINE Mask allows(const PatchScore<R>& start, const PatchScore<R>& trial) const {
    return either(R(1 / ordinary_quality) < start.affected, trial.shape_sum < start.shape_sum);
  }

 private:
  /// A cell's target in the node's frame, with its area doubled.
  struct Wanted {
    Sym2<R> shape;
    R area;
  };

  [[nodiscard]] PLANISH_INLINE Wanted wanted_cell(int k) const {
    const Scene& scene = this->patch.scene();
    LaneTensors<R> shapes;
    LaneValues<R> areas;
    for (int l = 0; l < P::lanes; ++l) {
      const auto c = this->patch.centre(l);
      const Index corner = scene.mesh.fans.corners[c.begin + (k < c.size ? k : 0)];
      const CellTarget& target = scene.target.cells[corner == none ? 0 : scene.mesh.cells.cell_of(corner)];
      shapes.set(l, target.shape);
      areas.set(l, 2 * target.area * c.frame.xx * c.frame.xx);
    }
    return {shapes.whole(), areas.whole()};
  }

  Vec2<R> anchor_;
};

}  // namespace planish::detail
