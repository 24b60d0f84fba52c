// The edges of a curved surface that act as boundaries: sharp ones, and junctions of three cells or more.
#pragma once

#include "mesh/series.hpp"
#include "mesh/sides.hpp"

namespace planish::detail {

/// Makes the topology's twins, which are `none` across those edges. A cell with no area has no normal, so all its edges
/// are sharp.
///
/// A topology that flips have made has roles already. There, `settled` keeps the edges to what the roles allow.
template <class Exec>
void find_features(Exec& exec, const Topology<Exec>& topology, const Positions& positions, double feature_angle,
                   bool settled) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  const auto stored_normals = exec.template allocate<Vector3>(cells.count);
  Vector3* normals = stored_normals.data();
  exec.for_each("cell normals", cells.count, [=] PLANISH_HD(Index cell) {
    normals[cell] = (cells.is_reversed(cell) ? -1.0 : 1.0) * unit(cells.normal(cell, positions));
  });
  Index* twins = (topology.twins = exec.template allocate<Index>(cells.corner_range())).data();
  const Role* roles = settled ? topology.roles.data() : nullptr;
  const BoundaryNeighbours* along = topology.boundary_neighbours.data();
  // Regular prisms have edges of a round number of degrees, and rounding must not choose among them.
  const double least_cosine = cosine_of_degrees(feature_angle) - 1e-6;
  exec.for_each("features", cells.count, [=] PLANISH_HD(Index cell) {
    cells.for_each_side(cell, [&](Index side) {
      const Twins found = twins_of(cells, fans, side);
      twins[side] = none;
      if (found.count != 1) return;
      const Vector3 other = (found.parallel ? -1.0 : 1.0) * normals[cells.cell_of(found.last)];
      bool smooth =
          dot(normals[cell], other) >= least_cosine && dot(normals[cell], normals[cell]) * dot(other, other) > 0;
      if (roles != nullptr) {
        const Index from = cells.node_at(side), to = cells.stored_wedge(side).next;
        const auto slides = [&](Index a, Index b) {
          return roles[a] == Role::sliding && (along[a].node[0] == b || along[a].node[1] == b);
        };
        smooth =
            roles[from] == Role::free || roles[to] == Role::free || (smooth && !slides(from, to) && !slides(to, from));
      }
      if (smooth) twins[side] = found.last;
    });
  });
}

/// The cells round a junction have no order, so its nodes cannot slide.
template <class Exec>
void fix_junctions(Exec& exec, const Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  Role* roles = topology.roles.data();
  exec.for_each("junctions", topology.node_count, [=] PLANISH_HD(Index node) {
    if (roles[node] != Role::sliding) return;
    fans.for_each_corner(node, [&](Index corner) {
      if (twins_of(cells, fans, corner).count > 1 || twins_of(cells, fans, cells.side_before(corner)).count > 1)
        roles[node] = Role::fixed;
    });
  });
}

template <class Exec>
std::int64_t count_sides(Exec& exec, const CellTable& cells, const Fans& fans, const Index* twins, bool sharp) {
  return count_where(exec, "count features", static_cast<Index>(cells.corner_range()), [=] PLANISH_HD(Index side) {
    if (!cells.has_corner(side)) return false;
    return sharp ? twins[side] == none && twins_of(cells, fans, side).count > 0 : twins[side] != none;
  });
}

/// The share of the edges between cells that are features.
template <class Exec>
double feature_share(Exec& exec, const Topology<Exec>& topology) {
  const auto sides = [&](bool sharp) {
    return static_cast<double>(count_sides(exec, topology.cells(), topology.fans(), topology.twins.data(), sharp));
  };
  const double sharp = sides(true);
  return sharp > 0 ? sharp / (sharp + sides(false)) : 0;
}

}  // namespace planish::detail
