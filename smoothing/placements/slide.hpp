// Keeps sliding nodes on the boundaries, interfaces and features as the schedule finds them.
#pragma once

#include "mesh/reductions.hpp"
#include "smoothing/placements/max_move.hpp"

namespace planish::detail {

/// Sliding changes the mesh's area by about this share at most, which is below a solver's own error.
inline constexpr double sliding_area_change = 1e-3;
/// Nor does it cut a corner deeper than this share of the node's shorter edge, so small features keep their form.
inline constexpr double sliding_edge_share = 0.02;
/// Where the model is kept, an edge keeps this share of its length. A flat cell at the boundary would close it
/// otherwise, and take the solver's time step with it.
inline constexpr double least_sliding_edge = 1.0 / 3;

/// On a curved surface, it takes at most this share of the distance that the two surfaces may be apart.
inline constexpr double sliding_deviation_share = 0.125;

/// The distance by which all sliding edges could shift, and change the area by `sliding_area_change`.
template <class Exec>
double sliding_tolerance(Exec& exec, const Topology<Exec>& topology, const Positions& points) {
  const CellTable cells = topology.cells();
  const Role* roles = topology.roles.data();
  const BoundaryNeighbours* along = topology.boundary_neighbours.data();
  const double area =
      ordered_sum(exec, "area", cells.count, [=] PLANISH_HD(Index cell) { return cells.area(cell, points); });
  const double outline = ordered_sum(exec, "outline", topology.free_nodes(), [=] PLANISH_HD(Index node) {
    if (roles[node] != Role::sliding) return 0.0;
    return (points.distance(node, along[node].node[0]) + points.distance(node, along[node].node[1])) / 2;
  });
  return outline > 0 ? sliding_area_change * area / outline : 0;
}

struct Slide : Placement {
  static constexpr bool only_slides = true;

  double* arcs = nullptr;  ///< how far each node has slid; positive towards its second boundary neighbour
  double* saved_arcs = nullptr;
  Index count = 0;  ///< of each
  const double* longest_arcs = nullptr;
  Positions input{};
  const Role* roles = nullptr;
  const BoundaryNeighbours* along = nullptr;
  double tolerance = 0;  ///< how far sliding may take the outline from the input's
  bool keeps_edges = false;
  const float* sizes = nullptr;  ///< on a curved surface: see SurfaceData
  double size_share = 0;

  template <class Exec>
  static Slide prepare(Workspace<Exec>& workspace) {
    const Topology<Exec>& topology = workspace.input.topology();
    if (!topology.slides()) return {};
    const Positions origins{workspace.origins, workspace.input.positions().heights};
    return {{},
            workspace.arena.keep(workspace.exec.template zeros<double>(topology.free_nodes())),
            workspace.arena.keep(workspace.exec.template zeros<double>(topology.free_nodes())),
            topology.free_nodes(),
            move_radii(workspace),
            origins,
            topology.roles.data(),
            topology.boundary_neighbours.data(),
            sliding_tolerance(workspace.exec, topology, origins),
            workspace.traits.keeps_model(),
            workspace.surface.sizes,
            sliding_deviation_share * workspace.surface.allowed};
  }
  [[nodiscard]] PLANISH_INLINE bool active() const { return arcs != nullptr; }

  template <class V>
  PLANISH_INLINE void describe(Index node, TrackIn<V>& here) const {
    if (roles[node] == Role::sliding) here = {walk<V>(node, arcs[node]).track.heading, arcs[node]};
  }
  template <class V>
  PLANISH_INLINE void constrain(Index node, const TrackIn<V>& from, const V& offset, PlaceIn<V>& to) const {
    if (roles[node] != Role::sliding) return;
    const double arc = from.arc + dot(offset, from.heading);
    to = walk<V>(node, keeps_edges ? lesser(greater(arc, -room_towards<V>(node, 0)), room_towards<V>(node, 1)) : arc);
  }
  PLANISH_INLINE void commit(Index node, double arc) const { arcs[node] = arc; }
  template <class Exec>
  void checkpoint(Exec& exec) const {
    exec.copy(arcs, count, saved_arcs);
  }
  template <class Exec>
  void roll_back(Exec& exec) const {
    exec.copy(saved_arcs, count, arcs);
  }

  /// How far from its input place the node may be towards one of its neighbours, which is of another colour and so
  /// still.
  template <class V>
  [[nodiscard]] PLANISH_INLINE double room_towards(Index node, int end) const {
    const Index other = along[node].node[end];
    const double retreat = roles[other] != Role::sliding  ? 0
                           : along[other].node[0] == node ? arcs[other]
                                                          : -arcs[other];
    return (1 - least_sliding_edge) * length(input.as<V>(other) - input.as<V>(node)) + retreat;
  }

  /// Walks the input polyline from the node's own vertex, as far as `arc` or the next fixed node.
  ///
  /// Each bend passed takes the node off the line of the edge that it left behind, and the outline then cuts that
  /// corner. The walk ends where the distance from that line reaches the tolerance.
  template <class V>
  [[nodiscard]] PLANISH_INLINE PlaceIn<V> walk(Index node, double arc) const {
    const auto at = [&](Index vertex) PLANISH_INLINE_LAMBDA { return input.as<V>(vertex); };
    const double sign = arc < 0 ? -1 : 1;
    Index here = node;
    Index ahead = along[node].node[arc < 0 ? 0 : 1];
    const V behind = at(node) - at(along[node].node[arc < 0 ? 1 : 0]);
    const double shortest = lesser(length(behind), length(at(ahead) - at(node)));
    double allowance = lesser(tolerance, sliding_edge_share * shortest);
    if constexpr (std::is_same_v<V, Vector3>) allowance = lesser(allowance, size_share * sizes[node]);
    const double wanted = longest_arcs != nullptr ? lesser(sign * arc, longest_arcs[node]) : sign * arc;
    V heading = (1 / length(behind)) * behind;
    double bend = 0;
    for (double gone = 0;;) {
      const V edge = at(ahead) - at(here);
      const double size = length(edge);
      bend += length((1 / size) * edge - heading);
      heading = (1 / size) * edge;
      const double left = (wanted - gone) * bend > allowance ? allowance / bend : wanted - gone;
      if (!(left > size) || roles[ahead] != Role::sliding) {
        const double last = lesser(left, size);
        return {at(here) + (last / size) * edge, {sign * heading, sign * (gone + last)}, {here, ahead}};
      }
      gone += size;
      allowance -= size * bend;
      const BoundaryNeighbours ends = along[ahead];
      const Index further = ends.node[0] == here ? ends.node[1] : ends.node[0];
      here = ahead;
      ahead = further;
    }
  }
};

}  // namespace planish::detail
