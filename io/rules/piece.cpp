#include "io/rules/piece.hpp"

#include "io/rules/regions.hpp"
#include "io/text.hpp"

namespace planish::io {
namespace {

/// By role, or else by name. Null if there is none.
const Candidate* find_global_ids(const std::vector<Candidate>& arrays, const std::string& listed_name) {
  const auto by_role = std::ranges::find(arrays, "GlobalIds", &Candidate::role);
  const auto by_name =
      std::ranges::find_if(arrays, [](const Candidate& array) { return loose_name(array.name) == "globalids"; });
  const Candidate* found = by_role != arrays.end() ? &*by_role : find_array(arrays, listed_name);
  if (found == nullptr && by_name != arrays.end()) found = &*by_name;
  if (found != nullptr &&
      (found->components != 1 || (found->floating && !std::ranges::all_of(found->reals(), is_whole))))
    throw MeshError(cat("the global ids ", quote(found->name), " are not whole numbers with one component"));
  return found;
}

}  // namespace

void take_piece_notes(PieceNotes& notes, const Elements& elements, const Arrays& arrays) {
  const Candidate* of_nodes = find_global_ids(arrays.of_points, notes.node_ids_name);
  if (of_nodes == nullptr) {
    throw MeshError(
        "the piece has no point array GlobalIds, by role or by name, to tell which nodes it shares; "
        "ParaView's Generate Global Ids makes one");
  }
  notes.node_ids_name = of_nodes->name;
  notes.node_ids = tags_of(*of_nodes);
  const Candidate* of_cells = find_global_ids(arrays.of_cells, notes.cell_ids_name);
  if (of_cells != nullptr && !elements.has_strips) notes.cell_ids = face_tags(*of_cells, elements);
  for (const Candidate* array : region_choices(elements, arrays))
    notes.region_choices.push_back({array->name, face_tags(*array, elements)});
}

}  // namespace planish::io
