#include "io/native/medit_file.hpp"

#include <optional>

#include "io/formats.hpp"

namespace planish::io {
namespace {

struct Name {
  std::string_view text;
  int code;
  std::optional<Unsupported> refused{};
  bool of_triangles = false;
  /// For a section that could give second-order cells another meaning: the numbers that leave them as VTK has them.
  std::string_view usual{};
};

constexpr auto volume_kind = Unsupported::solid;
constexpr auto curved_kind = Unsupported::high_order;

// clang-format off
constexpr Name known[] = {
    {"MeshVersionFormatted", 1}, {"Dimension", 3}, {"Vertices", 4}, {"Edges", 5}, {"Triangles", 6},
    {"Quadrilaterals", 7}, {"Quadrangles", 7}, {"Corners", 13}, {"RequiredVertices", 15}, {"RequiredEdges", 16},
    {"RequiredTriangles", 17}, {"RequiredQuadrilaterals", 18}, {"End", 54}, {"SolAtVertices", 62},
    {"PeriodicVertices", 82}, {"PeriodicEdges", 83}, {"EdgesP2", 25}, {"TrianglesP2", 24}, {"QuadrilateralsQ2", 27},
    {"BezierBasis", 126, {}, false, "0"}, {"EdgesP2Ordering", 127, {}, false, "3 0 2 1"},
    {"TrianglesP2Ordering", 129, {}, false, "6 200 020 002 110 011 101"},
    {"QuadrilateralsQ2Ordering", 131, {}, false, "9 00 20 22 02 10 21 12 01 11"},
    {"NormalAtTriangleVertices", 21, {}, true}, {"SolAtTriangles", 64, {}, true}, {"ISolAtTriangles", 72, {}, true},
    {"PeriodicTriangles", 84, {}, true},
    {"Tetrahedra", 8, volume_kind}, {"Prisms", 9, volume_kind}, {"Pentahedra", 9, volume_kind},
    {"Hexahedra", 10, volume_kind}, {"Hexaedra", 10, volume_kind}, {"Pyramids", 49, volume_kind},
    {"Polyhedra", 46, volume_kind}, {"TetrahedraP2", 30, volume_kind}, {"HexahedraQ2", 33, volume_kind},
    {"PrismsP2", 86, volume_kind}, {"PyramidsP2", 87, volume_kind},
    {"EdgesP3", 92, curved_kind}, {"EdgesP4", 93, curved_kind},
    {"TrianglesP3", 90, curved_kind}, {"TrianglesP4", 91, curved_kind},
    {"QuadrilateralsQ3", 88, curved_kind},
    {"QuadrilateralsQ4", 89, curved_kind}, {"Polygons", 47, Unsupported::polygon}};
// clang-format on

template <class Match>
const Name* find_name(const Match& match) {
  const Name* found = std::find_if(std::begin(known), std::end(known), match);
  return found == std::end(known) ? nullptr : found;
}

/// A count, and then so many lines of any words, keywords too.
void skip_text(Scanner& in) {
  if (!in.at_number()) return;
  for (std::size_t left = in.count(2, "lines of text"); left > 0;) {
    if (in.remaining() == 0) in.expected("a line of text");
    if (!trim(in.line()).empty()) --left;
  }
}

enum class Kind { scalar = 1, vector, symmetric, matrix };

/// Where each of a solution's numbers goes in its field. Medit's 3D order is xx xy yy xz yz zz.
std::vector<int> layout(Kind kind, int dimension) {
  if (kind == Kind::symmetric && dimension == 3) return {0, 3, 1, 5, 4, 2};
  const int sizes[] = {1, dimension, 3, dimension * dimension};
  std::vector<int> places(sizes[static_cast<int>(kind) - 1]);
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = static_cast<int>(i);
  return places;
}

std::vector<Kind> read_kinds(Scanner& in, std::size_t nodes) {
  std::vector<Kind> kinds(in.checked(in.number<std::int32_t>("the number of solutions"), 2 * nodes + 2, "solutions"));
  for (Kind& kind : kinds) {
    const std::int64_t code = in.number<std::int32_t>("a solution's type");
    if (code < 1 || code > 4) in.fail(cat("the solution type ", code, " is not 1, 2, 3 or 4"));
    kind = static_cast<Kind>(code);
  }
  return kinds;
}

std::size_t find_metric(const Scanner& in, const std::vector<Kind>& kinds) {
  for (const Kind wanted : {Kind::symmetric, Kind::matrix, Kind::scalar}) {
    const auto found = std::find(kinds.begin(), kinds.end(), wanted);
    if (found != kinds.end()) return found - kinds.begin();
  }
  in.fail("no solution is a tensor or an edge length");
}

}  // namespace

MeditFile::MeditFile(Document& file) : document(file), in(file.file.bytes, file.file.name(), {.comments = "#"}) {
  if (!is_binary_medit(file.file.bytes)) return;
  in.binary = true;
  in.swapped = in.number<std::int32_t>("the header") != 1;
  const std::int64_t version = in.number<std::int32_t>("the header");
  if (version < 1 || version > 4) in.fail(cat("the binary Medit version is ", version, ", not 1 to 4"));
  storage_ = version == 1 ? Storage::float32 : Storage::float64;
  wide_positions_ = version >= 3;
  wide_ = version == 4;
}

/// The next keyword's code and, in a binary file, where its section ends.
int MeditFile::next_code(std::size_t& end) {
  if (!in.binary) {
    if (in.at_number()) in.expected("a keyword (is the count before it too low?)");
    const std::string_view word = in.word();
    if (word.starts_with('"')) in.line();
    if (same(word, "Comments") || same(word, "ReferenceStrings")) skip_text(in);
    const Name* name = find_name([&](const Name& candidate) { return same(candidate.text, word); });
    return name == nullptr ? 0 : name->code;
  }
  const auto code = static_cast<int>(in.number<std::int32_t>("a keyword; there is no End"));
  if (code == static_cast<int>(Keyword::end)) {
    if (in.remaining() > 8) in.fail("there is data after End (is a count too low?)");
  } else {
    end = wide_positions_ ? in.number<std::int64_t>("a section") : in.number<std::uint32_t>("a section");
  }
  return code;
}

void MeditFile::expect_usual(std::string_view section, std::string_view digits) {
  for (const char digit : digits) {
    if (digit == ' ' || integer("a whole number") == digit - '0') continue;
    in.fail(cat(section, " is not the usual one; second-order cells must list points on them, corners first"));
  }
}

void MeditFile::pass_unknown(int code, std::size_t end) {
  if (!in.binary) {
    while (in.at_number()) in.word();
  } else if (end < in.position() || end - in.position() > in.remaining()) {
    in.fail(cat("the section with the keyword ", code, " ends outside the file"));
  } else {
    in.seek(end);
  }
}

Keyword MeditFile::next() {
  while (in.binary || in.more()) {
    std::size_t end = 0;
    const int code = next_code(end);
    const Name* name = find_name([&](const Name& candidate) { return candidate.code == code; });
    const auto keyword = static_cast<Keyword>(code);
    if (name == nullptr || keyword == Keyword::version) {
      pass_unknown(code, end);
    } else if (name->of_triangles) {
      triangle_data = name->text;
      pass_unknown(code, end);
    } else if (!name->usual.empty()) {
      expect_usual(name->text, name->usual);
    } else if (name->refused) {
      if (integer("a count") != 0) in.fail(refusal("each cell of this section", name->text, *name->refused));
    } else if (keyword == Keyword::dimension) {
      const std::int64_t value = in.number<std::int32_t>("the dimension");
      if (value != 2 && value != 3) in.fail(cat("the dimension is ", value, ", not 2 or 3"));
      dimension = static_cast<int>(value);
    } else {
      ended = keyword == Keyword::end;
      if (dimension == 0 && (keyword == Keyword::vertices || keyword == Keyword::solution)) {
        in.fail(cat("Dimension must come before ", name->text));
      }
      return keyword;
    }
  }
  return Keyword::end;
}

std::size_t MeditFile::count(std::size_t numbers, std::string_view things) {
  return in.checked(integer(cat("the number of ", things)), numbers * (in.binary ? 4 : 2), things);
}

void MeditFile::skip(std::size_t numbers) {
  for (std::size_t left = numbers * count(numbers, "records"); left > 0; --left) integer("a whole number");
}

std::vector<Field> MeditFile::solution(std::size_t nodes, Names& names, bool with_metric) {
  return solution(
      nodes, [&](std::string_view wanted, std::size_t /*count*/) { return names.unique(wanted); }, with_metric);
}

std::vector<Field> MeditFile::solution(std::size_t nodes, const Namer& name_of, bool with_metric) {
  const std::size_t length = count(1, "values");
  if (length != nodes) in.fail(cat("there are values for ", length, " nodes, but the mesh has ", nodes));
  const std::vector<Kind> kinds = read_kinds(in, nodes);
  const std::size_t metric = with_metric ? find_metric(in, kinds) : kinds.size();
  std::vector<Field> fields;
  std::vector<std::pair<std::size_t, std::vector<int>>> columns;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    // An edge length is held as its tensor, which is what the smoother interpolates.
    const bool size = i == metric && kinds[i] == Kind::scalar;
    const std::string name = name_of(i == metric ? "metric" : cat("solution_", i + 1), kinds.size());
    columns.emplace_back(document.add_column({name, storage_, in.swapped, size}), layout(kinds[i], dimension));
    const std::size_t components = size ? 3 : columns.back().second.size();
    fields.push_back({name, static_cast<int>(components), std::vector<double>(nodes * components)});
  }
  for (std::size_t node = 0; node < nodes; ++node) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      double* values = &fields[i].values[node * fields[i].components];
      for (const int place : columns[i].second) values[place] = document.read(in, columns[i].first, node, place);
      if (i == metric && kinds[i] == Kind::scalar) values[2] = values[0];
    }
  }
  if (with_metric) std::swap(fields[0], fields[metric]);
  return fields;
}

}  // namespace planish::io
