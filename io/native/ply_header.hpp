// The header of a PLY file, which declares lists of elements and the properties of each.
#pragma once

#include <vector>

#include "io/scanner.hpp"

namespace planish::io {

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  std::uint8_t bytes = 0;
  bool floating = false;
  std::int64_t (*integer)(Scanner& in, std::string_view what) = nullptr;  ///< reads one, unless it is floating
};

struct PlyProperty {
  std::string_view name;
  const PlyType* type = nullptr;
  const PlyType* length = nullptr;  ///< null unless it is a list
};

struct PlyElement {
  std::string_view name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};
};

/// Leaves the scanner at the data, and set for its encoding.
std::vector<PlyElement> read_ply_header(Scanner& in);

}  // namespace planish::io
