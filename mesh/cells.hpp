// The table of cells, each with any number of nodes.
#pragma once

#include <bit>
#include <cstddef>

#include "mesh/quality.hpp"
#include "mesh/space.hpp"

namespace planish::detail {

/// A node's two edge neighbours in one cell, anticlockwise.
struct Wedge {
  Index next, previous;
};

/// Cells keep the caller's order, and their nodes the stored order; `reversed` records the winding.
///
/// A corner is a cell and a place in it, packed into one number. The same number names the side from that corner to
/// the next stored one.
struct CellTable {
  static constexpr std::uint8_t reversed = 1;
  static constexpr std::uint8_t movable = 2;   ///< has a free node
  static constexpr std::uint8_t triangle = 4;  ///< set with `movable`, for loops that need not read the nodes
  static constexpr std::uint8_t left_out = 8;  ///< valid as it is, though it has no quality; its nodes are fixed
  static constexpr std::uint8_t ghost = 16;    ///< another rank's
  static constexpr std::uint8_t rim = 32;      ///< a ghost in one of the outermost layers

  Index* nodes = nullptr;
  std::uint8_t* flags = nullptr;
  Index count = 0;
  int width = 3;       ///< the nodes of the largest cell; the rows of smaller ones are filled with `none`
  int place_bits = 2;  ///< the low bits of a corner, which hold its place

  [[nodiscard]] PLANISH_INLINE Index* operator[](Index cell) const {
    return nodes + static_cast<std::size_t>(cell) * width;
  }
  [[nodiscard]] PLANISH_INLINE bool is_triangle(Index cell) const { return width == 3 || (*this)[cell][3] == none; }
  [[nodiscard]] PLANISH_INLINE int size(Index cell) const {
    if (is_triangle(cell)) return 3;
    int found = 4;
    while (found < width && (*this)[cell][found] != none) ++found;
    return found;
  }
  [[nodiscard]] PLANISH_INLINE bool has(Index cell, Index node) const {
    bool found = false;
    for (int k = 0; k < width; ++k) found = found || (*this)[cell][k] == node;
    return found;
  }
  [[nodiscard]] PLANISH_INLINE bool is_reversed(Index cell) const { return (flags[cell] & reversed) != 0; }
  [[nodiscard]] PLANISH_INLINE bool is_movable(Index cell) const { return (flags[cell] & movable) != 0; }
  [[nodiscard]] PLANISH_INLINE bool is_left_out(Index cell) const { return (flags[cell] & left_out) != 0; }
  [[nodiscard]] PLANISH_INLINE bool is_ghost(Index cell) const { return (flags[cell] & ghost) != 0; }
  /// Whether it is in this rank's figures.
  [[nodiscard]] PLANISH_INLINE bool is_counted(Index cell) const { return (flags[cell] & (left_out | ghost)) == 0; }
  [[nodiscard]] PLANISH_INLINE bool is_polygon(Index cell) const { return width > 4 && (*this)[cell][4] != none; }
  [[nodiscard]] PLANISH_INLINE bool is_flagged_triangle(Index cell) const { return (flags[cell] & triangle) != 0; }

  [[nodiscard]] PLANISH_INLINE Index corner(Index cell, int place) const { return cell << place_bits | place; }
  [[nodiscard]] PLANISH_INLINE Index cell_of(Index corner) const { return corner >> place_bits; }
  [[nodiscard]] PLANISH_INLINE int place_of(Index corner) const { return corner & ((1 << place_bits) - 1); }
  [[nodiscard]] PLANISH_INLINE bool has_corner(Index corner) const { return place_of(corner) < size(cell_of(corner)); }
  [[nodiscard]] PLANISH_INLINE Index node_at(Index corner) const { return (*this)[cell_of(corner)][place_of(corner)]; }
  template <class Visit>
  PLANISH_INLINE void for_each_side(Index cell, Visit visit) const {
    for (Index side = corner(cell, 0), end = side + size(cell); side < end; ++side) visit(side);
  }
  /// The length of an array that is indexed by corner or by side.
  [[nodiscard]] std::size_t corner_range() const { return static_cast<std::size_t>(count) << place_bits; }

  [[nodiscard]] PLANISH_INLINE Wedge stored_wedge(Index corner) const {
    const Index* at = (*this)[cell_of(corner)];
    const int k = place_of(corner);
    const int last = size(cell_of(corner)) - 1;
    // As arithmetic, since a compiler would branch, and no processor can foresee the place.
    return {at[(k + 1) & -static_cast<int>(k != last)], at[k - 1 + ((last + 1) & -static_cast<int>(k == 0))]};
  }

  [[nodiscard]] PLANISH_INLINE Wedge wedge(Index corner) const {
    const Wedge stored = stored_wedge(corner);
    const Index swap = (stored.next ^ stored.previous) & -static_cast<Index>(is_reversed(cell_of(corner)));
    return {stored.next ^ swap, stored.previous ^ swap};
  }

  /// The side that ends at a corner, as stored.
  [[nodiscard]] PLANISH_INLINE Index side_before(Index corner) const {
    return corner + (place_of(corner) == 0 ? size(cell_of(corner)) : 0) - 1;
  }

  /// The side from a corner to its next neighbour, anticlockwise.
  [[nodiscard]] PLANISH_INLINE Index side_from(Index corner) const {
    return is_reversed(cell_of(corner)) ? side_before(corner) : corner;
  }

  /// The side to a corner from its previous neighbour.
  [[nodiscard]] PLANISH_INLINE Index side_to(Index corner) const {
    return is_reversed(cell_of(corner)) ? corner : side_before(corner);
  }

  /// The node so many steps anticlockwise from a corner, or `none` from its previous neighbour on.
  [[nodiscard]] PLANISH_INLINE Index node_ahead(Index corner, int steps) const {
    const Index cell = cell_of(corner);
    const int sides = size(cell);
    if (steps >= sides - 1) return none;
    const int k = place_of(corner) + (is_reversed(cell) ? sides - steps : steps);
    return (*this)[cell][k < sides ? k : k - sides];
  }

  /// Negative for a cell that is stored clockwise.
  [[nodiscard]] PLANISH_INLINE double stored_area(Index cell, const Point* points) const {
    const Index* at = (*this)[cell];
    double area = stored_outline(cell, points).area();
    for (int k = 4; k < width && at[k] != none; ++k) {
      area += cross(points[at[k - 1]] - points[at[0]], points[at[k]] - points[at[0]]) / 2;
    }
    return area;
  }

  /// The same on the sphere too, as seen from outside.
  [[nodiscard]] PLANISH_INLINE double stored_area(Index cell, const Positions& positions) const {
    if (!positions.curved()) return stored_area(cell, positions.points);
    return (is_reversed(cell) ? -0.5 : 0.5) * dot(normal(cell, positions), outward(cell, positions));
  }

  /// On the sphere.
  [[nodiscard]] PLANISH_INLINE Vector3 outward(Index cell, const Positions& positions) const {
    Vector3 sum{0, 0, 0};
    for_each_side(cell, [&](Index corner) { sum = sum + positions[node_at(corner)]; });
    return unit(sum);
  }

  /// Of the triangle of a cell's stored corners 0, k - 1 and k, and twice its area long.
  [[nodiscard]] PLANISH_INLINE Vector3 fan_normal(Index cell, int k, const Positions& positions) const {
    const Index* at = (*this)[cell];
    return cross(positions.way(at[0], at[k - 1]), positions.way(at[0], at[k]));
  }

  /// Twice the area long, and towards the side from which the cell runs anticlockwise.
  [[nodiscard]] PLANISH_INLINE Vector3 normal(Index cell, const Positions& positions) const {
    const Index* at = (*this)[cell];
    Vector3 sum{0, 0, 0};
    for (int k = 2; k < width && at[k] != none; ++k) sum = sum + fan_normal(cell, k, positions);
    return is_reversed(cell) ? -1.0 * sum : sum;
  }

  /// Of any cell, with straight edges. In a plane, it is negative if the cell is inverted.
  [[nodiscard]] PLANISH_INLINE double area(Index cell, const Positions& positions) const {
    if (!positions.curved() && !is_polygon(cell)) return outline(cell, positions.points).area();
    const Vector3 twice = normal(cell, positions);
    return (positions.curved() ? length(twice) : twice.z) / 2;
  }

  /// Outlines are of triangles and quads in a plane; of a polygon, they take the first four nodes. Edge k is side k.
  [[nodiscard]] PLANISH_INLINE Outline stored_outline(Index cell, const Point* points) const {
    return trace_outline(cell, points, false);
  }
  [[nodiscard]] PLANISH_INLINE Outline outline(Index cell, const Point* points) const {
    return trace_outline(cell, points, is_reversed(cell));
  }

  [[nodiscard]] PLANISH_INLINE Tensor mean_tensor(Index cell, const Tensor* tensors) const {
    const Index* at = (*this)[cell];
    const Tensor sum = tensors[at[0]] + tensors[at[1]] + tensors[at[2]];
    return is_triangle(cell) ? (1.0 / 3) * sum : 0.25 * (sum + tensors[at[3]]);
  }

 private:
  [[nodiscard]] PLANISH_INLINE Outline trace_outline(Index cell, const Point* points, bool flip) const {
    const Index* at = (*this)[cell];
    const Point a = points[at[flip ? 2 : 0]];
    const Point b = points[at[1]];
    const Point c = points[at[flip ? 0 : 2]];
    if (is_triangle(cell)) return {{b - a, c - b, a - c, a - c}, 3};
    const Point d = points[at[3]];
    return {{b - a, c - b, d - c, a - d}, 4};
  }
};

/// The memory behind a CellTable.
template <class Exec>
struct Cells {
  int width = 3;
  Buffer<Exec, Index> nodes;
  Buffer<Exec, std::uint8_t> flags;

  [[nodiscard]] CellTable table() const {
    const auto place_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(width - 1)));
    return {nodes.data(), flags.data(), static_cast<Index>(flags.size()), width, place_bits};
  }
};

}  // namespace planish::detail
