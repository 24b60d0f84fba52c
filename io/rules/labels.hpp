// What a flip must respect in a mesh's source: the cell arrays that keep edges, and those that are remapped.
#pragma once

#include "io/rules/arrays.hpp"
#include "planish/io.hpp"

namespace planish::io {

/// One label for two. The multiplier is odd, so a change in either changes it.
inline std::int64_t joined(std::int64_t label, std::int64_t tag) {
  return static_cast<std::int64_t>(std::uint64_t{0x9e3779b97f4a7c15} * label + tag);
}

/// No edge between two of these tags, one for each element, is flipped. `origin` names them in messages.
void add_labels(Mesh& mesh, const Elements& elements, std::vector<std::int64_t> tags, std::string_view origin);

/// No edge of the chosen elements is flipped.
void keep_cells(Mesh& mesh, const Elements& elements, const std::function<bool(std::size_t)>& chosen,
                std::string_view origin);
inline bool every_cell(std::size_t /*element*/) { return true; }

/// No edge between two nodes that are chosen, in either order, is flipped.
void keep_edges(Mesh& mesh, const Elements& elements, const std::function<bool(std::int32_t, std::int32_t)>& chosen,
                std::string_view origin);

/// Makes each cell array labels or a cell field, unless it is carried.
void use_cell_arrays(Mesh& mesh, const Elements& elements, const Arrays& arrays, const ReadOptions& options);

}  // namespace planish::io
