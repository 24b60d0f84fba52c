// Periodic boundaries in a format that does not record them.
#pragma once

#include <map>
#include <string>

#include "io/elements.hpp"

namespace planish::io {

/// The lines of one tag are a marker. Pins each that is a shifted or turned copy of another, node for node, and warns.
/// A marker that has no name here is called by its tag.
void pin_periodic_markers(Mesh& mesh, std::span<const std::int64_t> line_tags,
                          const std::map<std::int64_t, std::string>& names = {});

}  // namespace planish::io
