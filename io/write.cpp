#include <cmath>
#include <list>
#include <numeric>
#include <optional>

#include "io/companions.hpp"
#include "io/destinations.hpp"
#include "io/formats.hpp"
#include "io/native/builder.hpp"
#include "io/rules/roles.hpp"
#include "io/text.hpp"
#include "io/vtk/vtk.hpp"
#include "planish/io.hpp"

namespace planish {
namespace io {
namespace {

namespace fs = std::filesystem;

void check_cells(const Mesh& mesh) {
  std::size_t end = mesh.order == 2 ? 0 : 3 * mesh.cell_count();
  if (!mesh.offsets.empty()) {
    const auto odd = [&](std::int64_t a, std::int64_t b) {
      return mesh.order == 2 ? b - a != 6 && b - a != 8 && b - a != 9 : b - a < 3 || b - a > max_sides;
    };
    const bool sound =
        mesh.offsets[0] == 0 && std::adjacent_find(mesh.offsets.begin(), mesh.offsets.end(), odd) == mesh.offsets.end();
    end = sound ? mesh.offsets.back() : -1;
  }
  if (end != mesh.connectivity.size() || end == 0 || mesh.lines.size() % 2 != 0) {
    throw ArgumentError("the connectivity, offsets and lines do not describe cells of its order and pairs of nodes");
  }
  for (const auto* nodes : {&mesh.connectivity, &mesh.lines}) {
    for (const std::int32_t node : *nodes) {
      if (node < 0 || static_cast<std::size_t>(node) >= mesh.node_count()) {
        throw ArgumentError(cat("a cell refers to node ", node, " of ", mesh.node_count()));
      }
    }
  }
}

/// The caller may have changed any member since the mesh was read. Other changes to its cells than flips can be written
/// only where the cells are made anew, which is from another format to VTK.
void check_mesh(const Mesh& mesh, bool to_vtk) {
  static_cast<void>(const_cast<Mesh&>(mesh).view());  // only checks lengths
  const Source* source = mesh.source.get();
  const bool new_cells = source == nullptr || (to_vtk && !source->vtk && source->companions.empty());
  if (source != nullptr &&
      (mesh.points.size() != source->points.size() || mesh.cell_count() != source->cell_count ||
       digest_of(mesh.offsets) != source->offsets_digest || mesh.connectivity.size() != source->connectivity.size() ||
       (!new_cells && !could_be_flips(changed_cells(mesh))))) {
    throw ArgumentError("the mesh no longer has the nodes and cells of its file; reset its source to write it as VTK");
  }
  if (new_cells || mesh.connectivity != source->connectivity) check_cells(mesh);
  for (const Field& field : mesh.fields) {
    if (field.name.empty() || field.components < 1 || field.values.empty()) {
      throw ArgumentError("a field needs a name, a component and values");
    }
  }
  if (!std::all_of(mesh.points.begin(), mesh.points.end(), [](double x) { return std::isfinite(x); })) {
    throw ArgumentError("the mesh has a coordinate that is not finite");
  }
}

std::size_t array_count(const Mesh& mesh) {
  if (!mesh.source) return mesh.fields.size() + mesh.cell_fields.size();
  const Extras& extras = mesh.source->extras;
  return std::max(mesh.fields.size(), extras.fields.size()) + extras.cell_fields.size();
}

/// The kind of VTK file that the path asks for, or nothing for the source's own format.
std::string vtk_extension(const Mesh& mesh, const fs::path& path) {
  std::string extension = extension_of(path);
  const VtkFormats* vtk = vtk_formats();
  const bool asked = extension == ".vtu" || extension == ".vtp" || extension == ".vtk";
  if (!asked && mesh.source && !mesh.source->vtk) {
    const Source& source = *mesh.source;
    if (!extension.empty() && !is_extension_of(source.format, extension) && extension != extension_of(source.path)) {
      refuse_output(path, cat("this mesh can be written in its own format, ", format_name(source.format), " (",
                              source.extension, ')', vtk != nullptr ? ", or as .vtu or .vtk" : ""));
    }
    return {};
  }
  if (vtk == nullptr)
    refuse_output(path, "it would be a VTK file, and this build of Planish has no VTK", Code::needs_vtk);
  if (!(mesh.source && mesh.source->vtk) && array_count(mesh) > max_vtk_arrays) refuse_output(path, too_many_arrays());
  if (extension == ".vtp" && !vtk->fits_polydata(mesh)) {
    refuse_output(path, "a .vtp file would change the order or the types of this mesh's cells; write a .vtu file");
  }
  if (asked) return extension;
  if (extension.empty()) return native_extension(mesh);
  refuse_output(path, cat("this mesh can be written only as .vtu or .vtk", vtk->fits_polydata(mesh) ? " or .vtp" : ""));
}

/// A file that has only x and y would lose a change of z.
void check_heights(const Mesh& mesh, const fs::path& path) {
  for (std::size_t node = 0; node < mesh.node_count() && mesh.source->dimension == 2; ++node) {
    const double z = mesh.points[3 * node + 2];
    if (z == mesh.source->points[3 * node + 2]) continue;
    refuse_output(path, cat("the node at index ", node, " has z = ", z, ", but ", mesh.source->path.string(),
                            " has only x and y"));
  }
}

/// A copy in which normals and tangents are as long as they were read. Nothing if the mesh has none.
std::optional<Mesh> with_unit_directions(const Mesh& mesh) {
  std::optional<Mesh> copy;
  for (const Field& old : mesh.source->extras.fields) {
    if (old.components != 3 || !holds_directions(old.name, {})) continue;
    if (!copy) copy = mesh;
    const auto field = std::ranges::find(copy->fields, old.name, &Field::name);
    if (field != copy->fields.end()) keep_unit_length(field->values, old.values);
  }
  return copy;
}

void write_documents(const Mesh& mesh, const fs::path& path, Threads& threads, std::list<OutputFile>& files) {
  check_heights(mesh, path);
  const std::optional<Mesh> mended = with_unit_directions(mesh);
  const std::vector<ChangedCell> cells = changed_cells(mesh);
  Revision revision{.mesh = mended ? *mended : mesh, .cells = cells, .cell_fields = fields_by_element(mesh)};
  if (mesh.source->format == Format::stl) revision.cell_fields = stl_facets(mesh);
  if (!cells.empty()) {
    if (const std::vector<std::string> stale = edge_tables_beside(mesh.source->format, path); !stale.empty()) {
      refuse_output(path,
                    cat("edges were flipped, and ", quote_all(stale), " beside it would still list the old ones"));
    }
    revision.elements = mesh.source->extras.elements.faces();
  }
  for (const fs::path& target : document_paths(*mesh.source, path)) {
    const Document& document = mesh.source->documents[files.size()];
    document.rewrite(revision, threads, files.emplace_back(target).stream());
  }
}

void write_companion(const Companion& companion, const Mesh& mesh, Threads& threads, OutputFile& file) {
  const std::optional<Mesh> filed = companion.as_filed ? std::optional(companion.as_filed(mesh)) : std::nullopt;
  const std::vector<ChangedCell> cells = changed_cells(mesh);
  Revision revision{.mesh = filed ? *filed : mesh, .cells = cells};
  revision.elements.resize(cells.empty() ? 0 : mesh.cell_count());
  std::iota(revision.elements.begin(), revision.elements.end(), 0);
  companion.document.rewrite(revision, threads, file.stream());
}

}  // namespace
}  // namespace io

void check_writable(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions&) {
  io::check_destination(path);
  io::check_paths(mesh, path, !io::vtk_extension(mesh, path).empty());
}

void write(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options) {
  if (options.threads < 0) throw ArgumentError("the number of threads cannot be negative");
  try {
    const std::string extension = io::vtk_extension(mesh, path);
    io::check_mesh(mesh, !extension.empty());
    const std::vector<std::filesystem::path> companions = io::check_paths(mesh, path, !extension.empty());
    io::Threads threads(options.threads);
    std::list<io::OutputFile> files;
    if (extension.empty()) {
      io::write_documents(mesh, path, threads, files);
    } else {
      io::vtk_formats()->write(mesh, extension, options, files.emplace_back(path));
    }
    for (std::size_t i = 0; i < companions.size(); ++i) {
      io::write_companion(mesh.source->companions[i], mesh, threads, files.emplace_back(companions[i]));
    }
    // Nothing is replaced until all of them are complete.
    for (io::OutputFile& file : files) file.finish();
    for (io::OutputFile& file : files) file.commit();
  } catch (const std::bad_alloc&) {
    io::refuse_output(path, "there is not enough memory");
  }
}

std::string native_extension(const Mesh& mesh) { return mesh.source ? mesh.source->extension : ".vtu"; }

}  // namespace planish
