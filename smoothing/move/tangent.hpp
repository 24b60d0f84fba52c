// The planes that touch a curved surface at each lane's node, for Objective::shadow, and the landing that goes with
// them.
#pragma once

#include "smoothing/move/sector.hpp"
#include "smoothing/surface/drop.hpp"

namespace planish::detail {

template <class R>
class TangentPlanes {
 public:
  using Wide = WideOf<R>;

  /// What scalar code needs of one.
  struct Lane {
    Vector3 start;
    InputTriangle triangle;
    Axes axes;
    double safe_width;
  };

  PLANISH_INLINE TangentPlanes(const Scene& scene, const Index* nodes) : positions_(scene.mesh.positions()) {
    for (int l = 0; l < Lanes<R>::count; ++l) {
      const InputTriangle triangle = scene.mesh.containing_triangles[nodes[l]];
      const Flatness here = scene.surface.flatness[triangle.node[0]];
      const Flatness home = scene.surface.flatness[scene.mesh.input_node(nodes[l])];
      const bool near_home = home.safe_width > 0 && dot(here.normal(), home.normal()) > near_home_cosine;
      lanes_[l] = {positions_[nodes[l]], triangle, Axes::round(here.normal()), near_home ? here.safe_width : 0.0};
    }
    start_ = by_lanes([&](int l) PLANISH_INLINE_LAMBDA { return lanes_[l].start; });
    first_ = by_lanes([&](int l) PLANISH_INLINE_LAMBDA { return lanes_[l].axes.first; });
    second_ = by_lanes([&](int l) PLANISH_INLINE_LAMBDA { return lanes_[l].axes.second; });
  }

  [[nodiscard]] PLANISH_INLINE const Lane& lane(int l) const { return lanes_[l]; }

  /// Of a node for each lane, from the lane's own.
  [[nodiscard]] PLANISH_INLINE Vec2<Wide> shadows(const Index* others) const {
    const Vec2<Wide> way = Lanes<R>::gather(positions_.points, others) - start_.level;
    const Wide rise =
        by_lane<Wide>([&](int l) PLANISH_INLINE_LAMBDA { return positions_.heights[others[l]]; }) - start_.height;
    return {dot(way, first_.level) + rise * first_.height, dot(way, second_.level) + rise * second_.height};
  }

 private:
  /// Within 15 degrees of the normal where a node began, none of its cells can have turned over.
  static constexpr double near_home_cosine = 0.966;

  struct Vectors {
    Vec2<Wide> level;
    Wide height;
  };

  template <class Vector>
  static PLANISH_INLINE Vectors by_lanes(Vector vector) {
    return {vector_by_lane<Wide>([&](int l) PLANISH_INLINE_LAMBDA {
              return Point{vector(l).x, vector(l).y};
            }),
            by_lane<Wide>([&](int l) PLANISH_INLINE_LAMBDA { return vector(l).z; })};
  }

  Positions positions_;
  Lane lanes_[Lanes<R>::count];
  Vectors start_, first_, second_;
};

/// What a patch in a plane has in their place.
struct NoTangentPlanes {
  PLANISH_INLINE NoTangentPlanes(const Scene& /*scene*/, const Index* /*nodes*/) {}
};

/// As Landing.
template <class P>
class TangentLanding {
 public:
  using R = typename P::Number;
  using Wide = typename P::Wide;

  explicit PLANISH_INLINE TangentLanding(const P& patch) : patch_(patch) {}

  PLANISH_INLINE void place(const Vec2<Wide>& offset, const MaskOf<R>& open, Trial<R>& trial) {
    LaneVectors<Wide> ways(offset);
    Lanes<R>::each(open, [&](int l) {
      const auto& plane = patch_.planes().lane(l);
      const Drop drop =
          drop_onto_surface(patch_.scene(), patch_.nodes()[l], plane.start, plane.triangle, plane.axes, ways.get(l));
      at_[l] = drop.at;
      triangles_[l] = drop.in.triangle;
      ways.set(l, drop.landed ? plane.axes.flat(drop.at - plane.start) : Point{infinity, 0});
    });
    trial.at = narrow<R>(patch_.frame().inward(ways.whole()));
  }

  [[nodiscard]] PLANISH_INLINE MaskOf<R> commit(const MaskOf<R>& taken, bool sparse) const {
    const WorkingView& mesh = patch_.scene().mesh;
    Lanes<R>::each(taken, [&](int l) {
      const Index node = patch_.nodes()[l];
      mesh.points[node] = {at_[l].x, at_[l].y};
      mesh.heights[node] = at_[l].z;
      mesh.containing_triangles[node] = triangles_[l];
      if (sparse) mesh.moved[node] = 1;
      give_up_slack(patch_.scene(), node);
    });
    return taken;
  }

 private:
  const P& patch_;
  Vector3 at_[P::lanes] = {};
  InputTriangle triangles_[P::lanes] = {};
};

}  // namespace planish::detail
