// Point fields by their names and kinds, for the front ends.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "planish/error.hpp"
#include "planish/mesh.hpp"

namespace planish::detail {

/// Of a Field or a FieldView.
template <class AnyField>
bool is_bed(const AnyField& field) {
  return field.kind == FieldKind::depth || field.kind == FieldKind::elevation;
}

/// Throws ArgumentError. `purpose` completes "there is no point field 'NAME'".
[[noreturn]] void refuse_missing_field(const std::string& name, const char* purpose, const std::vector<Field>& fields);

/// Sets Field::max_change. "depth" also names the bed, whatever its file calls it.
void limit_change(std::vector<Field>& fields, const std::string& name, double limit);

}  // namespace planish::detail
