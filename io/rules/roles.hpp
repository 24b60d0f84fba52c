// Point arrays that interpolation would spoil. A role is named as in VTK XML, and may be empty.
#pragma once

#include <span>
#include <string_view>

#include "io/rules/arrays.hpp"

namespace planish::io {

/// Such an array is carried, whatever its type. A name alone is not enough: I_d may be a current.
bool holds_ids(const Candidate& array);

/// Normals and tangents.
bool holds_directions(std::string_view name, std::string_view role);

/// If the vectors of three components were of unit length `before`, gives that length to those that have changed.
void keep_unit_length(std::span<double> vectors, std::span<const double> before);

}  // namespace planish::io
