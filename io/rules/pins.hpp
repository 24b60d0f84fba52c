// The pins that a caller asks for by name, and the usual ones.
#pragma once

#include "io/rules/arrays.hpp"
#include "planish/io.hpp"

namespace planish::io {

/// For a mesh that has its lines' tags. Returns the point arrays that are flags, and so are not to be resampled.
std::vector<const Candidate*> use_pins(Mesh& mesh, const Elements& elements, const Arrays& arrays,
                                       const ReadOptions& options);

}  // namespace planish::io
