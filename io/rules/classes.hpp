// Telling flags and labels from quantities, where only the values can.
#pragma once

#include <span>

#include "planish/mesh.hpp"

namespace planish::io {

/// Whether a field of one component takes only a few values, or is constant piece by piece.
bool looks_like_classes(std::span<const double> values, const Mesh& mesh);

}  // namespace planish::io
