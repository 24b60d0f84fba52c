// Point arrays that interpolation would spoil. A role is named as in VTK XML, and may be empty.
#pragma once

#include <span>
#include <string_view>

namespace planish::io {

/// Such an array is carried, whatever its type.
bool holds_ids(std::string_view name, std::string_view role);

/// Normals and tangents.
bool holds_directions(std::string_view name, std::string_view role);

/// If the vectors of three components were of unit length `before`, gives that length to those that have changed.
void keep_unit_length(std::span<double> vectors, std::span<const double> before);

}  // namespace planish::io
