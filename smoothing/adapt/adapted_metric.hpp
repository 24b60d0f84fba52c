// From a field's curvature, the metric that makes the L2 error of its linear interpolation least, within limits.
#pragma once

#include <utility>

#include "mesh/series.hpp"
#include "smoothing/adapt/curvature.hpp"
#include "smoothing/adapt/layers.hpp"

namespace planish::detail {

namespace adapting {

/// This share of the mean curvature is added everywhere, so that flat parts keep some nodes.
inline constexpr double floor_share = 0.01;
/// The most that a cell is asked to be longer than high. With fixed connectivity, more only makes blunt angles.
inline constexpr double greatest_stretch = 10;
/// Wanted sizes grow by at most this share of the distance, which is a factor of 1.5 from one cell to the next.
inline constexpr double size_slope = 0.5;
/// That limit spreads over this many rings of the input's cells. Farther off, a front asks for no finer cells anyway.
inline constexpr int gradation_rings = 2;
/// One call asks for edges that are at most this many times shorter, or longer, than the present ones. Connectivity
/// holds the input's grading, and cells that are asked to defy it turn into slivers.
inline constexpr double greatest_refinement = 8;
inline constexpr double greatest_coarsening = 2;
/// Nodes that stay keep the edges between them. There the factors are this, and they grow by it with each ring.
inline constexpr double reach_per_ring = 1.5;
inline constexpr int rings_of_reach = 4;
/// Each round of fitting under those limits leaves about a third of the misfit.
inline constexpr int fitting_rounds = 3;

}  // namespace adapting

/// What one call may ask of each node.
struct Reach {
  const NodeExtent* extents;
  const std::uint8_t* held;
  const std::uint8_t* rings;  ///< a zone round the nodes that stay

  [[nodiscard]] PLANISH_INLINE Tensor nearest(Index node, const Tensor& wanted) const {
    using namespace adapting;
    const Tensor present = extents[node].metric();
    if (held[node] != 0 || extents[node].area == 0) return present;
    double finer = zone::has(rings[node]) ? 1 : greatest_refinement;
    for (int ring = 0; zone::has(rings[node]) && ring < rings[node]; ++ring) finer *= reach_per_ring;
    const double coarser = lesser(finer, greatest_coarsening);
    const Tensor reached = Eigenvalues(wanted, present).clamped(1 / (coarser * coarser), finer * finer);
    // A sliver must not become its own excuse.
    const double density = root(determinant(reached));
    return Eigenvalues(reached).clamped(density / greatest_stretch, density * greatest_stretch);
  }
};

template <class Exec>
Buffer<Exec, std::uint8_t> rings_round_still_nodes(Exec& exec, const WorkingMesh<Exec>& working) {
  const WorkingView mesh = working.view();
  const Index nodes = working.topology->node_count;
  auto rings = exec.template allocate<std::uint8_t>(nodes);
  std::uint8_t* marks = rings.data();
  exec.for_each("still nodes", nodes, [=] PLANISH_HD(Index node) {
    marks[node] = zone::mark(mesh.roles[node] == Role::fixed || mesh.held[node] != 0, true);
  });
  grow_zone(exec, working, marks, adapting::rings_of_reach);
  return rings;
}

/// Of the nodes that are not held.
struct Demand {
  FixedSum asked;
  Count nodes;

  PLANISH_INLINE void merge(const Demand& other) { asked.merge(other.asked), nodes.merge(other.nodes); }
};

/// Each step changes a tensor at each node.
template <class Exec>
class MetricBuilder {
 public:
  MetricBuilder(Workspace<Exec>& workspace, const NodeExtent* extents, Buffer<Exec, Tensor> curvatures)
      : exec_(workspace.exec),
        mesh_(workspace.mesh.view()),
        extents_(extents),
        tensors_(std::move(curvatures)),
        nodes_(static_cast<Index>(tensors_.size())),
        rings_(rings_round_still_nodes(exec_, workspace.mesh)) {}

  /// Adds the floor, limits the stretching, and weighs the tensors for the L2 norm (Chen, Sun and Xu, 2007).
  void weigh() {
    const NodeExtent* extent = extents_;
    Tensor* tensor = tensors_.data();
    const double area = ordered_sum(exec_, "area", nodes_, [=] PLANISH_HD(Index node) { return extent[node].area; });
    const double floor = ordered_sum(exec_, "mean curvature", nodes_, [=] PLANISH_HD(Index node) {
      return extent[node].area / area * (adapting::floor_share / 2) * trace(tensor[node]);
    });
    exec_.for_each("weigh curvature", nodes_, [=] PLANISH_HD(Index node) {
      const Eigenvalues own((1 / floor) * tensor[node] + Tensor{1, 0, 1});
      const Tensor limited = own.clamped(own.high() / (adapting::greatest_stretch * adapting::greatest_stretch));
      tensor[node] = (1 / root(cube_root(determinant(limited)))) * limited;
    });
  }

  /// Scales the tensors so that they ask for as many nodes as there are, once each is within reach.
  void fit() {
    const NodeExtent* extent = extents_;
    Tensor* tensor = tensors_.data();
    const Reach limits = reach();
    double factor = nodes_ / ordered_sum(exec_, "nodes asked for", nodes_, [=] PLANISH_HD(Index node) {
                      return extent[node].area > 0 ? extent[node].demand(tensor[node]) : 0;
                    });
    constexpr double most = adapting::greatest_refinement * adapting::greatest_refinement;
    for (int round = 0; round < adapting::fitting_rounds; ++round) {
      const auto sums = exec_.reduce("nodes in reach", nodes_, Demand{}, [=] PLANISH_HD(Index node, Demand & found) {
        if (limits.held[node] != 0) return;
        found.asked.add(extent[node].demand(limits.nearest(node, factor * tensor[node])) / most);
        ++found.nodes.value;
      });
      if (sums.nodes.value > 0) factor *= static_cast<double>(sums.nodes.value) / (most * sums.asked.value());
    }
    exec_.for_each("scale metric", nodes_, [=] PLANISH_HD(Index node) { tensor[node] = factor * tensor[node]; });
  }

  /// Each node takes the intersection of its tensor with those of its neighbours, grown over the way (Alauzet, 2010).
  void limit_gradation() {
    const WorkingView mesh = mesh_;
    const Tensor* from = tensors_.data();
    auto graded = exec_.template allocate<Tensor>(nodes_);
    Tensor* to = graded.data();
    exec_.for_each("limit gradation", nodes_, [=] PLANISH_HD(Index node) {
      Tensor own = from[node];
      const auto meet = [&](Index other) {
        const Point way = mesh.points[other] - mesh.points[node];
        const double growth = 1 + adapting::size_slope * root(length2(from[other], way));
        const Tensor excess = from[other] - (growth * growth) * own;
        if (trace(excess) <= 0 && determinant(excess) >= 0) return;
        own = Eigenvalues((1 / (growth * growth)) * from[other], own).clamped(1);
      };
      for_each_cell_at(mesh, node, [&](const Corner& corner) {
        meet(corner.next);
        if (mesh.roles[node] != Role::free) meet(corner.previous);
      });
      to[node] = own;
    });
    tensors_ = std::move(graded);
  }

  Buffer<Exec, Tensor> finish() && {
    const Reach limits = reach();
    Tensor* tensor = tensors_.data();
    exec_.for_each("limit change", nodes_,
                   [=] PLANISH_HD(Index node) { tensor[node] = limits.nearest(node, tensor[node]); });
    return std::move(tensors_);
  }

 private:
  [[nodiscard]] Reach reach() const { return {extents_, mesh_.held, rings_.data()}; }

  Exec& exec_;
  WorkingView mesh_;
  const NodeExtent* extents_;
  Buffer<Exec, Tensor> tensors_;
  Index nodes_;
  Buffer<Exec, std::uint8_t> rings_;
};

/// At the nodes of the working mesh, which must still be the input. Holds the nodes of layers.
template <class Exec>
Buffer<Exec, Tensor> adapted_metric(Workspace<Exec>& workspace) {
  Exec& exec = workspace.exec;
  const WorkingView mesh = workspace.mesh.view();
  const auto extents = exec.template allocate<NodeExtent>(workspace.mesh.points.size());
  NodeExtent* extent = extents.data();
  exec.for_each("extents", extents.size(), [=] PLANISH_HD(Index node) { extent[node] = extent_of(mesh, node); });
  Curvature<Exec> curvature = find_curvature(workspace, extent);
  hold_layers(workspace, extent);
  MetricBuilder<Exec> builder(workspace, extent, std::move(curvature.tensors));
  if (curvature.stands_out) {
    builder.weigh();
    builder.fit();
    for (int ring = 0; ring < adapting::gradation_rings; ++ring) builder.limit_gradation();
  } else {
    warn(workspace.report, Code::nothing_to_adapt,
         "the field to adapt to is constant or linear, or bends no more than its noise, so nothing is adapted");
    exec.fill_bytes(workspace.mesh.held.data(), extents.size(), held_by_target);
  }
  keep_held_cells(workspace);
  workspace.traits.has_fronts = true;
  return std::move(builder).finish();
}

}  // namespace planish::detail
