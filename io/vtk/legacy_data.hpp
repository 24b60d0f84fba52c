// The arrays that a legacy VTK file has for its points, for its cells, or for the dataset as a whole.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "io/vtk/legacy_arrays.hpp"

namespace planish::io {

class LegacyData {
 public:
  LegacyData(Scanner& in, LegacyArrays& arrays) : in_(in), arrays_(arrays) {}

  std::optional<std::size_t> tuples;  ///< the dataset's own arrays have any length

  /// Takes the next section if it is an attribute or a field.
  bool read();
  [[nodiscard]] std::size_t size() const { return attributes_.size() + field_.size(); }
  void append_to(std::string& out, std::string_view keyword) const;

 private:
  void field();
  void scalars();
  void color_scalars();
  void lookup_table();
  bool plain_attribute();
  /// Starts a field array, and returns where its values go.
  std::string& field_array(const std::string& name, std::string_view type, std::size_t length, std::size_t components);
  /// VTK drops all but one attribute in each role, so the others, and those with no role, become field arrays.
  void place(std::string_view role, const std::string& heading, const std::string& name, std::string_view type,
             std::size_t components);

  Scanner& in_;
  LegacyArrays& arrays_;
  std::string attributes_;
  std::string field_;
  std::size_t field_count_ = 0;
  Names names_;
  std::set<std::string_view> roles_;
};

}  // namespace planish::io
