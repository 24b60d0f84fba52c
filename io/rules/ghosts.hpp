// Hidden cells, and the ghosts that a piece of a mesh has of its neighbours' cells, as VTK and VisIt mark them.
#pragma once

#include "io/rules/arrays.hpp"

namespace planish::io {

bool is_ghost_array(std::string_view name);

/// Takes such cells out of the mesh, and pins their nodes and the points that another piece owns. With
/// Arrays::piece, the nodes of mere copies stay free.
void hide_ghosts(Mesh& mesh, Elements& elements, const Arrays& arrays);

}  // namespace planish::io
