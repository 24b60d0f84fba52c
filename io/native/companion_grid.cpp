// SCHISM's .gr3, .ll and .ic files as companions: the mesh's nodes with a value each, and perhaps its elements again.
#include <cmath>

#include "io/formats.hpp"
#include "io/native/companion_points.hpp"
#include "io/rules/arrays.hpp"
#include "io/rules/classes.hpp"

namespace planish::io {
namespace {

/// A copy of the depth may be rounded by this share of its range. More could take flags for a shallow bed.
constexpr double coarsest_depth = 1e-3;

/// How many values follow the number and the coordinates on the next line.
std::size_t count_values(Scanner in) {
  in.next_line();
  std::size_t count = 0;
  for (double value = 0; in.advance() && parse_real(in.rest(), value) == in.peek().size(); in.word()) ++count;
  return std::max<std::size_t>(count, 3) - 3;
}

/// The field of the mesh's own file that these values repeat, or null.
const Field* repeated_depth(const Source& source, const std::vector<double>& values) {
  const auto depth = std::ranges::find(source.extras.fields, "depth", &Field::name);
  if (depth == source.extras.fields.end() || depth->components != 1) return nullptr;
  const auto [low, high] = std::ranges::minmax(depth->values);
  const double coarsest = std::min(1.0, coarsest_depth * (high - low));
  const auto alike = [&](double a, double b) { return print_alike(a, b, coarsest); };
  return std::ranges::equal(values, depth->values, alike) ? &*depth : nullptr;
}

class GridCompanion {
 public:
  explicit GridCompanion(const CompanionReader& reader)
      : reader_(reader), in_(document_.file.bytes, document_.file.name(), adcirc_syntax) {}

  void run() {
    in_.line();
    in_.more();
    const std::size_t elements = in_.count(0, "elements");
    reader_.expect_node_count(in_);
    read_nodes();
    reader_.check_end(in_);
    if (Scanner ahead = in_; elements != 0 && ahead.next_line() && ahead.at_number()) read_elements(elements);
    std::vector<Field> followed;
    for (std::size_t i = 0; i < values_.size(); ++i) followed.push_back(add_field(i));
    reader_.companion.as_filed = [points = CompanionPoints(reader_, std::move(points_)),
                                  followed = std::move(followed)](const Mesh& mesh) {
      Mesh filed;
      filed.points = points.now(mesh);
      for (const Field& old : followed) {
        const Field* field = find_like(mesh.fields, old);
        if (field != nullptr && field->values != old.values) filed.fields.push_back(*field);
      }
      return filed;
    };
  }

 private:
  void read_nodes() {
    const std::size_t nodes = reader_.mesh.node_count();
    values_.resize(count_values(in_));
    // The columns of the values come first, and are named once it is known what they hold.
    for (std::size_t i = 0; i < values_.size(); ++i) document_.add_column({"value"});
    const std::size_t coordinates = document_.add_column({});
    document_.expect(in_.checked(static_cast<std::int64_t>(nodes), 2 * (3 + values_.size()), "nodes") *
                     (2 + values_.size()));
    points_.resize(3 * nodes);
    for (std::size_t node = 0; node < nodes; ++node) {
      in_.next_line();
      const std::int64_t number = in_.integer("a node's number");
      if (number != node_number(reader_.mesh, node)) {
        in_.fail(cat("node ", number, " stands where the mesh has node ", node_number(reader_.mesh, node)));
      }
      for (const int axis : {0, 1}) {
        const double value = points_[3 * node + axis] = document_.read(in_, coordinates, node, axis);
        if (!std::isfinite(value)) in_.fail(cat("node ", number, " has a coordinate that is not finite"));
      }
      for (std::size_t i = 0; i < values_.size(); ++i) {
        const Placed value = document_.parse(in_, i);
        values_[i].push_back(document_.note(value, i, node, 0));
        const auto text =
            std::string_view(document_.file.bytes).substr(value.position, in_.position() - value.position);
        only_integers_ = only_integers_ && text.find_first_not_of("+-0123456789") == std::string_view::npos;
      }
    }
  }

  void read_elements(std::size_t count) {
    const Mesh& mesh = reader_.mesh;
    if (count != mesh.cell_count()) {
      document_.file.fail(cat("line 2: there are ", count, " elements, but the mesh has ", mesh.cell_count()));
    }
    document_.expect_triangles(count);
    for (std::size_t cell = 0; cell < count; ++cell) {
      in_.next_line();
      const std::int64_t number = in_.integer("an element's number");
      const auto differs = [&] { in_.fail(cat("element ", number, " has other nodes than in the mesh")); };
      const NodeSpan nodes = nodes_of_cell(mesh, cell);
      if (nodes.size() > 4 || in_.integer("an element's number of nodes") != std::ssize(nodes)) differs();
      CellRecord record{.position = in_.position(), .element = static_cast<std::uint32_t>(cell)};
      std::array<std::int64_t, 4> own{};
      std::array<std::int64_t, 4> meshes{};
      for (std::size_t k = 0; k < nodes.size(); ++k) {
        own[k] = in_.integer("a node's number");
        meshes[k] = node_number(reader_.mesh, nodes[k]);
      }
      if (!std::ranges::is_permutation(own, meshes)) differs();
      if (nodes.size() != 3) continue;
      for (std::size_t k = 0; k < 3; ++k) {
        record.corners[k] = static_cast<std::uint8_t>(std::ranges::find(meshes, own[k]) - meshes.begin());
      }
      document_.note(record);
    }
  }

  /// Returns the field that the column is written from, as it is now.
  Field add_field(std::size_t i) {
    Column& column = document_.column_at(i);
    if (const Field* depth = repeated_depth(reader_.source, values_[i])) {
      column.field = depth->name;
      return *depth;
    }
    Field field{reader_.field_name(values_.size() == 1 ? "" : cat(i + 1)), 1, std::move(values_[i])};
    column.field = field.name;
    if (looks_like_classes(field.values, reader_.mesh)) {
      field.kind = FieldKind::classes;
      if (only_integers_ && std::ranges::all_of(field.values, is_whole)) column.storage = Storage::whole_text;
    }
    reader_.add(field);
    return field;
  }

  const CompanionReader& reader_;
  Document& document_ = reader_.document();
  Scanner in_;
  std::vector<double> points_;
  std::vector<std::vector<double>> values_;  ///< by column
  bool only_integers_ = true;                ///< as the values are spelled, which a model may then insist on
};

}  // namespace

void read_grid_companion(const CompanionReader& reader) { GridCompanion(reader).run(); }

}  // namespace planish::io
