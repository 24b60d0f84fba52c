// The rewriting that all formats but VTK share. A reader notes where each coordinate, value and triangle stands in its
// file; writing copies the file, and replaces those that have changed.
#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "io/changes.hpp"
#include "io/memory.hpp"
#include "io/reading.hpp"
#include "io/scanner.hpp"

namespace planish::io {

enum class Storage : std::uint8_t {
  text,
  float_text,  ///< stands for a float
  whole_text,
  short_text,  ///< of at most 20 characters, so the last digits may be lost
  float32,
  float64,
  byte,
};

/// How a file keeps the coordinates, or one field.
struct Column {
  std::string field;  ///< empty for the coordinates
  Storage storage = Storage::text;
  bool swapped = false;
  bool size = false;  ///< the file has an edge length h where the field has 1 / h^2
  bool of_cells = false;
  bool skips_nan = false;  ///< NaN in the field leaves the file's number as it is
};

/// A number as the mesh holds it, and where it stands in the file.
struct Placed {
  double value = 0;
  std::size_t position = 0;
};

/// Where the numbers of a cell's nodes stand in the file.
struct CellRecord {
  std::size_t position = 0;
  std::uint32_t element = 0;
  std::uint8_t width = 0;                        ///< the bytes of a number; 0 in text
  std::array<std::uint8_t, 3> corners{0, 1, 2};  ///< which of the element's nodes each number is
};

/// What is to be written.
struct Revision {
  const Mesh& mesh;
  std::span<const ChangedCell> cells{};
  std::vector<std::int64_t> elements{};  ///< of each face, if a cell has changed
  std::vector<Field> cell_fields{};      ///< with values for each element
};

class Document {
 public:
  Document(InputFile input, std::string own_extension) : file(std::move(input)), extension(std::move(own_extension)) {}

  InputFile file;
  std::string extension;  ///< what tells this file from the others that are written with it
  /// Takes the place of the notes, where only a library knows where the numbers stand.
  std::function<void(const InputFile&, const Revision&, std::ostream&)> rewriter;

  /// Returns the column's index.
  std::size_t add_column(const Column& column);
  [[nodiscard]] Column& column_at(std::size_t index) { return columns_[index]; }

  void expect(std::size_t numbers) { make_room(slots_, numbers); }

  [[nodiscard]] Placed parse(Scanner& in, std::size_t column) const;
  /// Notes that the number is this component of a node's or an element's value, and returns it.
  double note(const Placed& number, std::size_t column, std::size_t node, int component) {
    make_room(slots_, 1);
    slots_.push_back({number.position, static_cast<std::uint32_t>(node), static_cast<std::uint16_t>(column),
                      static_cast<std::uint16_t>(component)});
    return number.value;
  }
  double read(Scanner& in, std::size_t column, std::size_t node, int component) {
    return note(parse(in, column), column, node, component);
  }

  void expect_triangles(std::size_t count) { make_room(triangles_, count); }
  /// Calls go in the order of the elements.
  void note(const CellRecord& triangle) {
    make_room(triangles_, 1);
    triangles_.push_back(triangle);
  }

  /// After the last note.
  void close();

  void rewrite(const Revision& revision, Threads& threads, std::ostream& out) const;

 private:
  struct Slot {
    std::size_t position;
    std::uint32_t node;
    std::uint16_t column;
    std::uint16_t component;
  };

  std::vector<Column> columns_;
  std::vector<Slot> slots_;
  std::vector<CellRecord> triangles_;
};

}  // namespace planish::io
