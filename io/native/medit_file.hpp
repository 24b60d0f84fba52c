// The keyword layer that Medit's meshes and solutions share, in text and in binary (libMeshb's versions 1 to 4).
#pragma once

#include <vector>

#include "io/source.hpp"

namespace planish::io {

/// The values are libMeshb's codes.
enum class Keyword {
  unknown = 0,
  version = 1,
  dimension = 3,
  vertices = 4,
  edges = 5,
  triangles = 6,
  quads = 7,
  corners = 13,
  required_vertices = 15,
  required_edges = 16,
  required_triangles = 17,
  required_quads = 18,
  triangles_p2 = 24,
  edges_p2 = 25,
  quads_q2 = 27,
  end = 54,
  solution = 62,
  periodic_vertices = 82,
  periodic_edges = 83,
};

class MeditFile {
 public:
  explicit MeditFile(Document& file);

  Document& document;
  Scanner in;
  int dimension = 0;
  bool ended = false;              ///< the keyword End was there
  std::string_view triangle_data;  ///< the name of a section that was passed over, and that a flip would falsify

  /// Moves to the next section that matters, after one that has been read or skipped. Refuses cells that cannot be
  /// smoothed. Returns `end` at the end of the file too.
  Keyword next();

  std::int64_t integer(Scanner& from, std::string_view what) const {
    return wide_ ? from.number<std::int64_t>(what) : from.number<std::int32_t>(what);
  }
  std::int64_t integer(std::string_view what) { return integer(in, what); }
  /// The length of a section whose records have at least so many numbers.
  std::size_t count(std::size_t numbers, std::string_view things);
  /// Passes over a section of whole numbers.
  void skip(std::size_t numbers);
  [[nodiscard]] Storage storage() const { return storage_; }
  [[nodiscard]] bool wide() const { return wide_; }

  /// Reads a SolAtVertices section. If `with_metric`, its first tensor, or else its first scalar, is a metric, and
  /// comes first.
  std::vector<Field> solution(std::size_t nodes, Names& names, bool with_metric);
  /// Gives a field its name, from the usual one and the number of fields in the section.
  using Namer = std::function<std::string(std::string_view, std::size_t)>;
  std::vector<Field> solution(std::size_t nodes, const Namer& name_of, bool with_metric);

 private:
  int next_code(std::size_t& end);
  void expect_usual(std::string_view section, std::string_view digits);
  void pass_unknown(int code, std::size_t end);

  Storage storage_ = Storage::text;
  bool wide_ = false;            ///< 64-bit integers
  bool wide_positions_ = false;  ///< 64-bit links from one section to the next
};

}  // namespace planish::io
