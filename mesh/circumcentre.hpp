// The centre that solvers on orthogonal grids give a cell, as D-Flow FM defines it (Kernkamp and others, 2011).
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

/// Of a convex cell that is wound either way. In each member, corner(k) gives its k-th corner, for k up to `sides`,
/// where the first comes again; best from an origin close by.
template <class T>
struct Circumcentre {
  Vec2<T> mean;    ///< of the corners
  Vec2<T> offset;  ///< from there to the point that is nearest to the sides' perpendicular bisectors

  /// Only the sides for which shared(k) holds count, but a triangle's all do.
  template <class Corner, class Shared>
  PLANISH_INLINE Circumcentre(int sides, const Corner& corner, const Shared& shared)
      : mean(corner(0)), offset{T(0.0), T(0.0)} {
    for (int k = 1; k < sides; ++k) mean = mean + corner(k);
    mean = T(1.0 / sides) * mean;
    Sym2<T> normal{T(0.0), T(0.0), T(0.0)};
    Vec2<T> pull = offset;
    int count = 0;
    for (int k = 0; k < sides; ++k) {
      if (sides > 3 && !shared(k)) continue;
      const Vec2<T> edge = corner(k + 1) - corner(k);
      const Vec2<T> weighted = inverse(dot(edge, edge)) * edge;
      normal = normal + Sym2<T>{weighted.x * edge.x, weighted.x * edge.y, weighted.y * edge.y};
      pull = mad(dot(edge, mad(T(0.5), edge, corner(k) - mean)), weighted, pull);
      ++count;
    }
    const T spread = determinant(normal);
    if (sides == 3 || (count > 1 && value_of(spread) > least_spread)) {
      offset = inverse(spread) * (adjugate(normal) * pull);
    } else if (count > 1) {
      offset = T(1.0 / count) * pull;
    }
  }

  /// How deep it lies behind side k: 1 as the mean does, 0 on the side, and less beyond it.
  template <class Corner>
  [[nodiscard]] PLANISH_INLINE T depth(const Corner& corner, int k) const {
    const Vec2<T> edge = corner(k + 1) - corner(k);
    return T(1.0) + cross(edge, offset) * inverse(cross(edge, mean - corner(k)));
  }

  /// The centre, drawn back towards the mean until it is in the cell. A flat cell gets the mean.
  template <class Corner>
  [[nodiscard]] PLANISH_INLINE Vec2<T> within(int sides, const Corner& corner) const {
    T least(0.0);
    for (int k = 0; k < sides; ++k) least = lesser(least, depth(corner, k));
    const Vec2<T> way = inverse(T(1.0) - least) * offset;
    return finite(value_of(dot(way, way))) ? mean + way : mean;
  }

 private:
  /// Two sides within 6 degrees of parallel, as across a channel that is one cell wide, do not tell where along them
  /// the centre is.
  static constexpr double least_spread = 0.01;
};

}  // namespace planish::detail
