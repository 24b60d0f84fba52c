#include "io/companions.hpp"

#include <fstream>

#include "io/formats.hpp"

namespace planish::io {
namespace {

namespace fs = std::filesystem;

/// Holds a title and the line of counts after it.
constexpr std::size_t head_bytes = 4096;

/// Whether the file's first record, after a title if it has one, starts with these numbers.
bool starts_with_counts(const fs::path& path, bool titled, std::initializer_list<std::size_t> counts) {
  std::string head(head_bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), head_bytes).gcount());
  Scanner in(head, {}, adcirc_syntax);
  if (titled) in.line();
  in.more();
  return std::ranges::all_of(counts, [&](std::size_t count) { return in.accept(cat(count)); });
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> list) {
  return std::ranges::count(list, text) != 0;
}

bool goes_with_grid(const fs::path& other, const fs::path& grid, const Mesh& mesh) {
  const std::string extension = extension_of(other);
  if (extension == ".13") return starts_with_counts(other, true, {mesh.node_count()});
  if (is_one_of(extension, {".gr3", ".ll", ".ic"})) {
    return starts_with_counts(other, true, {mesh.cell_count(), mesh.node_count()});
  }
  // These give no count to check, so they are known only by the names that the models insist on.
  const std::string name = lower_case(other.filename().string());
  const std::string model = lower_case(grid.stem().string());
  if (model == "fort") return is_one_of(name, {"fort.11", "fort.12", "fort.24", "fort.67", "fort.68"});
  constexpr std::size_t levels_by_node = 1;  // SCHISM's ivcor
  return model == "hgrid" &&
         (name == "hotstart.nc" || (name == "vgrid.in" && starts_with_counts(other, false, {levels_by_node})));
}

/// The files that may go with the mesh.
std::vector<fs::path> files_beside(const Source& source) {
  std::vector<fs::path> found;
  const auto add_siblings = [&](std::initializer_list<const char*> extensions) {
    for (const char* extension : extensions) found.push_back(sibling(source.path, extension));
  };
  if (source.format == Format::adcirc) {
    std::error_code error;
    fs::directory_iterator next(source.path.has_parent_path() ? source.path.parent_path() : ".", error);
    for (; !error && next != fs::directory_iterator(); next.increment(error)) found.push_back(next->path());
    std::ranges::sort(found);
  } else if (source.format == Format::triangle) {
    add_siblings({".neigh", ".edge", ".area"});
  } else if (source.format == Format::sms_2dm) {
    add_siblings({".dat", ".sol"});
  } else if (source.format == Format::medit_text || source.format == Format::medit_binary ||
             source.format == Format::freefem) {
    add_siblings({".sol", ".solb", ".bb", ".mtr"});
  }
  return found;
}

}  // namespace

void warn_of_companions(Mesh& mesh, const Source& source) {
  std::vector<std::string> of_nodes, of_cells;
  for (const fs::path& path : files_beside(source)) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) continue;
    const auto is_this = [&](const Document& document) { return fs::equivalent(path, document.file.path, error); };
    if (source.format == Format::triangle || extension_of(path) == ".prop") {
      of_cells.push_back(path.filename().string());
    } else if ((source.format != Format::adcirc || goes_with_grid(path, source.path, mesh)) &&
               std::ranges::none_of(source.documents, is_this) &&
               std::ranges::none_of(source.companions, is_this, &Companion::document)) {
      of_nodes.push_back(path.filename().string());
    }
  }
  if (!of_nodes.empty()) {
    warn(mesh, Code::companion_file,
         "files beside the mesh hold values at its nodes, and are not updated when the nodes move: " +
             quote_all(of_nodes));
  }
  if (!of_cells.empty()) {
    warn(mesh, Code::companion_cells,
         "files beside the mesh describe its cells or edges, and are not updated when edges are flipped: " +
             quote_all(of_cells));
  }
}

std::vector<std::string> edge_tables_beside(Format format, const fs::path& path) {
  std::vector<std::string> names;
  for (const char* extension : {".neigh", ".edge"}) {
    const fs::path table = sibling(path, extension);
    std::error_code error;
    if (format == Format::triangle && fs::is_regular_file(table, error)) names.push_back(table.filename().string());
  }
  return names;
}

}  // namespace planish::io
