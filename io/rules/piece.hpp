// What a mesh that is one piece of many has besides its Mesh.
#pragma once

#include <string>
#include <vector>

#include "io/rules/arrays.hpp"

namespace planish::io {

struct PieceNotes {
  /// The arrays to which the list of pieces gives the role GlobalIds, if it does.
  std::string node_ids_name{}, cell_ids_name{};

  std::vector<std::int64_t> node_ids{};
  std::vector<std::int64_t> cell_ids{};  ///< of the faces; empty if the piece has none
  std::vector<Tags> region_choices{};    ///< one piece cannot tell which of them divides the mesh
};

/// Throws MeshError if the nodes have no global ids.
void take_piece_notes(PieceNotes& notes, const Elements& elements, const Arrays& arrays);

}  // namespace planish::io
