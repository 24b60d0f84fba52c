#include "io/rules/ghosts.hpp"

namespace planish::io {
namespace {

/// An array, and the bits of its values that matter.
struct GhostArray {
  std::string_view name;
  std::int64_t absent_cell;   ///< the cell is a duplicate, is covered by finer ones, or is hidden
  std::int64_t hidden_point;  ///< hides the point's cells; any other bit only pins it
};

constexpr std::int64_t any_bit = -1;
constexpr GhostArray ghost_arrays[] = {{"vtkGhostType", 1 | 8 | 32, 2},
                                       {"vtkGhostLevels", any_bit, 0},
                                       {"avtGhostZones", any_bit, 0},
                                       {"avtGhostNodes", 0, 0}};

/// Sets the flags where a value has one of these bits. They stay empty until one has.
void flag_bits(const std::vector<std::int64_t>& values, std::int64_t bits, std::vector<bool>& flags) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if ((values[i] & bits) == 0) continue;
    flags.resize(values.size());
    flags[i] = true;
  }
}

}  // namespace

bool is_ghost_array(std::string_view name) { return std::ranges::count(ghost_arrays, name, &GhostArray::name) != 0; }

void hide_ghosts(Mesh& mesh, Elements& elements, const Arrays& arrays) {
  std::vector<bool> cells;
  std::vector<bool> points;
  for (const GhostArray& kind : ghost_arrays) {
    if (const Candidate* array = find_scalar(arrays.of_cells, kind.name)) {
      flag_bits(tags_of(*array), kind.absent_cell, cells);
    }
    if (const Candidate* array = find_scalar(arrays.of_points, kind.name)) {
      const std::vector<std::int64_t> values = tags_of(*array);
      flag_bits(values, kind.hidden_point, points);
      for (std::size_t node = 0; node < values.size(); ++node) {
        if (values[node] != 0) pin(mesh, node);
      }
    }
  }
  if (cells.empty() && points.empty()) return;
  elements.hide(mesh, [&](std::size_t i, NodeSpan nodes) -> bool {
    if (!cells.empty() && cells[elements.cell(i)]) return true;
    return !points.empty() && std::ranges::any_of(nodes, [&](std::int32_t node) -> bool { return points[node]; });
  });
  if (mesh.connectivity.empty() && !elements.hidden.empty()) {
    throw MeshError("every 2D cell is a hidden or a ghost cell");
  }
}

}  // namespace planish::io
