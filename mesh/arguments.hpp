// The checks on a MeshView that need none of its data.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "mesh/portable.hpp"
#include "planish/error.hpp"
#include "planish/mesh.hpp"

namespace planish::detail {

inline void need(bool holds, const std::string& message, Code code = Code::other) {
  if (!holds) throw ArgumentError(code, message);
}

/// Of a cell with so many nodes, or 0 if there is no such cell.
PLANISH_INLINE int corners_among(std::int64_t nodes, int order) {
  if (order == 2) return nodes == 6 ? 3 : nodes == 8 || nodes == 9 ? 4 : 0;
  return nodes >= 3 && nodes <= max_sides ? static_cast<int>(nodes) : 0;
}

/// The same rule, for a message.
std::string allowed_sizes(int order);

/// Throws ArgumentError for a null pointer or a length that does not fit, and MeshError past the size limits.
void check_arguments(const MeshView& mesh);
/// The same, but that a rank's piece of a mesh may be empty.
void check_piece_arguments(const MeshView& mesh);
/// The same for the members that only flips use.
void check_flip_arguments(const MeshView& mesh);

inline std::size_t cell_count(const MeshView& mesh) {
  return mesh.offsets.empty() ? mesh.connectivity.size() / static_cast<std::size_t>(mesh.nodes_per_cell)
                              : mesh.offsets.size() - 1;
}

inline bool has_limits(const MeshView& mesh) { return std::ranges::any_of(mesh.fields, &FieldView::max_change); }
/// Whether cells are measured in a metric, given or built.
inline bool has_metric(const MeshView& mesh) { return mesh.metric != nullptr || mesh.adapt.values != nullptr; }

inline std::size_t point_stride(const MeshView& mesh) {
  return mesh.stride != 0 ? mesh.stride : static_cast<std::size_t>(mesh.dimension);
}

}  // namespace planish::detail
