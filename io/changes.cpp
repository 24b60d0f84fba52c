#include "io/changes.hpp"

#include "io/source.hpp"

namespace planish::io {
namespace {

/// The edges that two cells share cancel in the exclusive or of these.
std::size_t outline_digest(NodeSpan triangle) {
  std::size_t digest = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [low, high] = std::minmax(triangle[k], triangle[(k + 1) % 3]);
    digest ^= digest_of(std::array{low, high});
  }
  return digest;
}

bool is_mirrored(const ChangedCell& cell) {
  const auto first = std::ranges::find(cell.after, cell.before[0]) - cell.after.begin();
  return first < 3 && cell.after[(first + 1) % 3] == cell.before[2] && cell.after[(first + 2) % 3] == cell.before[1];
}

}  // namespace

std::vector<ChangedCell> changed_cells(const Mesh& mesh) {
  std::vector<ChangedCell> cells;
  if (mesh.connectivity == mesh.source->connectivity) return cells;
  for (std::size_t face = 0; face < mesh.cell_count(); ++face) {
    const ChangedCell cell{face, nodes_of_cell(mesh, face, mesh.source->connectivity), nodes_of_cell(mesh, face)};
    if (!std::ranges::equal(cell.before, cell.after)) cells.push_back(cell);
  }
  return cells;
}

bool could_be_flips(std::span<const ChangedCell> cells) {
  std::size_t difference = 0;
  for (const ChangedCell& cell : cells) {
    if (cell.before.size() != 3) return false;
    difference ^= outline_digest(cell.before) ^ outline_digest(cell.after);
  }
  const auto has_its_nodes = [](const ChangedCell& cell) {
    return std::ranges::is_permutation(cell.before, cell.after);
  };
  return difference == 0 && !(std::ranges::all_of(cells, has_its_nodes) && std::ranges::any_of(cells, is_mirrored));
}

bool fits_cells(const Field& field, const Mesh& mesh) {
  return field.components > 0 && field.values.size() == mesh.cell_count() * field.components;
}

std::vector<Field> fields_by_element(const Mesh& mesh) {
  const Extras& extras = mesh.source->extras;
  std::vector<Field> fields;
  if (mesh.cell_fields.empty()) return fields;
  const std::vector<std::int64_t> faces = extras.elements.faces();
  for (const Field& field : mesh.cell_fields) {
    const auto old = std::ranges::find(extras.cell_fields, field.name, &Field::name);
    if (old == extras.cell_fields.end() || old->components != field.components || !fits_cells(field, mesh)) continue;
    scatter_faces(field, faces, std::span(fields.emplace_back(*old).values));
  }
  return fields;
}

}  // namespace planish::io
