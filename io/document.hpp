// The rewriting that all formats but VTK share. A reader notes where each coordinate and nodal value stands in its
// file; writing copies the file, and replaces those that have changed.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "io/memory.hpp"
#include "io/reading.hpp"
#include "io/scanner.hpp"

namespace planish::io {

enum class Storage : std::uint8_t { text, float32, float64 };

/// How a file keeps the coordinates, or one field.
struct Column {
  std::string field;  ///< empty for the coordinates
  Storage storage = Storage::text;
  bool swapped = false;
  bool size = false;  ///< the file has an edge length h where the field has 1 / h^2
};

/// A number as the mesh holds it, and where it stands in the file.
struct Placed {
  double value = 0;
  std::size_t position = 0;
};

class Document {
 public:
  Document(InputFile input, std::string own_extension) : file(std::move(input)), extension(std::move(own_extension)) {}

  InputFile file;
  std::string extension;  ///< what tells this file from the others that are written with it

  /// Returns the column's index.
  std::size_t add_column(const Column& column);

  void expect(std::size_t numbers) { make_room(slots_, numbers); }

  [[nodiscard]] Placed parse(Scanner& in, std::size_t column) const;
  /// Notes that the number is this component of a node's value, and returns it. Calls go in file order.
  double note(const Placed& number, std::size_t column, std::size_t node, int component) {
    make_room(slots_, 1);
    slots_.push_back({number.position, static_cast<std::uint32_t>(node), static_cast<std::uint16_t>(column),
                      static_cast<std::uint16_t>(component)});
    return number.value;
  }
  double read(Scanner& in, std::size_t column, std::size_t node, int component) {
    return note(parse(in, column), column, node, component);
  }

  /// Writes the file with the mesh's present coordinates and fields.
  void rewrite(const Mesh& mesh, Threads& threads, std::ostream& out) const;

 private:
  struct Slot {
    std::size_t position;
    std::uint32_t node;
    std::uint16_t column;
    std::uint16_t component;
  };

  std::vector<Column> columns_;
  std::vector<Slot> slots_;
};

}  // namespace planish::io
