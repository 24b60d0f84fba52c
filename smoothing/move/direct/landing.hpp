// Where the direct move puts its node. A trial is written to the mesh, so that the measures that reports use can judge
// it, and is taken back if they refuse. No other node of the colour reads it meanwhile.
#pragma once

#include "smoothing/move/direct/patch.hpp"
#include "smoothing/surface/drop.hpp"
#include "smoothing/surface/facing.hpp"
#include "smoothing/surface/gap.hpp"

namespace planish::detail {

class DirectLanding {
 public:
  explicit PLANISH_INLINE DirectLanding(const DirectPatch& patch)
      : patch_(patch), scene_(patch.scene()), mesh_(patch.scene().mesh), kept_{patch.start()} {
    if (!patch.curved()) return;
    kept_.triangle = mesh_.containing_triangles[patch.node()];
    if (has_sizes()) kept_.tensor = mesh_.metric[patch.node()];
  }

  PLANISH_INLINE void place(const Point& offset, bool /*open*/, Trial<double>& trial) {
    tried_ = kept_;
    if (patch_.curved()) {
      const Drop drop = patch_.slides() ? slide(patch_.axes().in_space(offset))
                                        : drop_onto_surface(scene_, patch_.node(), patch_.start(), kept_.triangle,
                                                            patch_.axes(), offset);
      landed_ = drop.landed;
      if (landed_)
        tried_ = {drop.at, tried_.arc, drop.in.triangle, has_sizes() ? drop.in.sample(scene_.target.metric) : Tensor{}};
    } else {
      const Place place =
          scene_.placements.land<false>(origin(), patch_.track(0), offset, patch_.axes().flat(patch_.start()) + offset);
      const Point at = scene_.surface.globe.floats ? scene_.surface.globe.held(place.at) : place.at;
      tried_ = {{at.x, at.y, 0}, place.track.arc};
    }
    write(tried_);
    const Vector3 way = patch_.in_frame(tried_.at - patch_.start());
    trial.at = {way.x, way.y};
  }

  /// See Landing::commit.
  PLANISH_INLINE bool commit(bool taken, bool sparse) {
    if (!taken || !landed_ || !keeps_floor() || (patch_.curved() && !scene_.input.spherical && !keeps_surface())) {
      write(kept_);
      return false;
    }
    kept_ = tried_;
    if (sparse) mesh_.moved[patch_.node()] = 1;
    scene_.placements.moved(origin(), kept_.arc);
    return true;
  }

 private:
  struct State {
    Vector3 at;
    double arc = 0;
    InputTriangle triangle{};
    Tensor tensor{};
  };

  [[nodiscard]] PLANISH_INLINE Index origin() const { return mesh_.input_node(patch_.node()); }
  [[nodiscard]] PLANISH_INLINE bool has_sizes() const { return mesh_.metric != nullptr; }

  PLANISH_INLINE void write(const State& state) const {
    mesh_.points[patch_.node()] = {state.at.x, state.at.y};
    if (!patch_.curved()) return;
    mesh_.heights[patch_.node()] = state.at.z;
    mesh_.containing_triangles[patch_.node()] = state.triangle;
    if (has_sizes()) mesh_.metric[patch_.node()] = state.tensor;
  }

  PLANISH_INLINE Drop slide(const Vector3& offset) {
    const PlaceIn<Vector3> place =
        scene_.placements.land<false>(origin(), patch_.track_in_space(), offset, patch_.start() + offset);
    tried_.arc = place.track.arc;
    const Vector3 at = scene_.input.spherical ? scene_.surface.globe.held(place.at) : place.at;
    return {at, scene_.input.in_triangle(triangle_on(place.edge), at), true};
  }

  [[nodiscard]] PLANISH_INLINE InputTriangle triangle_on(const Index (&edge)[2]) const {
    const InputView& input = scene_.input;
    Index side = none;
    input.fans.for_each_corner(edge[0], [&](Index corner) {
      const Wedge wedge = input.cells.stored_wedge(corner);
      side = wedge.next == edge[1] ? corner : wedge.previous == edge[1] ? input.cells.side_before(corner) : side;
    });
    return input.whole(input.triangle_on(side));
  }

  /// Whether each cell measures `least` or more, or no less than it did.
  template <class Measure>
  [[nodiscard]] PLANISH_INLINE bool holds(double least, Measure measure) const {
    bool found = true;
    patch_.for_each_cell([&](Index cell) {
      const double now = found ? measure(cell) : least;
      if (now >= least) return;
      write(kept_);
      found = now >= measure(cell);
      write(tried_);
    });
    return found;
  }

  [[nodiscard]] PLANISH_INLINE bool keeps_floor() const {
    const Pass& pass = patch_.pass();
    return pass.untangles() || holds(pass.in_double.floor + pass.in_double.margin, mesh_.quality());
  }

  [[nodiscard]] PLANISH_INLINE bool keeps_surface() const {
    const Vector3 mean = patch_.slides() ? Vector3{0, 0, 0} : patch_.axes().normal;
    const auto cell_uprightness = [&](Index cell) {
      return uprightness(mesh_.cells.normal(cell, patch_.positions()), mesh_.facings[cell], mean);
    };
    if (!holds(0, cell_uprightness)) return false;

    double widest2 = 0;
    patch_.for_each_corner([&](Index corner, const Vector3& next, const Vector3& previous) {
      const Index opposite = mesh_.cells.node_ahead(corner, 2);
      const Vector3 diagonal = opposite != none ? patch_.positions().way(patch_.node(), opposite) : next;
      widest2 = greater(greater(widest2, dot(diagonal, diagonal)),
                        greater(dot(next, next), dot(previous - next, previous - next)));
    });
    const double safe = scene_.surface.flatness[tried_.triangle.node[0]].safe_width;
    if (widest2 > safe * safe) return keeps_near();
    give_up_slack(scene_, patch_.node());
    return true;
  }

  /// No point of a cell goes farther than its node does. So only the cells whose slack that uses up are measured.
  [[nodiscard]] PLANISH_INLINE bool keeps_near() const {
    const double used = length(tried_.at - kept_.at);
    bool near = true;
    patch_.for_each_cell([&](Index cell) {
      if (!near) return;
      double slack = mesh_.facings[cell].slack - used;
      if (slack < 0) {
        const Gap gap =
            gap_of_cell(scene_.input, scene_.surface, triangle_near(mesh_, cell), mesh_.cells, mesh_.positions(), cell);
        near = gap.is_within(scene_.surface);
        slack = greater(gap.slack, 0.0);
        for (int k = 0; k < mesh_.cells.size(cell); ++k)
          atomic_store(scene_.surface.has_slack + mesh_.input_node(mesh_.cells[cell][k]), 1);
      }
      if (near) mesh_.facings[cell].slack = static_cast<float>(slack);
    });
    if (near) return true;
    patch_.for_each_cell([&](Index cell) {  // going back is a move too
      float& slack = mesh_.facings[cell].slack;
      slack = static_cast<float>(greater(slack - used, 0.0));
    });
    return false;
  }

  const DirectPatch& patch_;
  const Scene& scene_;
  const WorkingView& mesh_;
  State kept_, tried_{};
  bool landed_ = true;
};

}  // namespace planish::detail
