// Places the sliding nodes of a mesh that follows its walls.
//
// A run of sliding nodes between two fixed ones is a guide if it is straight at rest, and its own nodes lie on some
// line in the input. They are then spread between its ends, wherever that line is. Any other run is a wall that the
// input has bent, and stays as it has it.
#pragma once

#include "mesh/forest.hpp"
#include "smoothing/motion/carrier.hpp"
#include "smoothing/motion/wall_piece.hpp"

namespace planish::detail {

/// A run is bent if a node is farther from its line than this share of its length, and some roundings. Files with six
/// digits stay within it.
inline constexpr double guide_straightness = 1e-5;

struct SlidingRun {
  /// Of its ends: one more than the greater id, and the count of nodes less the lesser; or both 0.
  Index last_id, first_id;
  Index beside_first, beside_last;  ///< its own outermost nodes
  std::uint8_t bent;
};

struct SlidingRuns {
  WorkingView mesh;
  const Point* rest;
  const Index* by_id;
  Index nodes;
  Forest forest;
  SlidingRun* runs;  ///< at the forest's roots
  double rounding;   ///< a few times that of a coordinate near 1

  [[nodiscard]] PLANISH_INLINE SlidingRun& of(Index node) const { return runs[forest.root_of(node)]; }
  [[nodiscard]] PLANISH_INLINE bool has_ends(const SlidingRun& run) const {
    return run.last_id > 0 && run.last_id - 1 != nodes - run.first_id;
  }
  [[nodiscard]] PLANISH_INLINE Index first(const SlidingRun& run) const { return by_id[nodes - run.first_id]; }
  [[nodiscard]] PLANISH_INLINE Index last(const SlidingRun& run) const { return by_id[run.last_id - 1]; }
  [[nodiscard]] PLANISH_INLINE Point chord(const SlidingRun& run, const Point* points) const {
    return points[last(run)] - points[first(run)];
  }
  [[nodiscard]] PLANISH_INLINE bool is_off_line(const SlidingRun& run, const Point& p, const Point& from,
                                                const Point& to) const {
    const double slack = guide_straightness * length(chord(run, rest)) + rounding * greater(1.0, length(p));
    return magnitude(cross(to - from, p - from)) > slack * length(to - from);
  }
  [[nodiscard]] PLANISH_INLINE bool is_bent_at(const SlidingRun& run, Index node) const {
    return !has_ends(run) || same(chord(run, mesh.points), Point{0, 0}) ||
           is_off_line(run, rest[node], rest[first(run)], rest[last(run)]) ||
           is_off_line(run, mesh.points[node], mesh.points[run.beside_first], mesh.points[run.beside_last]);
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
                         workspace.caller.single_precision ? 0x1p-21 : 0x1p-46};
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
  exec.for_each("outermost nodes", listed.size(), [=] PLANISH_HD(Index i) {
    SlidingRun& run = runs.of(sliding[i]);
    for (const Index other : mesh.boundary_neighbours[sliding[i]].node) {
      if (mesh.slides(other) || !runs.has_ends(run)) continue;
      (other == runs.first(run) ? run.beside_first : run.beside_last) = sliding[i];
    }
  });
  exec.for_each("bends of runs", listed.size(), [=] PLANISH_HD(Index i) {
    SlidingRun& run = runs.of(sliding[i]);
    if (runs.is_bent_at(run, sliding[i])) atomic_store(&run.bent, 1);
  });
  workspace.mesh.held = exec.template zeros<std::uint8_t>(topology.node_count);
  std::uint8_t* held = workspace.mesh.held.data();
  const Carrier carrier(workspace);
  exec.for_each("place on guides", listed.size(), [=] PLANISH_HD(Index i) {
    const Index node = sliding[i];
    const SlidingRun& run = runs.of(node);
    if (run.bent == 0) return carrier.carry(node, runs.shift(run, node, depth));
    held[node] = held_by_target;
  });
}

}  // namespace planish::detail
