// A source's cells as vertices, lines, triangles and quads, in its own order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "io/memory.hpp"
#include "planish/mesh.hpp"

namespace planish::io {

struct Elements {
  std::vector<std::uint8_t> sizes;     ///< 1 for a vertex, 2 for a line, 3 for a triangle, 4 for a quad
  std::vector<std::int32_t> vertices;  ///< the node of each vertex; the Mesh has the nodes of the others
  /// The cell that each is part of, where a polyline or a strip gives several. Empty if each is a cell.
  std::vector<std::int64_t> cells;

  template <class Nodes>
  void add(const Nodes& nodes, Mesh& mesh) {
    const auto size = static_cast<std::uint8_t>(nodes.end() - nodes.begin());
    sizes.push_back(size);
    std::vector<std::int32_t>& list = size > 2 ? mesh.connectivity : size == 2 ? mesh.lines : vertices;
    for (const auto node : nodes) list.push_back(static_cast<std::int32_t>(node));
  }

  /// What `Mesh::offsets` should be.
  [[nodiscard]] std::vector<std::int32_t> face_offsets() const {
    if (std::find(sizes.begin(), sizes.end(), 4) == sizes.end()) return {};
    std::vector<std::int32_t> offsets{0};
    make_room(offsets, sizes.size());
    for (const std::uint8_t size : sizes) {
      if (size > 2) offsets.push_back(offsets.back() + size);
    }
    return offsets;
  }
};

}  // namespace planish::io
