// How much a field changes, as a piecewise-linear surface, at each input node. That is nothing at a node that has not
// moved, which is still a corner of the surface, with its own value.
#pragma once

#include "smoothing/resample.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// Where the input's free nodes are in the working mesh. Node numbers are that mesh's.
struct Origins {
  Sampler nodes;   ///< the reverse
  InputView mesh;  ///< the working mesh, as if it were an input
  const Index* ids;
  const InputTriangle* triangles;

  [[nodiscard]] PLANISH_INLINE Barycentric coordinates(Index node, const InputTriangle& triangle) const {
    const Index origin = nodes.input_node(node);
    return mesh.heights != nullptr ? mesh.in_triangle(triangle, nodes.input.positions()[origin])
                                   : mesh.in_triangle(triangle, nodes.input.points[origin]);
  }

  /// The greatest over the components. Missing data has not changed.
  [[nodiscard]] PLANISH_INLINE double drift(Index node, Rows<const double> before, Rows<const double> after,
                                            int components, NoData missing) const {
    if (!nodes.has_moved(node)) return 0;
    const Barycentric in = coordinates(node, triangles[node]);
    double most = 0;
    for (int k = 0; k < components; ++k) {
      const auto now = [&](int corner) { return after[ids[in.triangle.node[corner]]][k]; };
      const double was = before[ids[node]][k];
      if (missing(was) || missing(now(0)) || missing(now(1)) || missing(now(2))) continue;
      most = greater(most, magnitude(in.blend(now(0), now(1), now(2)) - was));
    }
    return most;
  }
};

/// The memory behind Origins.
template <class Exec>
struct LocatedOrigins {
  Buffer<Exec, InputTriangle> triangles;
  Origins view;
};

template <class Exec>
LocatedOrigins<Exec> locate_origins(Workspace<Exec>& workspace, const Sampler& nodes) {
  Exec& exec = workspace.exec;
  const Topology<Exec>& topology = *workspace.mesh.topology;
  const InputView mesh{topology.cells(), topology.fans(),
                       nodes.points,     workspace.twins(topology, nodes.positions()),
                       nodes.heights,    nodes.input.spherical};
  auto triangles = exec.template allocate<InputTriangle>(nodes.free_nodes);
  InputTriangle* found = triangles.data();
  exec.for_each("locate origins", nodes.free_nodes, [=] PLANISH_HD(Index node) {
    if (!nodes.has_moved(node)) return;
    const InputTriangle own = mesh.whole(mesh.triangle_at(node));
    const Vector3 origin = nodes.input.positions()[nodes.input_node(node)];
    found[node] = mesh.heights != nullptr ? mesh.walk(own, {0, 0}, mesh.seen_from(origin, own)).triangle
                                          : mesh.search(own.id, {origin.x, origin.y}).triangle;
  });
  return {std::move(triangles), {nodes, mesh, topology.ids.data(), found}};
}

}  // namespace planish::detail
