#include "io/native/companion.hpp"

#include "io/formats.hpp"
#include "io/selection.hpp"

namespace planish::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view auxiliary_prefix = "planish_position:";

std::string short_name(const fs::path& path) { return to_utf8(path.filename().string()); }

auto reader_of(const InputFile& file) {
  const std::string extension = extension_of(file.path);
  if (extension == ".13") return read_nodal_attributes;
  if (is_extension_of(Format::adcirc, extension)) return read_grid_companion;
  if (extension == ".prop") file.fail("the file has values for cells, and a companion has them for nodes");
  Scanner medit(file.bytes, {}, {.comments = "#"});
  if (is_binary_medit(file.bytes) || medit.accept("MeshVersionFormatted") || medit.accept("Dimension")) {
    return read_medit_companion;
  }
  Scanner in(file.bytes, {}, adcirc_syntax);
  in.line();
  if (!in.more() || !in.at_number()) {
    file.fail("this is none of the companions that are read: .gr3, .ll and .ic files, fort.13, and .sol and .solb");
  }
  in.word();
  return in.at_number() ? read_grid_companion : read_nodal_attributes;
}

void check_new(const InputFile& file, const Source& source) {
  std::error_code error;
  if (fs::equivalent(file.path, source.path, error)) file.fail("this is the mesh itself, so it cannot be a companion");
  for (const Document& document : source.documents) {
    if (!fs::equivalent(file.path, document.file.path, error)) continue;
    file.fail("this is read and written with the mesh already, so it cannot be a companion too");
  }
  for (const Companion& other : source.companions) {
    if (other.document.file.path.filename() != file.path.filename()) continue;
    file.fail(cat("the companion ", other.document.file.name(), " has the same name, and both would go to one file"));
  }
}

/// The names that the rules for the mesh's own arrays have left to us.
void check_carried(const Source& source, const ReadOptions& options) {
  std::vector<std::string> known;
  for (const fs::path& path : options.companions) known.push_back(short_name(path));
  for (const Field& field : source.extras.fields) {
    if (std::ranges::count(known, field.name) == 0) known.push_back(field.name);
  }
  for (const std::string& name : options.carry) {
    if (!names_companion(name, options) || std::ranges::count(known, name) != 0) continue;
    throw FileError(
        cat(source.path.string(), ": there is no point array ", quote(name), "; the mesh has ", quote_all(known)));
  }
}

}  // namespace

void read_companions(Mesh& mesh, Source& source, Reading& reading) {
  if (reading.options.companions.empty()) return;
  for (const fs::path& path : reading.options.companions) {
    InputFile file = load_file(path, reading);
    check_new(file, source);
    const auto read = reader_of(file);
    Companion& companion = source.companions.emplace_back(Companion{{std::move(file), extension_of(path)}});
    read({mesh, source, reading, companion});
    companion.document.close();
  }
  check_carried(source, reading.options);
  std::stable_partition(mesh.fields.begin(), mesh.fields.end(), std::not_fn(is_auxiliary));
}

bool names_companion(std::string_view name, const ReadOptions& options) {
  return std::ranges::any_of(options.companions, [&](const fs::path& path) {
    return name == short_name(path) || name.starts_with(short_name(path) + ':');
  });
}

bool is_auxiliary(const Field& field) { return field.name.starts_with(auxiliary_prefix); }

void CompanionReader::expect_node_count(Scanner& in) const {
  const std::size_t count = in.count(0, "nodes");
  if (count == mesh.node_count()) return;
  in.fail(cat("there are values for ", count, " nodes, but the mesh has ", mesh.node_count()));
}

void CompanionReader::check_end(const Scanner& in) const {
  if (in.remaining() != 0) return;
  warn(mesh, Code::maybe_truncated,
       cat("the last value in ", document().file.name(), " has no line end after it; it may be cut short"));
}

std::string CompanionReader::field_name(std::string_view part) const {
  return source.point_names.unique(cat(short_name(document().file.path), part.empty() ? "" : ":", to_utf8(part)));
}

std::string CompanionReader::auxiliary_name() const { return cat(auxiliary_prefix, short_name(document().file.path)); }

void CompanionReader::add(Field field) const {
  const bool carried =
      is_carried(field.name, reading.options) || is_carried(short_name(document().file.path), reading.options);
  if (!carried) mesh.fields.push_back(field);
  source.extras.fields.push_back(std::move(field));
}

const Field* find_like(const std::vector<Field>& fields, const Field& like) {
  const auto found = std::ranges::find(fields, like.name, &Field::name);
  return found != fields.end() && found->values.size() == like.values.size() ? &*found : nullptr;
}

}  // namespace planish::io
