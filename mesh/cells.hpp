// The table of cells, and the caller's arrays as a loop body sees them.
#pragma once

#include <cstddef>
#include <string>

#include "mesh/quality.hpp"
#include "planish/mesh.hpp"

namespace planish::detail {

/// Rows of a caller's array, or of its copy on the device.
template <class T>
struct Rows {
  T* data = nullptr;
  std::size_t stride = 0;
  PLANISH_INLINE T* operator[](std::size_t row) const { return data + row * stride; }
};

/// Integers of either width.
struct IntegerView {
  const void* data = nullptr;
  bool wide = false;
  PLANISH_INLINE std::int64_t operator[](std::size_t i) const {
    return wide ? static_cast<const std::int64_t*>(data)[i] : static_cast<const std::int32_t*>(data)[i];
  }
};

/// Makes a caller's integers readable by the executor's loops, for as long as it lives.
template <class Exec>
class BorrowedIntegers {
 public:
  BorrowedIntegers(Exec& exec, const Integers& values)
      : words_(exec.borrow(static_cast<const std::int32_t*>(values.data()), values.size(), values.wide() ? 2 : 1)),
        view_{values.empty() ? nullptr : words_.rows.data, values.wide()} {}
  [[nodiscard]] IntegerView view() const { return view_; }

 private:
  typename Exec::template Loan<const std::int32_t> words_;
  IntegerView view_;
};

/// A cell's corner k, or its side from that corner to the next stored one, is numbered 4 * cell + k.
PLANISH_INLINE Index cell_of(Index corner) { return corner >> 2; }
PLANISH_INLINE int place_of(Index corner) { return corner & 3; }

/// A node's neighbours in one cell, anticlockwise. A triangle has no opposite node.
struct Wedge {
  Index next, opposite, previous;
};

/// Cells keep the caller's order, and their nodes the stored order; `reversed` records the winding.
struct CellTable {
  static constexpr std::uint8_t reversed = 1;
  static constexpr std::uint8_t movable = 2;  ///< has a free node

  Index* nodes = nullptr;
  std::uint8_t* flags = nullptr;
  Index count = 0;
  int width = 3;  ///< 4 if there is any quad; a triangle then ends in `none`

  [[nodiscard]] PLANISH_INLINE Index* operator[](Index cell) const {
    return nodes + static_cast<std::size_t>(cell) * width;
  }
  [[nodiscard]] PLANISH_INLINE int size(Index cell) const { return width == 3 || (*this)[cell][3] == none ? 3 : 4; }

  [[nodiscard]] PLANISH_INLINE Wedge stored_wedge(Index corner) const {
    const Index* at = (*this)[cell_of(corner)];
    const int k = place_of(corner);
    if (size(cell_of(corner)) == 4) return {at[(k + 1) & 3], at[k ^ 2], at[(k + 3) & 3]};
    // Two bits for each k: the corners after and before it.
    return {at[(0b001001 >> 2 * k) & 3], none, at[(0b010010 >> 2 * k) & 3]};
  }

  [[nodiscard]] PLANISH_INLINE Wedge wedge(Index corner) const {
    const Wedge stored = stored_wedge(corner);
    const bool flip = (flags[cell_of(corner)] & reversed) != 0;
    return {flip ? stored.previous : stored.next, stored.opposite, flip ? stored.next : stored.previous};
  }

  /// Edge k is the cell's side k.
  [[nodiscard]] PLANISH_INLINE Outline stored_outline(Index cell, const Point* points) const {
    return trace_outline(cell, points, false);
  }
  [[nodiscard]] PLANISH_INLINE Outline outline(Index cell, const Point* points) const {
    return trace_outline(cell, points, (flags[cell] & reversed) != 0);
  }

  [[nodiscard]] PLANISH_INLINE Tensor mean_tensor(Index cell, const Tensor* tensors) const {
    const Index* at = (*this)[cell];
    const Tensor sum = tensors[at[0]] + tensors[at[1]] + tensors[at[2]];
    return size(cell) == 3 ? (1.0 / 3) * sum : 0.25 * (sum + tensors[at[3]]);
  }

 private:
  [[nodiscard]] PLANISH_INLINE Outline trace_outline(Index cell, const Point* points, bool flip) const {
    const Index* at = (*this)[cell];
    const Point a = points[at[flip ? 2 : 0]];
    const Point b = points[at[1]];
    const Point c = points[at[flip ? 0 : 2]];
    if (size(cell) == 3) return {{b - a, c - b, a - c, a - c}, 3};
    const Point d = points[at[3]];
    return {{b - a, c - b, d - c, a - d}, 4};
  }
};

/// What messages and reports call a node or a cell.
inline std::int64_t id_of(const std::int64_t* ids, Index index) { return ids != nullptr ? ids[index] : index; }
inline std::string node_name(const MeshView& mesh, Index node) {
  return "node " + std::to_string(id_of(mesh.node_ids, node));
}
inline std::string cell_name(const MeshView& mesh, Index cell) {
  return "cell " + std::to_string(id_of(mesh.cell_ids, cell));
}

}  // namespace planish::detail
