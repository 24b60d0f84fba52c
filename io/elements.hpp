// A source's cells as vertices, lines, triangles and quads, in its own order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "planish/error.hpp"
#include "planish/mesh.hpp"

namespace planish::io {

using NodeSpan = std::span<const std::int32_t>;

/// The nodes of one of a mesh's cells, in its own connectivity or in an earlier one with the same layout.
inline NodeSpan nodes_of_cell(const Mesh& mesh, std::size_t cell, NodeSpan connectivity) {
  if (mesh.offsets.empty()) return connectivity.subspan(3 * cell, 3);
  return connectivity.subspan(mesh.offsets[cell], mesh.offsets[cell + 1] - mesh.offsets[cell]);
}
inline NodeSpan nodes_of_cell(const Mesh& mesh, std::size_t cell) {
  return nodes_of_cell(mesh, cell, mesh.connectivity);
}

struct Elements {
  std::vector<std::uint8_t> sizes;     ///< 1 for a vertex, 2 for a line, 3 for a triangle, 4 for a quad
  std::vector<std::int32_t> vertices;  ///< the node of each vertex; the Mesh has the nodes of lines and faces
  /// The cell that each is part of, where a polyline or a strip gives several. Empty if each is a cell.
  std::vector<std::int64_t> cells;
  bool has_strips = false;
  std::vector<bool> hidden;                ///< the triangles and quads that the Mesh lacks; empty if there are none
  std::vector<std::int32_t> hidden_nodes;  ///< their nodes

  template <class Nodes>
  void add(const Nodes& nodes, Mesh& mesh) {
    const auto size = static_cast<std::uint8_t>(nodes.end() - nodes.begin());
    sizes.push_back(size);
    std::vector<std::int32_t>& list = size > 2 ? mesh.connectivity : size == 2 ? mesh.lines : vertices;
    for (const auto node : nodes) list.push_back(static_cast<std::int32_t>(node));
  }

  /// Whether the element is one of the Mesh's cells.
  [[nodiscard]] bool is_face(std::size_t i) const { return sizes[i] > 2 && (hidden.empty() || !hidden[i]); }
  [[nodiscard]] std::int64_t cell(std::size_t i) const {
    return cells.empty() ? static_cast<std::int64_t>(i) : cells[i];
  }

  /// Calls `visit(index, nodes)` for each.
  template <class Visit>
  void for_each(const Mesh& mesh, const Visit& visit) const {
    NodeSpan lists[] = {mesh.connectivity, vertices, mesh.lines, hidden_nodes};
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      NodeSpan& list = lists[is_face(i) ? 0 : std::min<std::size_t>(sizes[i], 3)];
      if (list.size() < sizes[i]) throw ArgumentError("the mesh's cells or lines are no longer those of its file");
      visit(i, list.first(sizes[i]));
      list = list.subspan(sizes[i]);
    }
  }

  /// Pins the nodes of the chosen elements, and takes those that are faces out of the mesh. Can be called once.
  void hide(Mesh& mesh, const std::function<bool(std::size_t, NodeSpan)>& chosen);

  /// The element of each face.
  [[nodiscard]] std::vector<std::int64_t> faces() const;

  /// What `Mesh::offsets` should be.
  [[nodiscard]] std::vector<std::int32_t> face_offsets() const;

  /// From a value for each element, those of the faces or of the lines.
  [[nodiscard]] std::vector<std::int64_t> of_faces(std::vector<std::int64_t> values) const;
  [[nodiscard]] std::vector<std::int64_t> of_lines(std::span<const std::int64_t> values) const;
};

void pin(Mesh& mesh, std::size_t node);

}  // namespace planish::io
