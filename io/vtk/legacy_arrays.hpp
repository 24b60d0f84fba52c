// Copying the arrays of a legacy VTK file, from text or binary to text or binary.
#pragma once

#include <string>
#include <string_view>

#include "io/scanner.hpp"
#include "io/vtk/values.hpp"

namespace planish::io {

class LegacyArrays {
 public:
  LegacyArrays(Scanner& in, Threads& threads, bool to_text) : in_(in), threads_(threads), to_text_(to_text) {}

  /// Takes a keyword that is alone on its line. With more after it, it is an array's name.
  bool accept_line(std::string_view keyword);
  /// The next word as a number type.
  const ValueType& type();
  /// The next word as an array's name, made unique and safe for VTK's reader.
  std::string name(Names& names);
  /// Refuses one array too many.
  void count_array();
  std::size_t components();
  /// The next word as a count of things, each of `values` values.
  std::size_t count(std::size_t values, std::string_view things);
  [[nodiscard]] bool to_text() const { return to_text_; }

  /// The big-endian bytes of the next values. They last until the next call.
  std::string_view read(const ValueType& type, std::size_t count, std::string_view things);
  void write(const ValueType& type, std::string_view bytes, std::size_t count, std::size_t per_line,
             std::string& out) const;

  /// Copies an array's values, and the names of its components if METADATA follows.
  void copy(std::string_view type_name, std::size_t tuples, std::size_t components, std::string& out);
  /// Copies colours, which are bytes in binary and fractions in text.
  void copy_colors(std::size_t tuples, std::size_t components, std::string& out);
  void copy_metadata(std::size_t components, std::string& out);
  /// The next word as the name of a number or string type, in VTK's own spelling.
  std::string_view type_name();

 private:
  void copy_strings(std::size_t count, std::string& out);

  Scanner& in_;
  Threads& threads_;
  bool to_text_;
  std::string parsed_;
  std::size_t arrays_ = 0;
};

}  // namespace planish::io
