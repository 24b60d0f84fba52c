// ADCIRC's nodal attributes. Each has default values, and a list of the nodes that have others.
#pragma once

#include "io/native/companion.hpp"

namespace planish::io {

/// Where the file keeps one attribute.
struct NodalAttribute {
  /// The bytes from `begin` up to `end`.
  struct Text {
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  struct Entry {
    std::size_t node = 0;
    Text line;  ///< with its line end
    Text values;
  };

  std::string name;
  std::vector<double> defaults;
  Text count{};
  std::size_t list_end = 0;
  std::vector<Entry> entries{};
  std::size_t field = 0;  ///< among the source's
};

/// As `Document::rewriter`, for attributes in the order of their lists.
void write_nodal_attributes(std::span<const NodalAttribute> attributes, const InputFile& file, const Mesh& mesh,
                            std::ostream& out);

}  // namespace planish::io
