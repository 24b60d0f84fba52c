// The caller's arrays as a loop body sees them, and what the caller calls its nodes and cells.
#pragma once

#include <cstddef>
#include <string>

#include "mesh/portable.hpp"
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
  /// With no values, all are.
  [[nodiscard]] PLANISH_INLINE bool alike(std::size_t i, std::size_t j) const {
    return data == nullptr || (*this)[i] == (*this)[j];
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

/// What messages and reports call a node or a cell.
inline std::int64_t id_of(const std::int64_t* ids, Index index) { return ids != nullptr ? ids[index] : index; }
inline std::string node_name(const MeshView& mesh, Index node) {
  return "node " + std::to_string(id_of(mesh.node_ids, node));
}
inline std::string cell_name(const MeshView& mesh, Index cell) {
  return "cell " + std::to_string(id_of(mesh.cell_ids, cell));
}

}  // namespace planish::detail
