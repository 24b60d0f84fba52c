// Where a mesh's files go, and that none replaces what it should not.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "io/source.hpp"

namespace planish::io {

[[noreturn]] void refuse_output(const std::filesystem::path& path, std::string_view cause, Code code = Code::other);

/// Where each of the source's documents goes: one to the path itself, the others beside it.
std::vector<std::filesystem::path> document_paths(const Source& source, const std::filesystem::path& path);

/// Checks where all the files would go, and returns the places of the companions.
std::vector<std::filesystem::path> check_paths(const Mesh& mesh, const std::filesystem::path& path, bool to_vtk);

}  // namespace planish::io
