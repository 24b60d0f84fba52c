// Geomview's OFF: http://www.geomview.org/docs/html/OFF.html
#include "io/formats.hpp"
#include "io/native/builder.hpp"
#include "io/rules/labels.hpp"

namespace planish::io {
namespace {

int numbers_ahead(Scanner in) {
  int count = 0;
  for (in.by_line = true; in.at_number(); in.word()) ++count;
  return count;
}

class OffReader {
 public:
  explicit OffReader(Builder& builder)
      : builder_(builder),
        document_(builder.document()),
        in_(document_.file.bytes, document_.file.name(), {.comments = "#"}) {}

  void run() {
    keyword();
    const std::size_t nodes = in_.count(4, "vertices");
    const std::size_t faces = in_.count(4, "faces");
    in_.by_line = true;
    vertices(nodes);
    read_faces(faces);
    if (in_.next_line() && in_.at_number()) in_.fail("there are more faces than the header says");
  }

 private:
  /// Letters before OFF say what a vertex has besides its place.
  void keyword() {
    const std::string_view word = in_.peek();
    const std::size_t at = find_off_keyword(word);
    if (at == std::string_view::npos) return;
    prefix_ = lower_case(word.substr(0, at));
    in_.seek(in_.position() + at + 3);
    if (in_.accept("BINARY")) in_.fail("binary OFF is not read; save the mesh as text");
    if (prefix_.find('4') != std::string::npos) in_.fail("OFF with homogeneous coordinates is not read");
    // The small letter says that a number comes before the counts.
    const int numbers = numbers_ahead(in_);
    if (!word.substr(0, at).ends_with('n') || numbers == 2 || numbers == 3) return;
    prefix_.pop_back();
    const std::int64_t dimension = in_.integer("the dimension");
    if (dimension != 2 && dimension != 3) in_.fail(cat("the dimension is ", dimension, ", not 2 or 3"));
    dimension_ = static_cast<int>(dimension);
  }

  /// The first vertex shows how many numbers a colour has.
  std::vector<std::size_t> add_fields() {
    Scanner ahead = in_;
    ahead.next_line();
    const int numbers = numbers_ahead(ahead) - dimension_;
    const int normal = prefix_.find('n') != std::string::npos ? dimension_ : 0;
    const int texture = prefix_.starts_with("st") ? 2 : 0;
    const int color = numbers - normal - texture;
    if (color > 4) ahead.fail(cat("a vertex has ", numbers + dimension_, " numbers; give each a line of its own"));
    std::vector<std::size_t> columns;
    for (const auto& [name, components] : {std::pair{"Normals", normal}, {"color", color}, {"texture", texture}}) {
      if (components > 0) columns.push_back(builder_.add_field(document_, name, components));
    }
    return columns;
  }

  void vertices(std::size_t count) {
    builder_.expect_nodes(in_, count, document_);
    const std::vector<std::size_t> columns = add_fields();
    std::vector<Field>& fields = builder_.extras.fields;
    for (std::size_t node = 0; node < count; ++node) {
      in_.next_line();
      builder_.add_node(builder_.read_node(in_, static_cast<std::int64_t>(node), dimension_));
      for (std::size_t i = 0; i < columns.size(); ++i) {
        for (int k = 0; k < fields[i].components; ++k)
          fields[i].values.push_back(document_.read(in_, columns[i], node, k));
      }
      if (in_.at_number()) in_.expected("the end of the line (is the number of vertices too high?)");
    }
    // Colours run from 0 to 1, or are whole numbers up to 255.
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::vector<double>& values = fields[i].values;
      const bool whole =
          std::ranges::all_of(values, is_whole) && std::ranges::any_of(values, [](double x) { return x > 1; });
      if (fields[i].name == "color" && whole) document_.column_at(columns[i]).storage = Storage::whole_text;
    }
  }

  void read_faces(std::size_t count) {
    builder_.expect_cells(in_, count);
    std::vector<std::int32_t> nodes;
    std::vector<std::int64_t> colors(count);
    for (std::size_t face = 0; face < count; ++face) {
      in_.next_line();
      const auto id = static_cast<std::int64_t>(face);
      const std::int64_t size = in_.integer("the number of a face's vertices");
      if (const std::string why = check_sides(id, size); !why.empty()) in_.fail(why);
      const CellRecord record{.position = in_.position()};
      nodes.resize(size);
      for (std::int32_t& node : nodes) node = builder_.node(in_, in_.integer("a vertex's number"));
      if (in_.remaining() == 0) warn(builder_.mesh, Code::maybe_truncated, open_ended);
      builder_.add_cell(id, nodes, 0, record);
      while (in_.at_number()) colors[face] = joined(joined(colors[face], 1), to_tag(in_.real("a face's colour")));
    }
    builder_.hide_collapsed();
    add_labels(builder_.mesh, builder_.extras.elements, std::move(colors), "the faces' colours");
  }

  Builder& builder_;
  Document& document_;
  Scanner in_;
  std::string prefix_;
  int dimension_ = 3;
};

}  // namespace

void read_off(Builder& builder) { OffReader(builder).run(); }

}  // namespace planish::io
