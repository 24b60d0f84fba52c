// What a mesh from Gmsh says about the points and curves of its model, even where their elements were not saved.
#pragma once

#include "io/rules/arrays.hpp"

namespace planish::io {

/// Pins the nodes on the model's points, and on curves that are embedded in a surface, whose edges it keeps. `of_nodes`
/// has the dimension and the tag of each node's entity, and `of_elements` the tag of each element's.
void pin_model_nodes(Mesh& mesh, const Elements& elements, std::span<const std::int64_t> of_nodes,
                     std::span<const std::int64_t> of_elements);

/// The same from meshio's arrays, if the mesh has them. Also pins where the lines of two curves meet, which is all
/// that MSH 2 shows of a point.
void use_gmsh_model(Mesh& mesh, const Elements& elements, const Arrays& arrays);

}  // namespace planish::io
