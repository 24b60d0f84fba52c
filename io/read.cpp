#include <cmath>
#include <limits>

#include "io/companions.hpp"
#include "io/formats.hpp"
#include "io/native/builder.hpp"
#include "io/native/companion.hpp"
#include "io/rules/reference.hpp"
#include "io/vtk/vtk.hpp"
#include "planish/io.hpp"

namespace planish {
namespace io {
namespace {

/// Whether the cells face both up and down, as on a shell and never on a map.
bool overhangs(const Mesh& mesh) {
  bool level = true;
  for (std::size_t z = 2; z < mesh.points.size(); z += 3) level = level && mesh.points[z] == mesh.points[2];
  if (level) return false;
  bool faces[2] = {};
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const NodeSpan nodes = nodes_of_cell(mesh, cell);
    const auto side = [&](int k, int axis) {
      return mesh.points[3 * nodes[k] + axis] - mesh.points[3 * nodes[0] + axis];
    };
    faces[side(1, 0) * side(2, 1) > side(1, 1) * side(2, 0) ? 1 : 0] = true;
  }
  return faces[0] && faces[1];
}

/// Any small mesh lies within the range of longitudes and latitudes. Outside the coastal formats it must also lie
/// well off the equator, where a mesh in ordinary units seldom does and where degrees distort the most.
bool looks_like_degrees(const Mesh& mesh, Format format) {
  if (format == Format::stl || format == Format::abaqus) return false;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  double west = infinity;
  double south = infinity;
  double nearest_latitude = infinity;
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    const double* p = &mesh.points[3 * node];
    if (p[0] < -180 || p[0] > 360 || std::abs(p[1]) > 90) return false;
    west = std::min(west, p[0]);
    south = std::min(south, p[1]);
    nearest_latitude = std::min(nearest_latitude, std::abs(p[1]));
  }
  const bool coastal = format == Format::adcirc || format == Format::sms_2dm || format == Format::selafin;
  return coastal ? west != 0 || south != 0 : nearest_latitude >= 10 && west != 0 && !overhangs(mesh);
}

auto reader_of(Format format) {
  constexpr std::pair<Format, void (*)(Builder&)> readers[] = {
      {Format::gmsh, read_gmsh},         {Format::medit_text, read_medit}, {Format::medit_binary, read_medit},
      {Format::su2, read_su2},           {Format::adcirc, read_adcirc},    {Format::sms_2dm, read_sms_2dm},
      {Format::triangle, read_triangle}, {Format::freefem, read_freefem},  {Format::obj, read_obj},
      {Format::off, read_off},           {Format::ply, read_ply},          {Format::stl, read_stl},
      {Format::abaqus, read_abaqus},     {Format::exodus, read_exodus},    {Format::ugrid, read_ugrid},
      {Format::selafin, read_selafin}};
  return std::ranges::find_if(readers, [&](const auto& entry) { return entry.first == format; })->second;
}

Mesh read_native(InputFile file, Reading& reading, Source& source) {
  source.documents.emplace_back(std::move(file), source.extension);
  Builder builder(source, reading);
  reader_of(source.format)(builder);
  return builder.finish();
}

void read_reference(Mesh& mesh, const ReadOptions& options) {
  Mesh rest = read(options.reference, {.regions = "none",
                                       .pin = "none",
                                       .carry = {"all"},
                                       .follow_references = options.follow_references,
                                       .max_bytes = options.max_bytes,
                                       .threads = options.threads});
  try {
    check_reference(mesh, rest);
  } catch (const MeshError& error) {
    throw FileError(
        cat(options.reference.string(), " does not match ", mesh.source->path.string(), ": ", error.what()));
  }
  mesh.reference = std::move(rest.points);
  for (std::size_t i = 0; i < mesh.reference.size(); ++i) {
    mesh.reference[i] += rest.source->origin[i % 3] - mesh.source->origin[i % 3];
  }
}

}  // namespace

Mesh read_file(InputFile file, Format format, Reading& reading) {
  const auto source = std::make_shared<Source>();
  source->format = format;
  source->path = file.path;
  source->reference = reading.options.reference;
  source->extension = usual_extension(format, file.path);
  const InputFile named{file.path, {}};
  const bool vtk = format == Format::vtk_legacy || format == Format::vtk_xml;
  if (vtk && vtk_formats() == nullptr) {
    throw FileError(Code::needs_vtk,
                    cat(file.name(), ": the file is ", format_name(format), ", and this build of Planish has no VTK"));
  }
  Mesh mesh =
      vtk ? vtk_formats()->read(std::move(file), reading, *source) : read_native(std::move(file), reading, *source);
  if (mesh.cell_count() == 0 && reading.piece == nullptr) named.fail("the file has no triangles, quads or polygons");
  if (const std::filesystem::path& metric = reading.options.metric_file; !metric.empty()) {
    read_metric_file(mesh, *source, load_file(metric, reading), reading.options);
  }
  read_companions(mesh, *source, reading);
  if (reading.options.follow_references) warn_of_companions(mesh, *source);
  if (source->origin == std::array<double, 3>{} && looks_like_degrees(mesh, format)) {
    warn(mesh, Code::looks_like_degrees, "the coordinates look like degrees");
  }
  copy_into(source->points, mesh.points);
  source->cell_count = mesh.cell_count();
  copy_into(source->connectivity, mesh.connectivity);
  source->offsets_digest = digest_of(mesh.offsets);
  for (Document& document : source->documents) document.close();
  mesh.source = source;
  return mesh;
}

}  // namespace io

Mesh read(const std::filesystem::path& path, const ReadOptions& options) {
  if (!options.metric.empty() && !options.metric_file.empty()) {
    throw ArgumentError("the metric can come from an array or from a file, not from both");
  }
  if (options.threads < 0) throw ArgumentError("the number of threads cannot be negative");
  try {
    io::Reading reading(options);
    io::InputFile file = io::load_file(path, reading);
    const io::Format format = io::recognise(file);
    Mesh mesh = io::read_file(std::move(file), format, reading);
    if (!options.reference.empty()) io::read_reference(mesh, options);
    return mesh;
  } catch (const std::bad_alloc&) {
    throw FileError(path.string() + ": there is not enough memory to read the file");
  }
}

std::array<double, 3> origin_of(const Mesh& mesh) {
  return mesh.source ? mesh.source->origin : std::array<double, 3>{};
}

}  // namespace planish
