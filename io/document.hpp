// The rewriting that all formats but VTK share. A reader notes where each coordinate and nodal value stands in its
// file; writing copies the file, and replaces those that have changed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/reading.hpp"
#include "planish/mesh.hpp"

namespace planish::io {

class OutputFile;

enum class Storage : std::uint8_t { text, float32, float64 };

/// Where the file keeps the coordinates, or one field.
struct Column {
  std::string field;  ///< empty for the coordinates
  Storage storage = Storage::text;
  bool swapped = false;
};

/// One number in the file.
struct Slot {
  std::size_t position;
  std::uint32_t node;
  std::uint16_t column;
  std::uint16_t component;
};

struct Document {
  InputFile file;
  /// Empty for a file that takes the output's name. Otherwise it goes beside the output, with this extension.
  std::string extension{};
  std::vector<Column> columns{};
  std::vector<Slot> slots{};
};

/// Writes the document with the mesh's present coordinates and fields.
void rewrite(const Document& document, const Mesh& mesh, OutputFile& out);

}  // namespace planish::io
