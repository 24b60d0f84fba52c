// A source's cells as vertices, lines and faces, in its own order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mesh/cell_nodes.hpp"
#include "planish/error.hpp"
#include "planish/mesh.hpp"

namespace planish::io {

using detail::NodeSpan, detail::nodes_of_cell;

enum class Hiding { none, with_pins, without_pins };

struct Tags {
  std::string name;
  std::vector<std::int64_t> values;
};

/// The nodes round a face, in order: in one of second order, corners and middles by turns.
class Outline {
 public:
  Outline(NodeSpan nodes, int order) : nodes_(nodes), corners_(order == 2 ? nodes.size() / 2 : 0) {}

  [[nodiscard]] std::size_t size() const { return corners_ == 0 ? nodes_.size() : 2 * corners_; }
  /// Goes round and round.
  [[nodiscard]] std::int32_t operator[](std::size_t k) const {
    if (k >= size()) k %= size();
    return nodes_[corners_ == 0 ? k : k / 2 + k % 2 * corners_];
  }

 private:
  NodeSpan nodes_;
  std::size_t corners_;
};

struct Elements {
  std::vector<std::uint8_t> sizes;     ///< 1 for a vertex, 2 for a line of either order, and a face's nodes
  std::vector<bool> curved_lines;      ///< those that are two of the Mesh's lines; it ends with the last of them
  std::vector<std::int32_t> vertices;  ///< the node of each vertex; the Mesh has the nodes of lines and faces
  /// The cell that each is part of, where a polyline or a strip gives several. Empty if each is a cell.
  std::vector<std::int64_t> cells;
  bool has_strips = false;
  std::vector<bool> hidden;                ///< the faces that the Mesh lacks; empty if there are none
  std::vector<std::int32_t> hidden_nodes;  ///< their nodes

  /// The nodes are in VTK's order. A face gives the mesh its order.
  template <class Nodes>
  void add(const Nodes& nodes, int order, Mesh& mesh) {
    const auto size = static_cast<std::uint8_t>(nodes.end() - nodes.begin());
    if (order == 2 && size == 3) {
      for (const int k : {0, 2, 2, 1}) mesh.lines.push_back(static_cast<std::int32_t>(nodes.begin()[k]));
      curved_lines.resize(sizes.size());
      curved_lines.push_back(true);
      return sizes.push_back(2);
    }
    if (size > 2) mesh.order = order;
    sizes.push_back(size);
    std::vector<std::int32_t>& list = size > 2 ? mesh.connectivity : size == 2 ? mesh.lines : vertices;
    for (const auto node : nodes) list.push_back(static_cast<std::int32_t>(node));
  }

  /// Whether the element is one of the Mesh's cells.
  [[nodiscard]] bool is_face(std::size_t i) const { return sizes[i] > 2 && (hidden.empty() || !hidden[i]); }
  [[nodiscard]] bool is_curved_line(std::size_t i) const { return i < curved_lines.size() && curved_lines[i]; }
  [[nodiscard]] std::int64_t cell(std::size_t i) const {
    return cells.empty() ? static_cast<std::int64_t>(i) : cells[i];
  }

  /// Calls `visit(index, nodes)` for each, and for each half of a curved line.
  template <class Visit>
  void for_each(const Mesh& mesh, const Visit& visit) const {
    NodeSpan lists[] = {mesh.connectivity, vertices, mesh.lines, hidden_nodes};
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      NodeSpan& list = lists[is_face(i) ? 0 : std::min<std::size_t>(sizes[i], 3)];
      for (int parts = is_curved_line(i) ? 2 : 1; parts > 0; --parts) {
        if (list.size() < sizes[i]) throw ArgumentError("the mesh's cells or lines are no longer those of its file");
        visit(i, list.first(sizes[i]));
        list = list.subspan(sizes[i]);
      }
    }
  }

  /// Takes the chosen elements that are faces out of the mesh, and pins nodes as it is told. Can be called once.
  void hide(Mesh& mesh, const std::function<Hiding(std::size_t, NodeSpan)>& chosen);

  /// The element of each face.
  [[nodiscard]] std::vector<std::int64_t> faces() const;

  /// What `Mesh::offsets` should be. Throws MeshError if they would overflow.
  [[nodiscard]] std::vector<std::int32_t> face_offsets() const;

  /// From a value for each element, those of the faces or of the lines.
  [[nodiscard]] std::vector<std::int64_t> of_faces(std::vector<std::int64_t> values) const;
  [[nodiscard]] std::vector<std::int64_t> of_lines(std::span<const std::int64_t> values) const;
};

void pin(Mesh& mesh, std::size_t node);

}  // namespace planish::io
