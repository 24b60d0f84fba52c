#include "io/vtk/legacy_data.hpp"

namespace planish::io {
namespace {

/// The attributes that are written as "KEYWORD name type", and their components.
constexpr std::pair<std::string_view, std::size_t> plain_attributes[] = {
    {"VECTORS", 3},    {"NORMALS", 3},      {"TENSORS", 9},   {"TENSORS6", 6},
    {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}, {"EDGE_FLAGS", 1}};

}  // namespace

bool LegacyData::read() {
  if (in_.accept("FIELD")) {
    field();
  } else if (!tuples) {
    return false;
  } else if (in_.accept("SCALARS")) {
    scalars();
  } else if (in_.accept("COLOR_SCALARS")) {
    color_scalars();
  } else if (in_.accept("LOOKUP_TABLE")) {
    lookup_table();
  } else if (in_.accept("TEXTURE_COORDINATES")) {
    const std::string name = arrays_.name(names_);
    const std::size_t n = arrays_.components();
    const std::string_view type = arrays_.type_name();
    place(n <= 3 ? "TEXTURE" : "", cat("TEXTURE_COORDINATES ", name, ' ', n, ' ', type, '\n'), name, type, n);
  } else {
    return plain_attribute();
  }
  return true;
}

void LegacyData::append_to(std::string& out, std::string_view keyword) const {
  if (size() == 0) return;
  if (tuples) out += cat(keyword, ' ', *tuples, '\n');
  out += attributes_;
  if (field_count_ != 0) out.append(cat("FIELD FieldData ", field_count_, '\n')) += field_;
}

void LegacyData::field() {
  in_.word();
  for (std::size_t left = arrays_.count(1, "arrays"); left > 0; --left) {
    if (arrays_.accept_line("NULL_ARRAY")) continue;
    const std::string name = arrays_.name(names_);
    const std::size_t components = arrays_.components();
    const std::size_t length = arrays_.count(components, "tuples");
    if (length != tuples.value_or(length)) {
      in_.fail(cat("the array ", quote(name), " has ", length, " tuples, not ", tuples.value_or(0)));
    }
    const std::string_view type = arrays_.type_name();
    arrays_.copy(type, length, components, field_array(name, type, length, components));
  }
}

std::string& LegacyData::field_array(const std::string& name, std::string_view type, std::size_t length,
                                     std::size_t components) {
  arrays_.count_array();
  ++field_count_;
  return field_ += cat(name, ' ', components, ' ', length, ' ', type, '\n');
}

void LegacyData::place(std::string_view role, const std::string& heading, const std::string& name,
                       std::string_view type, std::size_t components) {
  const std::size_t length = tuples.value_or(0);
  const bool active = !role.empty() && type != "string" && roles_.insert(role).second;
  arrays_.copy(type, length, components, active ? attributes_ += heading : field_array(name, type, length, components));
}

void LegacyData::scalars() {
  const std::string name = arrays_.name(names_);
  const std::string_view type = arrays_.type_name();
  const std::size_t n = in_.more_on_line() && in_.at_number() ? arrays_.components() : 1;
  const std::size_t start = in_.position();
  const bool has_table = in_.accept("LOOKUP_TABLE");
  if (!has_table) in_.seek(start);
  Names tables;
  const std::string table = has_table ? arrays_.name(tables) : "default";
  place(n <= 4 ? "SCALARS" : "", cat("SCALARS ", name, ' ', type, ' ', n, "\nLOOKUP_TABLE ", table, '\n'), name, type,
        n);
}

void LegacyData::color_scalars() {
  const std::string name = arrays_.name(names_);
  const std::size_t n = arrays_.components();
  const std::size_t length = tuples.value_or(0);
  const bool active = arrays_.to_text() || (n <= 4 && roles_.insert("SCALARS").second);
  if (active) attributes_ += cat("COLOR_SCALARS ", name, ' ', n, '\n');
  arrays_.copy_colors(length, n, active ? attributes_ : field_array(name, "unsigned_char", length, n));
}

void LegacyData::lookup_table() {
  Names tables;
  const std::string name = arrays_.name(tables);
  const std::size_t length = arrays_.count(4, "colours");
  std::string table = cat("LOOKUP_TABLE ", name, ' ', length, '\n');
  arrays_.copy_colors(length, 4, table);
  if (length != 0 && roles_.contains("SCALARS")) attributes_ += table;
}

bool LegacyData::plain_attribute() {
  for (const auto& [keyword, components] : plain_attributes) {
    if (!in_.accept(keyword)) continue;
    const std::string name = arrays_.name(names_);
    const std::string_view type = arrays_.type_name();
    // Tensors of six and of nine components share a role, and VTK does not know edge flags on cells.
    const std::string_view role = keyword == "EDGE_FLAGS" ? "" : keyword.substr(0, 7);
    place(role, cat(keyword, ' ', name, ' ', type, '\n'), name, type, components);
    return true;
  }
  return false;
}

}  // namespace planish::io
