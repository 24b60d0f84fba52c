// Objective::metric: 1 / q in a metric that is given on the input mesh, and looked up there for each trial position.
#pragma once

#include "smoothing/move/metric_terms.hpp"
#include "smoothing/move/objectives/objective.hpp"
#include "smoothing/move/scene.hpp"

namespace planish::detail {

template <class P>
class ObjectiveOf<Objective::metric, P> : public ObjectiveBase<P> {
 public:
  using R = typename P::Number;
  using Wide = typename P::Wide;
  using Mask = MaskOf<R>;
  using ObjectiveBase<P>::ObjectiveBase;

  template <bool Slopes>
  [[nodiscard]] PLANISH_INLINE Trial<R> at_rest() const {
    Trial<R> here = ObjectiveBase<P>::template at_rest<Slopes>();
    if constexpr (Slopes) {
      const Triangles in(this->patch);
      const Scene& scene = this->patch.scene();
      const auto& frame = this->patch.frame();
      const Vec2<Wide> origin = in.corner(scene.input.points, 0);
      const Sym2<Wide> base = in.corner(scene.target.metric, 0);
      const TensorGradient<Wide> gradient(frame.inward(in.corner(scene.input.points, 1) - origin),
                                          frame.inward(in.corner(scene.input.points, 2) - origin),
                                          frame.inward(in.corner(scene.target.metric, 1) - base),
                                          frame.inward(in.corner(scene.target.metric, 2) - base));
      here.tensor_x = narrow<R>(gradient.x);
      here.tensor_y = narrow<R>(gradient.y);
    }
    return here;
  }

 private:
  /// The input triangle of each lane.
  struct Triangles {
    Index id[P::lanes];
    Index node[3][P::lanes];

    explicit PLANISH_INLINE Triangles(const P& patch) {
      for (int l = 0; l < P::lanes; ++l) set(l, patch.scene().mesh.containing_triangles[patch.nodes()[l]]);
    }
    PLANISH_INLINE void set(int l, const InputTriangle& triangle) {
      id[l] = triangle.id, node[0][l] = triangle.node[0], node[1][l] = triangle.node[1], node[2][l] = triangle.node[2];
    }
    [[nodiscard]] PLANISH_INLINE InputTriangle get(int l) const {
      return {id[l], {node[0][l], node[1][l], node[2][l]}};
    }
    template <class T>
    [[nodiscard]] PLANISH_INLINE auto corner(const T* values, int k) const {
      return Lanes<R>::gather(values, node[k]);
    }
  };

 public:
  /// Most steps stay within one input triangle, which all lanes find out at once. The others walk, one by one.
  class Sample {
   public:
    explicit PLANISH_INLINE Sample(const P& gathered) : patch_(gathered), in_(gathered) {}

    PLANISH_INLINE void take(const Vec2<Wide>& at, const Mask& open, Trial<R>& trial) {
      const Scene& scene = patch_.scene();
      Weights<Wide> weights = weigh(at);
      if (const Mask left = both(open, !within(weights, Wide(InputView::inner_slack))); any(left)) {
        const LaneVectors<Wide> points(at);
        Lanes<R>::each(left, [&](int l) {
          const Index origin = scene.mesh.input_node(patch_.nodes()[l]);
          in_.set(l, P::simple ? scene.input.step_from(origin, in_.get(l), points.get(l))
                               : scene.input.walk(in_.id[l], points.get(l)).triangle);
        });
        weights = weigh(at);
      }
      const Tensor* metric = scene.target.metric;
      tensor_ = weights.blend(in_.corner(metric, 0), in_.corner(metric, 1), in_.corner(metric, 2));
      trial.tensor = narrow<R>(patch_.frame().inward(tensor_));
      const Wide slack = by_lane<Wide>([&](int l) PLANISH_INLINE_LAMBDA {
        return !P::simple && scene.mesh.slides(patch_.nodes()[l]) ? InputView::edge_slack : 2 * InputView::inner_slack;
      });
      trial.at.x = pick(within(weights, slack), trial.at.x, R(infinity));
    }

    PLANISH_INLINE void commit(const Mask& taken) const {
      const WorkingView& mesh = patch_.scene().mesh;
      const LaneTensors<Wide> tensors(tensor_);
      Lanes<R>::each(taken, [&](int l) {
        mesh.metric[patch_.nodes()[l]] = tensors.get(l);
        mesh.containing_triangles[patch_.nodes()[l]] = in_.get(l);
      });
    }

   private:
    [[nodiscard]] PLANISH_INLINE Weights<Wide> weigh(const Vec2<Wide>& at) const {
      const Point* points = patch_.scene().input.points;
      return {in_.corner(points, 0) - at, in_.corner(points, 1) - at, in_.corner(points, 2) - at};
    }
    static PLANISH_INLINE Mask within(const Weights<Wide>& weights, const Wide& slack) {
      return R(0.0) < Lanes<R>::narrow(pick(Wide(0.0) < weights.depth(slack), Wide(1.0), Wide(0.0)));
    }

    const P& patch_;
    Triangles in_;
    Sym2<Wide> tensor_;
  };

  template <bool Slopes>
  PLANISH_INLINE void add_triangle(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    const Term<R> u = triangle_metric<Slopes>(s, trial);
    score.add_triangle(s.live, u);
    score.watch(s.live, u.value);
  }
  template <bool Slopes>
  PLANISH_INLINE void add_quad(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    Term<R> u[4];
    quad_metric<Slopes>(s, trial, u);
    score.add_quad(s.live, u);
    score.watch(s.live, worst_of(u, 4));  // the node's tensor counts in the opposite corner too
  }

  [[nodiscard]] PLANISH_INLINE R safe_limit(const PatchScore<R>& start) const {
    R margin = R(this->limits().margin);
    if constexpr (sizeof(typename P::Scalar) == sizeof(float)) {
      // Tensors unlike the node's own cost digits in single precision.
      R unlikeness = R(1.0);
      const auto compare = [&](const Neighbour<R>& other)
                               PLANISH_INLINE_LAMBDA { unlikeness = greater(unlikeness, trace(other.tensor)); };
      this->patch.for_each_neighbour(compare);
      this->patch.for_each_opposite(compare);
      margin = margin * unlikeness;
    }
    return this->limit_with(start, margin);
  }
};

}  // namespace planish::detail
