// How a mesh's cells and their fields differ from those of its file.
#pragma once

#include <span>
#include <vector>

#include "io/elements.hpp"

namespace planish::io {

struct ChangedCell {
  std::size_t face;
  NodeSpan before, after;
};

/// In order. For a mesh with a source, and with as many cells of the same sizes.
std::vector<ChangedCell> changed_cells(const Mesh& mesh);

/// Whether the new cells are triangles that fill the outline of the old ones, so that what else the file says holds.
bool could_be_flips(std::span<const ChangedCell> cells);

/// Whether a cell field has a value for each cell.
bool fits_cells(const Field& field, const Mesh& mesh);

/// Puts the values of a cell field among those of a source's cells. An empty `cell_of_face` means the first cells.
template <class T>
void scatter_faces(const Field& field, std::span<const std::int64_t> cell_of_face, std::span<T> values) {
  const std::size_t n = field.components;
  for (std::size_t face = 0; face < field.values.size() / n; ++face) {
    const std::size_t cell = cell_of_face.empty() ? face : cell_of_face[face];
    for (std::size_t k = 0; k < n; ++k) values[cell * n + k] = static_cast<T>(field.values[face * n + k]);
  }
}

/// The mesh's cell fields that its source has too, with the source's values for the elements that are not faces.
std::vector<Field> fields_by_element(const Mesh& mesh);

}  // namespace planish::io
