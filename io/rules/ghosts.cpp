#include "io/rules/ghosts.hpp"

namespace planish::io {
namespace {

/// An array, and the bits of its values that matter.
struct GhostArray {
  std::string_view name;
  std::int64_t copy;          ///< another piece owns the cell or the point
  std::int64_t absent_cell;   ///< the cell is covered by finer ones, or is hidden
  std::int64_t hidden_point;  ///< hides the point's cells; any other bit only pins it
};

constexpr std::int64_t any_bit = -1;
constexpr GhostArray ghost_arrays[] = {{"vtkGhostType", 1, 8 | 32, 2},
                                       {"vtkGhostLevels", any_bit, 0, 0},
                                       {"avtGhostZones", any_bit, 0, 0},
                                       {"avtGhostNodes", any_bit, 0, 0}};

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
  const bool copies_move = arrays.piece != nullptr;
  std::vector<bool> copies, absent, points;
  for (const GhostArray& kind : ghost_arrays) {
    if (const Candidate* array = find_scalar(arrays.of_cells, kind.name)) {
      const std::vector<std::int64_t> values = tags_of(*array);
      flag_bits(values, kind.copy, copies);
      flag_bits(values, kind.absent_cell, absent);
    }
    if (const Candidate* array = find_scalar(arrays.of_points, kind.name)) {
      const std::vector<std::int64_t> values = tags_of(*array);
      flag_bits(values, kind.hidden_point, points);
      for (std::size_t node = 0; node < values.size(); ++node) {
        if ((values[node] & ~(copies_move ? kind.copy : 0)) != 0) pin(mesh, node);
      }
    }
  }
  if (copies.empty() && absent.empty() && points.empty()) return;
  elements.hide(mesh, [&](std::size_t i, NodeSpan nodes) {
    const auto is_hidden = [&](std::int32_t node) -> bool { return points[node]; };
    if ((!absent.empty() && absent[elements.cell(i)]) || (!points.empty() && std::ranges::any_of(nodes, is_hidden)))
      return Hiding::with_pins;
    if (copies.empty() || !copies[elements.cell(i)]) return Hiding::none;
    return copies_move ? Hiding::without_pins : Hiding::with_pins;
  });
  if (mesh.connectivity.empty() && !elements.hidden.empty() && !copies_move) {
    throw MeshError("every 2D cell is a hidden or a ghost cell");
  }
}

}  // namespace planish::io
