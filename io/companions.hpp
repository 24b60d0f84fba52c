// Files beside a mesh that hold values at its nodes, and so go stale when the nodes move.
#pragma once

#include "io/source.hpp"

namespace planish::io {

/// Warns of those that the source has not read.
void warn_of_companions(Mesh& mesh, const Source& source);

/// The names of the files beside a mesh at this path that list its edges or its cells' neighbours.
std::vector<std::string> edge_tables_beside(Format format, const std::filesystem::path& path);

}  // namespace planish::io
