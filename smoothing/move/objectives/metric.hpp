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
  using ObjectiveBase<P>::ObjectiveBase;

  template <bool Slopes>
  [[nodiscard]] PLANISH_INLINE Trial<R> at_rest() const {
    Trial<R> here = ObjectiveBase<P>::template at_rest<Slopes>();
    if constexpr (Slopes) {
      const Scene& scene = this->patch.scene();
      const Tensor* metric = scene.target.metric;
      LaneTensors<R> along_x;
      LaneTensors<R> along_y;
      for (int l = 0; l < P::lanes; ++l) {
        const auto c = this->patch.centre(l);
        const Barycentric in = locate(scene, c.node, scene.mesh.containing_triangles[c.node], c.place.at);
        const TensorGradient gradient(c.frame.inward(in.corner[1] - in.corner[0]),
                                      c.frame.inward(in.corner[2] - in.corner[0]),
                                      c.frame.inward(metric[in.node[1]] - metric[in.node[0]]),
                                      c.frame.inward(metric[in.node[2]] - metric[in.node[0]]), !(in.total() > 0));
        along_x.set(l, gradient.x);
        along_y.set(l, gradient.y);
      }
      here.tensor_x = along_x.whole();
      here.tensor_y = along_y.whole();
    }
    return here;
  }

  class Sample {
   public:
    static constexpr bool costs_nothing = false;

    explicit PLANISH_INLINE Sample(const P& gathered) : patch_(gathered) {
      if constexpr (P::lanes > 1) local_ = {};
      for (int l = 0; l < P::lanes; ++l) triangle_[l] = patch_.scene().mesh.containing_triangles[patch_.centre(l).node];
    }
    PLANISH_INLINE bool take(int l, const Point& at) {
      const Scene& scene = patch_.scene();
      const auto c = patch_.centre(l);
      const Barycentric in = locate(scene, c.node, triangle_[l], at);  // from the last attempt's, which is near
      triangle_[l] = in.triangle;
      tensor_[l] = in.sample(scene.target.metric);
      local_.set(l, c.frame.inward(tensor_[l]));
      return in.within(!P::simple && scene.mesh.slides(c.node) ? InputView::edge_slack : 2 * InputView::inner_slack);
    }
    PLANISH_INLINE void complete(Trial<R>& trial) const { trial.tensor = local_.whole(); }
    PLANISH_INLINE void commit(int l) const {
      const Index node = patch_.centre(l).node;
      patch_.scene().mesh.metric[node] = tensor_[l];
      patch_.scene().mesh.containing_triangles[node] = triangle_[l];
    }

   private:
    const P& patch_;
    Tensor tensor_[P::lanes];
    Index triangle_[P::lanes];
    LaneTensors<R> local_;
  };

  template <bool Slopes>
  PLANISH_INLINE void add_cell(int /*k*/, const Sector<R>& s, const Trial<R>& trial, PatchScore<R>& score) const {
    if (P::simple || any(s.triangle)) {
      const Term<R> u = triangle_metric<Slopes>(s, trial);
      score.add_triangle(s.triangle, u);
      score.watch(s.triangle, u.value);
    }
    if constexpr (!P::simple) {
      if (!any(s.quad)) return;
      Term<R> u[4];
      quad_metric<Slopes>(s, trial, u);
      score.add_quad(s.quad, u);
      score.watch(s.quad, worst_of(u, 4));  // the node's tensor counts in the opposite corner too
    }
  }

  [[nodiscard]] PLANISH_INLINE R safe_limit(const PatchScore<R>& start) const {
    R margin = R(this->pass.margin);
    if constexpr (sizeof(typename P::Scalar) == sizeof(float)) {
      // Tensors unlike the node's own cost digits in single precision.
      R unlikeness = R(1.0);
      this->patch.for_each_cell([&](int /*k*/, const Sector<R>& s)
                                    PLANISH_INLINE_LAMBDA { unlikeness = greater(unlikeness, trace(s.next.tensor)); });
      margin = margin * unlikeness;
    }
    return this->limit_with(start, margin);
  }

 private:
  static PLANISH_INLINE Barycentric locate(const Scene& scene, Index node, Index triangle, const Point& p) {
    return P::simple ? scene.input.walk_from_fan(scene.mesh.input_node(node), triangle, p)
                     : scene.input.walk(triangle, p);
  }
};

}  // namespace planish::detail
