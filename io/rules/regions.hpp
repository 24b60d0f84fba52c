// Which cell array gives the regions and the tags of lines.
#pragma once

#include "io/rules/arrays.hpp"

namespace planish::io {

/// `wanted` is `ReadOptions::regions`. Returns the name of the array that gave the lines' tags, if one did.
std::string use_regions(Mesh& mesh, const Elements& elements, const Arrays& arrays, const std::string& wanted);

}  // namespace planish::io
