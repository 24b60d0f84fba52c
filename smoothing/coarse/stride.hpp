// A stride moves all nodes at once, by the smooth shifts that coarse levels find.
#pragma once

#include <utility>

#include "smoothing/coarse/multigrid.hpp"
#include "smoothing/placements/table.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// The node of the mesh that stands for each cluster of a level, from those of the finer level, or from null.
template <class Exec>
Buffer<Exec, Index> centres_of(Exec& exec, const Clustering<Exec>& level, const Index* finer) {
  auto centres = exec.template allocate<Index>(level.count());
  Index* centre = centres.data();
  const Slot* begin = level.begin.data();
  const Index* members = level.members.data();
  exec.for_each("centres", centres.size(), [=] PLANISH_HD(Index cluster) {
    centre[cluster] = finer != nullptr ? finer[members[begin[cluster]]] : members[begin[cluster]];
  });
  return centres;
}

/// Searches the input for a node from its own triangle or from that of `guide`, whichever is nearer.
PLANISH_INLINE void locate_with_guide(const WorkingView& mesh, const InputView& input, Index node, Index guide) {
  const Point p = mesh.points[node];
  const InputTriangle own = mesh.containing_triangles[node];
  if (input.in_triangle(own, p).within(InputView::inner_slack)) return;
  const InputTriangle theirs = mesh.containing_triangles[guide];
  const Point from_own = p - input.points[own.node[0]];
  const Point from_theirs = p - input.points[theirs.node[0]];
  const Barycentric in = input.search(dot(from_theirs, from_theirs) < dot(from_own, from_own) ? theirs.id : own.id, p);
  if (in.within(InputView::edge_slack)) mesh.containing_triangles[node] = in.triangle;
}

/// Walking to its new place in the input would cost each node in proportion to its way. So from the coarsest level
/// down, each starts from the triangle of its cluster's centre, if that is nearer than its own.
template <class Exec>
void locate_by_clusters(Workspace<Exec>& workspace, const std::vector<Clustering<Exec>>& levels, std::size_t depth = 0,
                        const Index* nodes = nullptr) {
  if (depth == levels.size()) return;
  const auto centres = centres_of(workspace.exec, levels[depth], nodes);
  locate_by_clusters(workspace, levels, depth + 1, centres.data());
  const auto own_clusters = static_cast<Index>(centres.size());
  const Index* centre_of = centres.data();
  const Index* cluster_of = levels[depth].cluster_of.data();
  const WorkingView mesh = workspace.mesh.view();
  const InputView input = workspace.input.view();
  workspace.exec.for_each("locate coarsest centres", depth + 1 == levels.size() ? centres.size() : 0,
                          [=] PLANISH_HD(Index i) { locate_with_guide(mesh, input, centre_of[i], centre_of[i]); });
  workspace.exec.for_each("locate by clusters", levels[depth].finer_nodes, [=] PLANISH_HD(Index i) {
    const Index node = nodes != nullptr ? nodes[i] : i;
    const Index centre = cluster_of[i] != none && cluster_of[i] < own_clusters ? centre_of[cluster_of[i]] : none;
    if (centre != node) locate_with_guide(mesh, input, node, centre != none ? centre : node);
  });
}

template <class Exec>
class Stride {
 public:
  /// Takes the springs of all nodes.
  Stride(Workspace<Exec>& workspace, Buffer<Exec, Spring> springs, std::uint32_t salt) : workspace_(workspace) {
    solve(std::move(springs), salt);
    start_ = copy_of(workspace.exec, workspace.mesh.points);
    start_triangles_ = workspace.exec.template allocate<Index>(workspace.mesh.containing_triangles.size());
  }

  /// Puts the nodes this share of the way from where they were.
  void take(double share, const Placements& placements) {
    const WorkingView mesh = workspace_.mesh.view();
    const Topology<Exec>& topology = *workspace_.mesh.topology;
    const Point* start = start_.data();
    const Shift* shifts = shifts_.data();
    workspace_.exec.for_each("stride", topology.free_nodes(), [=] PLANISH_HD(Index node) {
      const Point offset = share * Point{shifts[node].x, shifts[node].y};
      const bool stays = share == 0 || same(offset, Point{0, 0});
      mesh.points[node] =
          stays ? start[node] : placements.land<true>(mesh.input_node(node), {}, offset, start[node] + offset).at;
    });
    topology.halo.share(workspace_.exec, mesh.points);
  }

  /// Starts afresh, since a share that was turned down may have left nodes beyond a hole.
  void locate() {
    if (start_triangles_.size() == 0) return;
    InputTriangle* triangles = workspace_.mesh.containing_triangles.data();
    Index* start = start_triangles_.data();
    const InputView input = workspace_.input.view();
    const bool again = std::exchange(located_, true);
    workspace_.exec.for_each("start triangles", start_triangles_.size(), [=] PLANISH_HD(Index node) {
      if (again) triangles[node] = input.whole(start[node]);
      start[node] = triangles[node].id;
    });
    locate_by_clusters(workspace_, clusterings_);
  }

 private:
  /// The springs of all levels end here, which keeps the peak of memory low.
  void solve(Buffer<Exec, Spring> springs, std::uint32_t salt) {
    const Topology<Exec>& topology = *workspace_.mesh.topology;
    const bool piece = topology.is_piece();
    const MeshNetwork network{topology.free_nodes(), topology.fans(), springs.data(),
                              (piece ? topology.global_ids : topology.ids).data()};
    Multigrid<Exec> multigrid(workspace_.exec, network, {piece ? topology.node_count : network.count, topology.halo},
                              salt);
    shifts_ = multigrid.solve();
    clusterings_ = std::move(multigrid).take_clusterings();
  }

  Workspace<Exec>& workspace_;
  std::vector<Clustering<Exec>> clusterings_;
  Buffer<Exec, Shift> shifts_;
  Buffer<Exec, Point> start_;
  Buffer<Exec, Index> start_triangles_;
  bool located_ = false;
};

}  // namespace planish::detail
