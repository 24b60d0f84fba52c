// Reading the files that a caller names as companions. Their values become fields of the mesh.
#pragma once

#include "io/source.hpp"

namespace planish::io {

/// For a mesh that is otherwise complete.
void read_companions(Mesh& mesh, Source& source, Reading& reading);

/// Whether this is the name of a companion, or has the form of one of its fields' names.
bool names_companion(std::string_view name, const ReadOptions& options);

/// Whether a field only carries a companion's coordinates along. These come after the others that `read` gives.
bool is_auxiliary(const Field& field);

/// What companions call a node: what the mesh's file does, or else its place, counted from 1.
inline std::int64_t node_number(const Mesh& mesh, std::size_t node) {
  return mesh.node_ids.empty() ? static_cast<std::int64_t>(node) + 1 : mesh.node_ids[node];
}

/// What the reader of each kind of companion works with.
struct CompanionReader {
  Mesh& mesh;
  Source& source;
  Reading& reading;
  Companion& companion;

  [[nodiscard]] Document& document() const { return companion.document; }
  /// Reads the number of nodes, which must be the mesh's.
  void expect_node_count(Scanner& in) const;
  /// After the last value: warns if nothing shows that it is whole.
  void check_end(const Scanner& in) const;

  /// A new name for a field: the file's own, and then a colon and the part, if there is one.
  [[nodiscard]] std::string field_name(std::string_view part = {}) const;
  /// The same for a field that `is_auxiliary`.
  [[nodiscard]] std::string auxiliary_name() const;
  /// Gives the field to the source, and to the mesh unless it is carried.
  void add(Field field) const;
};

/// A grid file of SCHISM or ADCIRC, whose last column is any value.
void read_grid_companion(const CompanionReader& reader);
/// ADCIRC's fort.13.
void read_nodal_attributes(const CompanionReader& reader);
void read_medit_companion(const CompanionReader& reader);

/// Null if there is none, or if its size is no longer that of this one.
const Field* find_like(const std::vector<Field>& fields, const Field& like);

}  // namespace planish::io
