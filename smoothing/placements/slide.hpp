// Keeps sliding nodes on the boundaries and interfaces as the schedule finds them.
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

/// The distance by which all sliding edges could shift, and change the area by `sliding_area_change`.
template <class Exec>
double sliding_tolerance(Exec& exec, const Topology<Exec>& topology, const Point* points) {
  const CellTable cells = topology.cells();
  const Role* roles = topology.roles.data();
  const BoundaryNeighbours* along = topology.boundary_neighbours.data();
  const double area =
      ordered_sum(exec, "area", cells.count, [=] PLANISH_HD(Index cell) { return cells.outline(cell, points).area(); });
  const double outline = ordered_sum(exec, "outline", topology.free_nodes(), [=] PLANISH_HD(Index node) {
    if (roles[node] != Role::sliding) return 0.0;
    const Point p = points[node];
    return (length(points[along[node].node[0]] - p) + length(points[along[node].node[1]] - p)) / 2;
  });
  return outline > 0 ? sliding_area_change * area / outline : 0;
}

struct Slide : Placement {
  static constexpr bool only_slides = true;

  double* arcs = nullptr;  ///< how far each node has slid; positive towards its second boundary neighbour
  double* saved_arcs = nullptr;
  Index count = 0;  ///< of each
  const double* longest_arcs = nullptr;
  const Point* input = nullptr;
  const Role* roles = nullptr;
  const BoundaryNeighbours* along = nullptr;
  double tolerance = 0;  ///< how far sliding may take the outline from the input's
  bool keeps_edges = false;

  template <class Exec>
  static Slide prepare(Workspace<Exec>& workspace) {
    const Topology<Exec>& topology = workspace.input.topology();
    if (!topology.slides()) return {};
    return {{},
            workspace.arena.keep(workspace.exec.template zeros<double>(topology.free_nodes())),
            workspace.arena.keep(workspace.exec.template zeros<double>(topology.free_nodes())),
            topology.free_nodes(),
            move_radii(workspace),
            workspace.origins,
            topology.roles.data(),
            topology.boundary_neighbours.data(),
            sliding_tolerance(workspace.exec, topology, workspace.origins),
            workspace.traits.keeps_model()};
  }
  [[nodiscard]] PLANISH_INLINE bool active() const { return arcs != nullptr; }

  PLANISH_INLINE void describe(Index node, Track& here) const {
    if (roles[node] == Role::sliding) here = {walk(node, arcs[node]).track.heading, arcs[node]};
  }
  PLANISH_INLINE void constrain(Index node, const Track& from, const Point& offset, Place& to) const {
    if (roles[node] != Role::sliding) return;
    const double arc = from.arc + dot(offset, from.heading);
    to = walk(node, keeps_edges ? lesser(greater(arc, -room_towards(node, 0)), room_towards(node, 1)) : arc);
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
  [[nodiscard]] PLANISH_INLINE double room_towards(Index node, int end) const {
    const Index other = along[node].node[end];
    const double retreat = roles[other] != Role::sliding  ? 0
                           : along[other].node[0] == node ? arcs[other]
                                                          : -arcs[other];
    return (1 - least_sliding_edge) * length(input[other] - input[node]) + retreat;
  }

  /// Walks the input polyline from the node's own vertex, as far as `arc` or the next fixed node.
  ///
  /// Each bend passed takes the node off the line of the edge that it left behind, and the outline then cuts that
  /// corner. The walk ends where the distance from that line reaches the tolerance.
  [[nodiscard]] PLANISH_INLINE Place walk(Index node, double arc) const {
    const double sign = arc < 0 ? -1 : 1;
    Index here = node;
    Index ahead = along[node].node[arc < 0 ? 0 : 1];
    const Point behind = input[node] - input[along[node].node[arc < 0 ? 1 : 0]];
    const double shortest = lesser(length(behind), length(input[ahead] - input[node]));
    double allowance = lesser(tolerance, sliding_edge_share * shortest);
    const double wanted = longest_arcs != nullptr ? lesser(sign * arc, longest_arcs[node]) : sign * arc;
    Point heading = (1 / length(behind)) * behind;
    double bend = 0;
    for (double gone = 0;;) {
      const Point edge = input[ahead] - input[here];
      const double size = length(edge);
      bend += length((1 / size) * edge - heading);
      heading = (1 / size) * edge;
      const double left = (wanted - gone) * bend > allowance ? allowance / bend : wanted - gone;
      if (!(left > size) || roles[ahead] != Role::sliding) {
        const double last = lesser(left, size);
        return {input[here] + (last / size) * edge, {sign * heading, sign * (gone + last)}};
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
