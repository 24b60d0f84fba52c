// Blends the motions of all pieces of wall at a point, taking far ones in clusters (Barnes and Hut, 1986).
#pragma once

#include <bit>

#include "mesh/caller_points.hpp"
#include "mesh/ordering.hpp"
#include "smoothing/motion/walls.hpp"

namespace planish::detail {

/// Between these distances, in its own radii, a cluster takes over from its halves. A sudden change would tear thin
/// cells. From nearer, the error in its weight shows as ripples in the strain.
inline constexpr double near_cluster = 2;
inline constexpr double far_cluster = 4;

/// Piece k has the halves 2k and 2k + 1. The root is 1.
struct WallTree {
  WallPiece* pieces;
  Point* half_edges;  ///< of the leaves
  std::uint32_t first_leaf;
  double depth;  ///< see WallWeight

  [[nodiscard]] PLANISH_INLINE Point shift_at(const Point& p) const {
    constexpr int most_levels = 33;
    double shares[most_levels];  // what the clusters above have left to each level
    shares[0] = 1;
    Point sum{0, 0};
    double total = 0;
    int level = 0;
    for (std::uint32_t k = 1; k != 0;) {
      const WallPiece& piece = pieces[k];
      const Point offset = p - piece.centre;
      const bool leaf = k >= first_leaf;
      const double own = leaf || piece.size == 0 ? 1 : own_share(dot(offset, offset), piece.radius);
      if (own > 0 && piece.size > 0) {
        const double size = shares[level] * own * piece.size;
        const WallWeight weight =
            leaf ? WallWeight::from_nearby(size, offset + half_edge(k), offset - half_edge(k), depth)
                 : WallWeight::from_afar(size, dot(offset, offset), depth);
        sum = sum + piece.pull(offset, weight);
        total += weight.far + weight.near;
      }
      if (own < 1) {
        shares[level + 1] = shares[level] * (1 - own);
        k *= 2, ++level;
        continue;
      }
      const int finished = lowest_bit(~k);
      k >>= finished, level -= finished;
      k += k != 0 ? 1 : 0;
    }
    return (1 / total) * sum;
  }

 private:
  [[nodiscard]] PLANISH_INLINE const Point& half_edge(std::uint32_t k) const { return half_edges[k - first_leaf]; }

  /// Rises smoothly from 0 to 1.
  static PLANISH_INLINE double own_share(double distance2, double radius) {
    const double near2 = near_cluster * near_cluster * radius * radius;
    const double far2 = far_cluster * far_cluster * radius * radius;
    if (distance2 <= near2) return 0;
    if (distance2 >= far2) return 1;
    const double t = (distance2 - near2) / (far2 - near2);
    return t * t * (3 - 2 * t);
  }
};

/// Orders the corners along a Morton curve of 64 bits, since a wall's edges may be a billionth of its far field; and by
/// their numbers where that is not enough.
template <class Exec>
void sort_walls(Exec& exec, const Walls& walls, Buffer<Exec, Index>& corners) {
  auto keys = exec.template allocate<std::uint32_t>(corners.size());
  for (int word = -1; word < 2; ++word) {
    std::uint32_t* key = keys.data();
    const Index* corner = corners.data();
    exec.for_each("wall keys", corners.size(), [=] PLANISH_HD(Index i) {
      // Working coordinates are between -2 and 2.
      const Point p = 0x1p30 * (walls.rest[walls.mesh.cells.node_at(corner[i])] + Point{2, 2});
      const auto bits = [&](double x) {
        return spread_bits(static_cast<std::uint32_t>(lesser(x, 0x1p32 - 1)) >> 16 * word & 0xffffU);
      };
      key[i] = word < 0 ? corner[i] : bits(p.x) | bits(p.y) << 1U;
    });
    exec.sort(keys, corners, 32);
  }
}

/// From the walls at rest to where the working mesh has them. Its arrays go in the arena.
template <class Exec>
WallTree build_wall_tree(Exec& exec, Arena& arena, const Walls& walls, double depth) {
  auto corners = exec.filter("walls", walls.mesh.cells.corner_range(),
                             [=] PLANISH_HD(Index corner) { return walls.has(corner) ? corner : none; });
  sort_walls(exec, walls, corners);
  const WallStrain strain = strain_of(exec, walls, corners, depth);
  const auto count = static_cast<Index>(corners.size());
  const std::uint32_t leaves = std::bit_ceil(static_cast<std::uint32_t>(count));
  const WallTree tree{arena.keep(exec.template zeros<WallPiece>(std::size_t{2} * leaves)),
                      arena.keep(exec.template allocate<Point>(count)), leaves,
                      squeezed_depth(depth, strain.least_growth())};
  const Index* corner = corners.data();
  exec.for_each("wall pieces", count, [=] PLANISH_HD(Index i) {
    tree.pieces[leaves + i] = walls.piece(corner[i], strain);
    tree.half_edges[i] = (walls.is_edge(corner[i]) ? 0.5 : 0.0) * walls.edge(corner[i], walls.rest);
  });
  for (std::uint32_t first = leaves / 2; first > 0; first /= 2) {
    exec.for_each("wall clusters", first, [=] PLANISH_HD(Index i) {
      const std::size_t k = first + i;
      tree.pieces[k] = WallPiece::of_both(tree.pieces[2 * k], tree.pieces[2 * k + 1]);
    });
  }
  return tree;
}

}  // namespace planish::detail
