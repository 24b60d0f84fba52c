// How much a field changes, as a piecewise-linear surface, at each input node. That is nothing at a node that has not
// moved, which is still a corner of the surface, with its own value. A flip changes the surface between the nodes, so
// the middles of the edges that are gone count too.
#pragma once

#include "smoothing/resample.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// A field in the caller's order, before and after.
struct Resampled {
  Rows<const double> before, after;
  int components;
  NoData missing;
};

/// Node numbers are the working mesh's.
struct Drift {
  Sampler nodes;
  InputView mesh;  ///< the working mesh, as if it were an input
  const Index* ids;
  const Index* by_id;
  bool flipped;

  [[nodiscard]] PLANISH_INLINE double at_node(Index node, const Resampled& field) const {
    return nodes.has_moved(node) ? between(node, node, field) : 0.0;
  }

  /// Calls visit(drift) for each node that the input joins to this one, and the working mesh does not.
  template <class Visit>
  PLANISH_INLINE void for_each_lost_edge(Index node, const Resampled& field, Visit visit) const {
    if (!flipped) return;
    nodes.input.fans.for_each_corner(nodes.input_node(node), [&](Index corner) {
      const Index other = by_id[nodes.input_ids[nodes.input.cells.wedge(corner).next]];
      if (corner_after(mesh.cells, mesh.fans, node, other) == none &&
          corner_after(mesh.cells, mesh.fans, other, node) == none)
        visit(between(node, other, field));
    });
  }

 private:
  /// Midway between where two nodes were. It is the greatest over the components, and missing data has not changed.
  [[nodiscard]] PLANISH_OUTLINED double between(Index a, Index b, const Resampled& field) const {
    const Positions input = nodes.input.positions();
    const Vector3 p = 0.5 * (input[nodes.input_node(a)] + input[nodes.input_node(b)]);
    const InputTriangle own = mesh.whole(mesh.triangle_at(a));
    const Barycentric in = input.curved() ? mesh.in_triangle(mesh.walk(own, {0, 0}, mesh.seen_from(p, own)).triangle, p)
                                          : mesh.search(own.id, {p.x, p.y});
    double most = 0;
    for (int k = 0; k < field.components; ++k) {
      const auto now = [&](int corner) { return field.after[ids[in.triangle.node[corner]]][k]; };
      const double from = field.before[ids[a]][k], to = field.before[ids[b]][k];
      if (field.missing(from) || field.missing(to) || field.missing(now(0)) || field.missing(now(1)) ||
          field.missing(now(2)))
        continue;
      most = greater(most, magnitude(in.blend(now(0), now(1), now(2)) - (from + to) / 2));
    }
    return most;
  }
};

template <class Exec>
Drift drift_of(Workspace<Exec>& workspace, const Sampler& nodes) {
  const Topology<Exec>& topology = *workspace.mesh.topology;
  return {nodes,
          {topology.cells(), topology.fans(), nodes.points, workspace.twins(topology, nodes.positions()), nodes.heights,
           nodes.input.spherical},
          topology.ids.data(),
          topology.by_id.data(),
          &topology != &workspace.input.topology()};
}

template <class Exec>
double greatest_drift(Workspace<Exec>& workspace, const Sampler& nodes, const Resampled& field) {
  const Drift drift = drift_of(workspace, nodes);
  return greatest_magnitude(workspace.exec, "drift", workspace.mesh.topology->node_count, [=] PLANISH_HD(Index node) {
    double most = node < nodes.free_nodes ? drift.at_node(node, field) : 0.0;
    drift.for_each_lost_edge(node, field, [&](double change) { most = greater(most, change); });
    return most;
  });
}

}  // namespace planish::detail
