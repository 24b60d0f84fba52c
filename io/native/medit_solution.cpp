// Medit's files of values at nodes, as a metric or as a companion.
#include "io/formats.hpp"
#include "io/native/builder.hpp"
#include "io/native/companion.hpp"
#include "io/native/medit_file.hpp"
#include "io/rules/classes.hpp"
#include "io/selection.hpp"

namespace planish::io {

namespace {

void open_solution(MeditFile& file) {
  if (file.next() != Keyword::solution) file.in.fail("this is not a Medit solution with a SolAtVertices section");
}

void check_end(MeditFile& file) {
  if (!file.ended && !file.document.file.ends_with_line_end()) file.in.expected("End");
}

}  // namespace

void read_metric_file(Mesh& mesh, Source& source, InputFile input, const ReadOptions& options) {
  const char* extension = is_binary_medit(input.bytes) ? ".solb" : ".sol";
  MeditFile file(source.documents.emplace_back(std::move(input), extension));
  open_solution(file);
  std::vector<Field> fields = file.solution(mesh.node_count(), source.point_names, true);
  if (file.next() != Keyword::end) file.in.fail("a metric file has one SolAtVertices section, and no mesh");
  check_end(file);
  mesh.metric = fields[0].values;
  mesh.metric_components = fields[0].components;
  for (Field& field : fields) {
    if (!is_carried(field.name, options)) mesh.fields.push_back(field);
    source.extras.fields.push_back(std::move(field));
  }
}

void read_medit_companion(const CompanionReader& reader) {
  Mesh& mesh = reader.mesh;
  MeditFile file(reader.document());
  open_solution(file);
  Keyword keyword = Keyword::solution;
  std::size_t named = 0;
  const auto name = [&](std::string_view /*wanted*/, std::size_t count) {
    ++named;
    return reader.field_name(count == 1 && named == 1 ? "" : cat(named));
  };
  for (; keyword == Keyword::solution; keyword = file.next()) {
    for (Field& field : file.solution(mesh.node_count(), name, false)) {
      if (field.components == 1 && looks_like_classes(field.values, mesh)) field.kind = FieldKind::classes;
      reader.add(std::move(field));
    }
  }
  if (keyword != Keyword::end) file.in.fail("a companion has solutions, and no mesh");
  check_end(file);
  if (file.triangle_data.empty()) return;
  warn(mesh, Code::companion_cells,
       cat(file.triangle_data, " in ", file.document.file.name(), " is not updated when edges are flipped"));
}

}  // namespace planish::io
