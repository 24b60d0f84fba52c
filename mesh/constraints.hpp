// Fixes the nodes that pins, lines, corners and coincidence hold in place.
#pragma once

#include <string>

#include "mesh/caller.hpp"
#include "mesh/reductions.hpp"
#include "mesh/series.hpp"
#include "mesh/topology.hpp"
#include "planish/error.hpp"

namespace planish::detail {

template <class Exec>
void fix_pinned(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology) {
  const auto loan = exec.borrow(mesh.pinned, mesh.node_count, 1);
  const std::uint8_t* pinned = loan.rows.data;
  const Index* by_id = topology.by_id.data();
  Role* roles = topology.roles.data();
  exec.for_each("pins", topology.node_count, [=] PLANISH_HD(Index node) {
    if (pinned[node] != 0) roles[by_id[node]] = Role::fixed;
  });
}

inline MeshError stray_line_error(std::size_t line) {
  return MeshError("line " + std::to_string(line) + " has a node index out of range");
}

/// A line fixes its nodes, unless it is one of a node's two boundary edges and the other has the same tags.
template <class Exec>
void fix_lines(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology) {
  const BorrowedIntegers<Exec> borrowed_lines(exec, mesh.lines);
  const BorrowedIntegers<Exec> borrowed_tags(exec, mesh.line_tags);
  const IntegerView lines = borrowed_lines.view();
  const IntegerView tags = borrowed_tags.view();
  const Index nodes = topology.node_count;
  const Index astray = first_where(exec, "check lines", mesh.lines.size(),
                                   [=] PLANISH_HD(Index end) { return lines[end] < 0 || lines[end] >= nodes; });
  if (astray != none) throw stray_line_error(astray / 2);

  // Tags on one edge add to a node's balance and tags on the other subtract.
  const auto balances = exec.template zeros<std::uint32_t>(topology.boundary_neighbours.size());
  std::uint32_t* balance = balances.data();
  const Index* by_id = topology.by_id.data();
  const BoundaryNeighbours* along = topology.boundary_neighbours.data();
  Role* roles = topology.roles.data();
  exec.for_each("lines", mesh.lines.size(), [=] PLANISH_HD(Index end) {
    const Index node = by_id[lines[end]];
    const Index other = by_id[lines[end ^ 1]];
    if (along == nullptr || (along[node].node[0] != other && along[node].node[1] != other)) {
      return atomic_store(reinterpret_cast<std::uint8_t*>(roles + node), Role::fixed);
    }
    const std::uint32_t tag = digest(tags.data != nullptr ? tags[end / 2] : 0);
    atomic_add(balance + node, along[node].node[0] == other ? tag : 0U - tag);
  });
  exec.for_each("changes of tag", balances.size(), [=] PLANISH_HD(Index node) {
    if (balance[node] != 0) roles[node] = Role::fixed;
  });
}

/// Flags the nodes that lie on the caller's lines, which must have been checked.
template <class Exec>
Buffer<Exec, std::uint8_t> nodes_on_lines(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology) {
  const BorrowedIntegers<Exec> borrowed(exec, mesh.lines);
  const IntegerView lines = borrowed.view();
  const Index* by_id = topology.by_id.data();
  auto flags = exec.template zeros<std::uint8_t>(topology.node_count);
  std::uint8_t* on_line = flags.data();
  exec.for_each("nodes on lines", mesh.lines.size(),
                [=] PLANISH_HD(Index end) { atomic_store(on_line + by_id[lines[end]], 1); });
  return flags;
}

/// The same, and the pinned ones too.
template <class Exec>
Buffer<Exec, std::uint8_t> held_by_caller(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology) {
  auto flags = nodes_on_lines(exec, mesh, topology);
  if (mesh.pinned == nullptr) return flags;
  const auto loan = exec.borrow(mesh.pinned, mesh.node_count, 1);
  const std::uint8_t* pinned = loan.rows.data;
  const Index* by_id = topology.by_id.data();
  std::uint8_t* held = flags.data();
  exec.for_each("held nodes", topology.node_count, [=] PLANISH_HD(Index id) { held[by_id[id]] |= pinned[id]; });
  return flags;
}

template <class Exec>
void fix_corners(Exec& exec, const Topology<Exec>& topology, const Positions& points, double corner_angle) {
  const double least_cosine = cosine_of_degrees(corner_angle);
  const BoundaryNeighbours* along = topology.boundary_neighbours.data();
  Role* roles = topology.roles.data();
  exec.for_each("corners", topology.node_count, [=] PLANISH_HD(Index node) {
    if (roles[node] != Role::sliding) return;
    const Vector3 in = points.way(along[node].node[0], node);
    const Vector3 out = points.way(node, along[node].node[1]);
    // The slack lets a straight line pass as straight, whatever its rounding.
    if (!(dot(in, out) > (least_cosine - 1e-12) * length(in) * length(out))) roles[node] = Role::fixed;
  });
}

/// Fixes the sliding nodes at which the way bends by more than six digits of their coordinates can explain.
template <class Exec>
void fix_bends(Exec& exec, const Topology<Exec>& topology, const Point* points) {
  constexpr double least_sine = 2e-3;
  constexpr double least_offset = 1e-5;
  const BoundaryNeighbours* along = topology.boundary_neighbours.data();
  Role* roles = topology.roles.data();
  exec.for_each("bends", topology.node_count, [=] PLANISH_HD(Index node) {
    if (roles[node] != Role::sliding) return;
    const Point in = points[node] - points[along[node].node[0]];
    const Point out = points[along[node].node[1]] - points[node];
    const double bend = magnitude(cross(in, out));
    if (bend > least_sine * length(in) * length(out) && bend > least_offset * length(points[node]) * length(in + out))
      roles[node] = Role::fixed;
  });
}

/// Nodes at the same place belong together: the two sides of a slit, or of a seam between zones.
template <class Exec>
void fix_coincident(Exec& exec, const Topology<Exec>& topology, const Positions& points) {
  Role* roles = topology.roles.data();
  auto listed = exec.filter("edge nodes", topology.node_count,
                            [=] PLANISH_HD(Index node) { return roles[node] != Role::free ? node : none; });
  const auto count = static_cast<Index>(listed.size());
  auto keys = exec.template allocate<std::uint32_t>(count);
  std::uint32_t* key = keys.data();
  const Index* node = listed.data();
  exec.for_each("place keys", count, [=] PLANISH_HD(Index i) {
    const Vector3 p = points[node[i]] + Vector3{0, 0, 0};  // turns -0 into 0
    key[i] = digest(bits_of(p.x) + digest(bits_of(p.y) + digest(bits_of(p.z))));
  });
  exec.sort(keys, listed, 32);
  key = keys.data();
  node = listed.data();
  exec.for_each("coincident nodes", count, [=] PLANISH_HD(Index i) {
    for (int step = -1; step <= 1; step += 2) {
      for (Index j = i + step; j >= 0 && j < count && key[j] == key[i]; j += step) {
        if (!same(points[node[i]], points[node[j]])) continue;
        roles[node[i]] = Role::fixed;
        return;
      }
    }
  });
}

}  // namespace planish::detail
