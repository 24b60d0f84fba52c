// The mesh at rest, which a moved one follows.
#pragma once

#include "planish/mesh.hpp"

namespace planish::io {

/// Throws MeshError, with the first difference, unless the two have the same nodes and cells. A cell may start at
/// another node, or be wound the other way.
void check_reference(const Mesh& mesh, const Mesh& reference);

}  // namespace planish::io
