// Places the sliding nodes of a mesh that follows its walls.
//
// A run of sliding nodes between two fixed ones is a guide if it is straight both at rest and in the input. Its nodes
// are spread between its ends, wherever the input has them. Any other run is a wall, and stays as the input has it.
#pragma once

#include "mesh/winding.hpp"
#include "smoothing/motion/carrier.hpp"
#include "smoothing/motion/wall_piece.hpp"

namespace planish::detail {

/// A boundary that turns by more degrees than this at a node is not straight there, even with six digits a coordinate.
inline constexpr double guide_corner_angle = 0.1;
/// Nor is a run whose nodes are further from its chord than this share of its length.
inline constexpr double guide_straightness = 1e-5;
/// In the input, they may be this many times as far from it as at rest, or as rounding takes them.
inline constexpr double guide_slack = 4;

struct SlidingRun {
  Index last_id;  ///< of its ends: one more than the greater id, and the count of nodes less the lesser; or both 0
  Index first_id;
  unsigned long long rest_offset;  ///< the bits of the greatest distance from the chord
  unsigned long long input_offset;
};

struct SlidingRuns {
  WorkingView mesh;
  const Point* rest;
  const Index* by_id;
  Index nodes;
  Forest forest;
  SlidingRun* runs;  ///< at the forest's roots
  double rounding;   ///< of a coordinate near 1

  [[nodiscard]] PLANISH_INLINE SlidingRun& of(Index node) const { return runs[forest.root_of(node)]; }
  [[nodiscard]] PLANISH_INLINE bool has_ends(const SlidingRun& run) const {
    return run.last_id > 0 && run.last_id - 1 != nodes - run.first_id;
  }
  [[nodiscard]] PLANISH_INLINE Index first(const SlidingRun& run) const { return by_id[nodes - run.first_id]; }
  [[nodiscard]] PLANISH_INLINE Index last(const SlidingRun& run) const { return by_id[run.last_id - 1]; }
  [[nodiscard]] PLANISH_INLINE Point chord(const SlidingRun& run, const Point* points) const {
    return points[last(run)] - points[first(run)];
  }
  [[nodiscard]] PLANISH_INLINE double offset(const SlidingRun& run, const Point* points, Index node) const {
    const double size = length(chord(run, points));
    return size > 0 ? magnitude(cross(chord(run, points), points[node] - points[first(run)])) / size : infinity;
  }

  [[nodiscard]] PLANISH_INLINE bool is_guide(const SlidingRun& run) const {
    if (!has_ends(run)) return false;
    const double at_rest = double_from(run.rest_offset);
    const double farthest = greater(1.0, greater(length(mesh.points[first(run)]), length(mesh.points[last(run)])));
    return at_rest <= guide_straightness * length(chord(run, rest)) &&
           double_from(run.input_offset) <= guide_slack * (at_rest + rounding * farthest);
  }

  /// A guide that is stretched or squeezed keeps its spacing near its ends, as the mesh beside it will: it takes the
  /// WallWeight of a wall across each end.
  [[nodiscard]] PLANISH_INLINE Point shift(const SlidingRun& run, Index node, double depth) const {
    const Point was = chord(run, rest);
    const Point now = chord(run, mesh.points);
    const double way = dot(rest[node] - rest[first(run)], was) / dot(was, was);
    constexpr double deepest = 0.25;  // of the guide, under which its middle keeps half of its even share
    const double near = squeezed_depth(lesser(depth / length(was), deepest), length(now) / length(was) - 1);
    const double of_last = way * way * (1 - way + near);
    const double lag = of_last / (of_last + (1 - way) * (1 - way) * (way + near)) - way;
    const double growth = 1 - length(was) / length(now);
    return (mesh.points[first(run)] - rest[first(run)]) + (way * (now - was) + (lag * growth) * now);
  }
};

/// Moves the nodes of guides, and holds the other sliding nodes.
template <class Exec>
void place_sliding_nodes(Workspace<Exec>& workspace, double depth) {
  Exec& exec = workspace.exec;
  const Topology<Exec>& topology = *workspace.mesh.topology;
  if (!topology.slides()) return;
  const WorkingView mesh = workspace.mesh.view();
  const auto parents = exec.template allocate<Index>(topology.free_nodes());
  const auto records = exec.template zeros<SlidingRun>(topology.free_nodes());
  const SlidingRuns runs{mesh,
                         workspace.target.rest,
                         topology.by_id.data(),
                         topology.node_count,
                         {parents.data()},
                         records.data(),
                         workspace.caller.single_precision ? 0x1p-23 : 0x1p-48};
  const auto listed = exec.filter("sliding nodes", parents.size(), [=] PLANISH_HD(Index node) {
    runs.forest.parent[node] = node;
    return mesh.slides(node) ? node : none;
  });
  const Index* sliding = listed.data();
  const Index* ids = topology.ids.data();
  exec.for_each("join runs", listed.size(), [=] PLANISH_HD(Index i) {
    for (const Index other : mesh.boundary_neighbours[sliding[i]].node) {
      if (mesh.slides(other)) runs.forest.join(sliding[i], other);
    }
  });
  exec.for_each("ends of runs", listed.size(), [=] PLANISH_HD(Index i) {
    for (const Index other : mesh.boundary_neighbours[sliding[i]].node) {
      if (mesh.slides(other)) continue;
      atomic_max(&runs.of(sliding[i]).last_id, ids[other] + 1);
      atomic_max(&runs.of(sliding[i]).first_id, runs.nodes - ids[other]);
    }
  });
  exec.for_each("bends of runs", listed.size(), [=] PLANISH_HD(Index i) {
    SlidingRun& run = runs.of(sliding[i]);
    if (!runs.has_ends(run)) return;
    atomic_max<unsigned long long>(&run.rest_offset, bits_of(runs.offset(run, runs.rest, sliding[i])));
    atomic_max<unsigned long long>(&run.input_offset, bits_of(runs.offset(run, mesh.points, sliding[i])));
  });
  workspace.mesh.held = exec.template zeros<std::uint8_t>(topology.node_count);
  std::uint8_t* held = workspace.mesh.held.data();
  const Carrier carrier(workspace);
  exec.for_each("place on guides", listed.size(), [=] PLANISH_HD(Index i) {
    const Index node = sliding[i];
    const SlidingRun& run = runs.of(node);
    if (runs.is_guide(run)) return carrier.carry(node, runs.shift(run, node, depth));
    held[node] = held_by_target;
  });
}

}  // namespace planish::detail
