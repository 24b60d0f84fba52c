#include "io/formats.hpp"

#include <optional>

#include "io/foreign.hpp"
#include "io/scanner.hpp"

namespace planish::io {
namespace {

struct Description {
  Format format;
  std::string_view name;
  std::array<std::string_view, 5> extensions;
};

constexpr Description descriptions[] = {
    {Format::vtk_legacy, "legacy VTK", {".vtk"}},
    {Format::vtk_xml, "VTK XML", {".vtu", ".vtp"}},
    {Format::gmsh, "Gmsh", {".msh", ".msh2", ".msh4", ".gmsh"}},
    {Format::medit_text, "text Medit", {".mesh"}},
    {Format::medit_binary, "binary Medit", {".meshb"}},
    {Format::su2, "SU2", {".su2"}},
    {Format::adcirc, "ADCIRC or SCHISM", {".grd", ".14", ".gr3", ".ll", ".ic"}},
    {Format::sms_2dm, "SMS 2dm", {".2dm"}},
    {Format::triangle, "Triangle", {".ele", ".node"}},
    {Format::freefem, "FreeFEM", {".msh"}},
    {Format::obj, "OBJ", {".obj"}},
    {Format::off, "OFF", {".off"}},
    {Format::ply, "PLY", {".ply"}},
    {Format::stl, "STL", {".stl"}},
    {Format::abaqus, "Abaqus", {".inp"}},
    {Format::exodus, "Exodus II", {".exo", ".e", ".g", ".gen", ".ex2"}},
    {Format::ugrid, "UGRID", {".nc", ".nc4", ".cdf"}},
    {Format::selafin, "Selafin", {".slf", ".ser", ".srf", ".geo", ".res"}},
};

const Description& describe(Format format) { return descriptions[static_cast<int>(format)]; }

/// The formats that begin with a signature or a keyword.
std::optional<Format> by_signature(const InputFile& file) {
  if (is_hdf5(file.bytes) || is_netcdf(file.bytes)) {
    // UGRID's reader asks the library, and names what is not its own.
    const bool exodus = file.bytes.find("num_el_blk") != std::string::npos && !mentions_ugrid(file.bytes);
    return exodus ? Format::exodus : Format::ugrid;
  }
  if (is_selafin(file.bytes)) return Format::selafin;
  if (is_binary_stl(file.bytes)) return Format::stl;
  if (is_binary_medit(file.bytes)) return Format::medit_binary;
  Scanner plain(file.bytes, file.name());
  if (plain.peek().starts_with('<')) {
    if (plain.rest().substr(0, recognised_bytes).find("<VTKFile") != std::string_view::npos) return Format::vtk_xml;
  }
  if (plain.accept("#vtk") || (plain.accept("#") && plain.accept("vtk"))) {
    if (plain.accept("DataFile")) return Format::vtk_legacy;
  }
  Scanner in(file.bytes, file.name(), su2_syntax);
  in.more();
  const std::string_view word = in.word();
  if (same(word, "$MeshFormat") || same(word, "$Comments") || same(word, "$NOD")) return Format::gmsh;
  if (same(word, "MeshVersionFormatted") || same(word, "Dimension")) return Format::medit_text;
  if (same(word, "MESH2D")) return Format::sms_2dm;
  if (word.starts_with('*') && has_line(file.bytes, {"*Heading", "*Node", "*Part", "*Include"})) return Format::abaqus;
  if (same(word, "ply")) return Format::ply;
  if (find_off_keyword(word) != std::string_view::npos) return Format::off;
  if (same(word, "solid") && has_line(file.bytes, {"facet"})) return Format::stl;
  for (const char* keyword : {"NDIME", "NZONE", "IZONE", "NELEM", "NPOIN", "NMARK"}) {
    if (same(word, keyword) && in.at_number()) return Format::su2;
  }
  return std::nullopt;
}

/// How many numbers the line starts with, up to 5. Moves to the next line.
int numbers_on_line(Scanner& in) {
  int count = 0;
  for (; count < 5 && in.at_number(); ++count) in.word();
  in.next_line();
  return count;
}

/// A count, and then the dimension of the nodes or the size of the triangles; numbered records follow.
bool looks_like_triangle(const InputFile& file) {
  Scanner in(file.bytes, file.name(), triangle_syntax);
  if (!in.more() || !in.at_number()) return false;
  in.word();
  const bool kind = in.accept("2") || in.accept("3") || in.accept("6");
  const int further = numbers_on_line(in);
  return kind && further <= 2 && numbers_on_line(in) >= 3;
}

/// Three counts, and then nodes of three numbers each. So may Triangle's .node begin, but no triangles follow there.
bool looks_like_freefem(const InputFile& file) {
  Scanner in(file.bytes, file.name(), freefem_syntax);
  in.more();
  for (int line = 0; line < 2; ++line) {
    if (numbers_on_line(in) != 3) return false;
  }
  if (is_extension_of(Format::freefem, extension_of(file.path))) return true;
  int numbers = 3;
  while (numbers == 3) numbers = numbers_on_line(in);
  return numbers == 4;
}

bool looks_like_obj(const InputFile& file) {
  Scanner in(file.bytes, file.name(), {.comments = "#"});
  const auto starts = [&](const char* keyword) { return in.accept(keyword); };
  return std::ranges::any_of(std::array{"v", "vt", "vn", "o", "g", "s", "mtllib", "usemtl"}, starts) &&
         has_line(file.bytes, {"v ", "v\t"});
}

/// For a title, a line of counts, and then a node's number, position and depth: how many counts. Otherwise 0.
int adcirc_counts(const InputFile& file) {
  Scanner in(file.bytes, file.name(), adcirc_syntax);
  in.line();
  in.more();
  const int counts = numbers_on_line(in);
  return numbers_on_line(in) >= 4 ? counts : 0;
}

void refuse_known_strangers(const InputFile& file) {
  constexpr std::pair<std::string_view, const char*> signatures[] = {
      {"\xFF\xFE", "the file is UTF-16 text; save it as UTF-8 or ASCII"},
      {"\xFE\xFF", "the file is UTF-16 text; save it as UTF-8 or ASCII"},
      {"\x1F\x8B", "the file is compressed with gzip; unpack it first"},
      {"PK\3\4", "the file is a zip archive; unpack it first"},
      {"version https://git-lfs", "the file is a Git LFS pointer, not the mesh itself"},
  };
  if (trim(file.bytes).empty()) file.fail("the file is empty");
  for (const auto& [signature, cause] : signatures) {
    if (file.bytes.starts_with(signature)) file.fail(cause);
  }
}

}  // namespace

bool mentions_ugrid(std::string_view bytes) {
  return std::ranges::any_of(std::array{"topology_dimension", "face_node_connectivity", "nNetNode"},
                             [&](const char* word) { return bytes.find(word) != std::string_view::npos; });
}

bool is_binary_medit(std::string_view bytes) {
  using namespace std::string_view_literals;
  return bytes.starts_with("\1\0\0\0"sv) || bytes.starts_with("\0\0\0\1"sv);
}

bool is_selafin(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view length = bytes.substr(0, 4);
  return (length == "\0\0\0P"sv || length == "P\0\0\0"sv) && bytes.size() >= 88 && bytes.substr(84, 4) == length;
}

bool is_binary_stl(std::string_view bytes) {
  constexpr std::size_t head = stl_title_bytes + sizeof(std::uint32_t);
  return bytes.size() > head &&
         bytes.size() - head == stl_facet_bytes * load<std::uint32_t>(&bytes[stl_title_bytes], false);
}

std::size_t find_off_keyword(std::string_view word) {
  const std::string text = lower_case(word.substr(0, 32));
  const std::size_t at = text.find_first_not_of("stcn4");
  // Some files have no blank between the keyword and the first count.
  const bool found = at != std::string::npos && text.compare(at, 3, "off") == 0 &&
                     text.find_first_not_of("0123456789", at + 3) == std::string::npos;
  return found ? at : std::string_view::npos;
}

bool has_line(std::string_view bytes, std::initializer_list<std::string_view> starts) {
  for (Scanner in(bytes.substr(0, recognised_bytes), {}); in.more(); in.line()) {
    if (std::ranges::any_of(starts, [&](std::string_view start) { return begins(in.rest(), start); })) return true;
  }
  return false;
}

Format recognise(const InputFile& file) {
  refuse_known_strangers(file);
  const std::string extension = extension_of(file.path);
  // An ADCIRC title can be any text, even another format's first word.
  const int counts = adcirc_counts(file);
  const bool adcirc = counts == 2;
  if (adcirc && is_extension_of(Format::adcirc, extension)) return Format::adcirc;
  if (const std::optional<Format> format = by_signature(file)) return *format;
  if (is_extension_of(Format::triangle, extension) && !adcirc) return Format::triangle;
  // With no keyword, an OFF file starts as those of FreeFEM and Triangle do.
  if (is_extension_of(Format::off, extension)) return Format::off;
  if (looks_like_freefem(file)) return Format::freefem;
  if (looks_like_triangle(file)) return Format::triangle;
  // The models read two counts and pass over whatever follows them.
  if (adcirc || (counts > 2 && is_extension_of(Format::adcirc, extension))) return Format::adcirc;
  refuse_foreign(file);
  if (has_line(file.bytes, {"*Node"})) return Format::abaqus;
  if (looks_like_obj(file)) return Format::obj;
  if (counts > 2) return Format::adcirc;
  // The reader of the format that the extension names can say best what is wrong.
  for (const Description& known : descriptions) {
    if (known.format != Format::vtk_legacy && is_extension_of(known.format, extension)) return known.format;
  }
  std::string names;
  for (const Description& known : descriptions) names += cat(names.empty() ? "" : ", ", known.name);
  file.fail(cat("line 1: ", quote(Scanner(file.bytes, {}).line()),
                " does not begin a file in any of these formats: ", names));
}

std::string_view format_name(Format format) { return describe(format).name; }

std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

std::filesystem::path sibling(std::filesystem::path path, std::string extension) {
  const std::string own = path.extension().string();
  if (!own.empty() && own.back() != lower(own.back())) {
    for (char& c : extension) c = is_letter(c) ? static_cast<char>(c - 'a' + 'A') : c;
  }
  return path.replace_extension(extension);
}

bool is_extension_of(Format format, std::string_view extension) {
  const auto& known = describe(format).extensions;
  return !extension.empty() && std::find(known.begin(), known.end(), extension) != known.end();
}

std::string usual_extension(Format format, const std::filesystem::path& path) {
  const std::string own = extension_of(path);
  return is_extension_of(format, own) ? own : std::string(describe(format).extensions[0]);
}

}  // namespace planish::io
