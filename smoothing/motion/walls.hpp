// The walls that a mesh follows, and how they have moved.
#pragma once

#include "mesh/eigenvalues.hpp"
#include "mesh/reductions.hpp"
#include "smoothing/motion/wall_piece.hpp"
#include "smoothing/working_view.hpp"

namespace planish::detail {

/// By how much the walls have grown, direction by direction. The room in front of a piston shrinks as the walls beside
/// it do; rigid bodies add nothing.
struct WallStrain {
  Tensor extent;  ///< the sum over the edges of the length times the outer product of the tangent
  Tensor growth;  ///< the same, times the share by which the edge has grown

  [[nodiscard]] PLANISH_INLINE double growth_along(const Point& direction) const {
    return length2(growth, direction) / length2(extent, direction);
  }
  [[nodiscard]] double least_growth() const { return Eigenvalues(growth, extent).low(); }
};

/// The walls of a mesh are the sides that join two nodes that are not free, in cells that have a free node, and the
/// nodes that are not free and on no such side. A corner names either.
struct Walls {
  WorkingView mesh;
  const Point* rest;

  [[nodiscard]] PLANISH_INLINE bool has_free_node(Index cell) const {
    bool found = false;
    for (int k = 0; k < mesh.cells.size(cell); ++k) found = found || mesh.roles[mesh.cells[cell][k]] == Role::free;
    return found;
  }
  [[nodiscard]] PLANISH_INLINE bool is_edge(Index corner) const {
    return mesh.roles[mesh.cells.wedge(corner).next] != Role::free;
  }
  [[nodiscard]] PLANISH_INLINE bool has(Index corner) const {
    const Index cell = mesh.cells.cell_of(corner);
    if (!mesh.cells.has_corner(corner)) return false;
    const Index node = mesh.cells.node_at(corner);
    if (mesh.roles[node] == Role::free || !has_free_node(cell)) return false;
    if (is_edge(corner)) return true;
    bool lone = corner == mesh.fans.corners[mesh.fans.begin[node]];
    if (lone) {
      mesh.fans.for_each_corner(node, [&](Index other) {
        lone = lone && !is_edge(other) && mesh.roles[mesh.cells.wedge(other).previous] == Role::free;
      });
    }
    return lone;
  }

  [[nodiscard]] PLANISH_INLINE Point edge(Index corner, const Point* points) const {
    return points[mesh.cells.wedge(corner).next] - points[mesh.cells.node_at(corner)];
  }
  [[nodiscard]] PLANISH_INLINE WallPiece piece(Index corner, const WallStrain& strain) const {
    const Index from = mesh.cells.node_at(corner);
    const Index to = mesh.cells.wedge(corner).next;
    return is_edge(corner) ? WallPiece::of_edge(rest[from], rest[to], mesh.points[from], mesh.points[to],
                                                strain.growth_along(turned(rest[to] - rest[from])))
                           : WallPiece::of_point(rest[from], mesh.points[from], length(rest[to] - rest[from]));
  }
};

struct TensorSum {
  FixedSum xx, xy, yy;

  PLANISH_INLINE void add(const Tensor& term) { xx.add(term.xx), xy.add(term.xy), yy.add(term.yy); }
  PLANISH_INLINE void merge(const TensorSum& other) { xx.merge(other.xx), xy.merge(other.xy), yy.merge(other.yy); }
  [[nodiscard]] Tensor value() const { return {xx.value(), xy.value(), yy.value()}; }
};

struct StrainSums {
  TensorSum extent, growth;

  PLANISH_INLINE void merge(const StrainSums& other) { extent.merge(other.extent), growth.merge(other.growth); }
};

/// Edges count as no longer than `longest`, and as growing by no more than 2, which keeps the sums in range.
template <class Exec>
WallStrain strain_of(Exec& exec, const Walls& walls, const Buffer<Exec, Index>& corners, double longest) {
  const Index* corner = corners.data();
  const auto sums =
      exec.reduce("wall strain", corners.size(), StrainSums{}, [=] PLANISH_HD(Index i, StrainSums & found) {
        if (!walls.is_edge(corner[i])) return;
        const Point was = walls.edge(corner[i], walls.rest);
        const Tensor extent = (lesser(length(was) / longest, 1.0) / dot(was, was)) * outer(was);
        found.extent.add(extent);
        found.growth.add(lesser(length(walls.edge(corner[i], walls.mesh.points)) / length(was) - 1, 2.0) * extent);
      });
  constexpr double least = 1e-6;  // for a direction that no wall has
  return {sums.extent.value() + Tensor{least, 0, least}, sums.growth.value()};
}

}  // namespace planish::detail
