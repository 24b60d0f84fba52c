// Telemac's Selafin: Fortran records, each between two copies of its length. The lengths tell the byte order and the
// precision, since the word in the title is often missing or wrong.
#include <optional>
#include <utility>

#include "io/native/builder.hpp"
#include "io/rules/classes.hpp"
#include "io/side_counts.hpp"

namespace planish::io {
namespace {

constexpr std::size_t word_bytes = sizeof(std::int32_t);
constexpr std::size_t title_bytes = 80;
constexpr std::size_t name_bytes = 16;  ///< of a variable, and of its unit
constexpr std::size_t date_bytes = 6 * word_bytes;

/// Places in IPARAM.
enum Parameter : std::uint8_t { x_origin = 2, y_origin = 3, planes = 6, interface_nodes = 8, parameter_count = 10 };

/// Of a longer history only the last step is resampled. The first limit leaves room in a VTK file; at the second, the
/// values take about 700 MB.
constexpr std::size_t most_fields = max_vtk_arrays - 48;
constexpr std::size_t most_values = std::size_t{1} << 24U;

/// Where a record's real numbers start, and how they are kept.
struct Reals {
  std::size_t position = 0;
  Storage storage = Storage::float32;
};

struct Variable {
  std::string name;
  std::string unit;  ///< as `loose_name` gives it
  std::vector<Reals> steps{};

  [[nodiscard]] bool is_bed() const { return same(name, "BOTTOM") || same(name, "FOND"); }
  [[nodiscard]] bool names_zones() const {
    const std::string text = lower_case(name);
    return text.starts_with("zone") || text.ends_with("_id") || text.ends_with(" id");
  }
  /// These often start from a few whole numbers, as behind a dam, and must stay consistent with the bed.
  [[nodiscard]] bool describes_flow() const { return unit == "m" || unit == "m/s" || unit == "m2/s"; }
};

class SelafinReader {
 public:
  explicit SelafinReader(Builder& builder) : builder_(builder), in_(document_.file.bytes, document_.file.name()) {
    in_.binary = true;
    in_.swapped = in_.remaining() >= word_bytes && load<std::uint32_t>(in_.rest().data(), false) != title_bytes;
  }

  void run() {
    record("the title", title_bytes);
    read_variables();
    const auto parameters = integers<parameter_count>("the parameters");
    if (next_length() == date_bytes) record("the date", date_bytes);
    read_mesh(parameters);
    builder_.set_origin({static_cast<double>(parameters[x_origin]), static_cast<double>(parameters[y_origin]), 0});
    add_fields(find_steps());
  }

 private:
  [[nodiscard]] std::optional<std::size_t> next_length() const {
    if (in_.remaining() < word_bytes) return std::nullopt;
    return load<std::uint32_t>(in_.rest().data(), in_.swapped);
  }

  /// Passes over a record, and returns a cursor at its content.
  Scanner record(std::string_view what, std::size_t bytes) {
    const std::string name = cat("the record of ", what);
    const auto expect_length = [&](const char* verb) {
      const std::int64_t length = in_.number<std::uint32_t>(name);
      if (std::cmp_not_equal(length, bytes)) in_.fail(cat(name, verb, " with the length ", length, ", not ", bytes));
    };
    expect_length(" starts");
    Scanner content = in_;
    in_.take(bytes, name);
    expect_length(" ends");
    return content;
  }

  template <std::size_t Count>
  std::array<std::int64_t, Count> integers(std::string_view what) {
    Scanner from = record(what, Count * word_bytes);
    std::array<std::int64_t, Count> values{};
    for (std::int64_t& value : values) value = from.number<std::int32_t>(what);
    return values;
  }

  /// The length that the next record should have, if it is one of so many real numbers.
  [[nodiscard]] std::size_t length_of_reals(std::size_t count) const {
    const std::size_t doubles = count * sizeof(double);
    const bool single = next_length() == doubles / 2 || (next_length() != doubles && builder_.mesh.single_precision);
    return single ? doubles / 2 : doubles;
  }

  Reals reals(std::string_view what, std::size_t count) {
    const std::size_t bytes = length_of_reals(count);
    return {record(what, bytes).position(), bytes == count * sizeof(float) ? Storage::float32 : Storage::float64};
  }

  /// Whether the file ends inside the next record. One of a wrong length is left for `record` to refuse.
  [[nodiscard]] bool is_cut(std::size_t count) const {
    const std::size_t bytes = length_of_reals(count);
    return next_length().value_or(bytes) == bytes && in_.remaining() < bytes + 2 * word_bytes;
  }

  [[nodiscard]] Scanner at(const Reals& numbers) const {
    Scanner from = in_;
    from.seek(numbers.position);
    return from;
  }

  /// The second count is of variables that Telemac passes on without knowing them. They are laid out as the others.
  void read_variables() {
    for (const std::int64_t count : integers<2>("the numbers of variables")) {
      for (std::size_t left = in_.checked(count, 2 * name_bytes, "variables"); left > 0; --left) {
        const std::size_t number = variables_.size() + 1;
        const std::string_view text = record(cat("the name of variable ", number), 2 * name_bytes).rest();
        const auto part = [&](std::size_t start) {
          const std::string_view padded = text.substr(start, name_bytes);
          return to_utf8(trim(padded.substr(0, padded.find('\0'))));
        };
        variables_.push_back({part(0).empty() ? cat("variable_", number) : part(0), loose_name(part(name_bytes))});
      }
    }
  }

  void read_mesh(const std::array<std::int64_t, parameter_count>& parameters) {
    const auto sizes = integers<4>("the mesh's sizes");
    const std::int64_t corners = sizes[2];
    if (corners == 6 || (corners == 4 && parameters[planes] > 1)) {
      in_.fail(refusal("each element", corners == 6 ? "a prism" : "a tetrahedron", Unsupported::solid));
    }
    if (corners != 3 && corners != 4) in_.fail(cat("the elements have ", corners, " nodes, not 3 or 4"));
    const Shape shape{static_cast<std::size_t>(corners)};
    const std::size_t elements = in_.checked(sizes[0], shape.size * word_bytes, "elements");
    const std::size_t nodes = in_.checked(sizes[1], 3 * word_bytes, "nodes");
    Scanner cells = record("the elements (IKLE)", elements * shape.size * word_bytes);
    record("the boundary's numbers (IPOBO)", nodes * word_bytes);
    read_nodes(nodes);
    builder_.read_elements(cells, elements, [&](Scanner& from, std::size_t index) {
      return Element{static_cast<std::int64_t>(index) + 1, builder_.read_cell(from, shape)};
    });
    if (parameters[interface_nodes] > 0) pin_boundary();
  }

  void read_nodes(std::size_t count) {
    const Reals xs = reals("the x coordinates", count);
    builder_.expect_nodes(in_, count, document_, xs.storage);
    Scanner x = at(xs);
    Scanner y = record("the y coordinates", in_.position() - word_bytes - xs.position);
    for (std::int64_t id = 1; std::cmp_less_equal(id, count); ++id) {
      builder_.add_node({id, 2, false, {builder_.read_coordinate(x, id), builder_.read_coordinate(y, id)}});
    }
    builder_.close_nodes(in_);
  }

  /// A partition's file does not say which parts of its boundary meet other partitions, so none may slide.
  void pin_boundary() {
    Mesh& mesh = builder_.mesh;
    std::vector<NodeSpan> faces;
    builder_.extras.elements.for_each(mesh, [&](std::size_t /*element*/, NodeSpan nodes) { faces.push_back(nodes); });
    const SideCounts sides(faces.size(), [&](std::size_t face) { return faces[face]; });
    for (const auto& [a, b] : sides.boundary()) {
      pin(mesh, a);
      pin(mesh, b);
    }
  }

  bool find_step(std::size_t step) {
    if (is_cut(1)) return false;
    reals(cat("the time of step ", step), 1);
    const std::size_t nodes = builder_.mesh.node_count();
    for (Variable& variable : variables_) {
      if (is_cut(nodes)) return false;
      variable.steps.push_back(reals(cat(quote(variable.name), " at step ", step), nodes));
    }
    return true;
  }

  /// Returns how many time steps are whole.
  std::size_t find_steps() {
    std::size_t steps = 0;
    bool cut = false;
    while (!cut && in_.remaining() != 0) {
      cut = !find_step(steps + 1);
      steps += cut ? 0 : 1;
    }
    if (cut) {
      warn(
          builder_.mesh, Code::maybe_truncated,
          cat("the file ends inside time step ", steps + 1, "; what there is of that step is kept, and not resampled"));
    } else if (steps == 0 && !variables_.empty()) {
      warn(builder_.mesh, Code::maybe_truncated, "the file names variables but has no time step; it may be cut short");
    }
    return steps;
  }

  void add_field(const std::string& name, const Reals& numbers) {
    const std::size_t nodes = builder_.mesh.node_count();
    builder_.reading.spend(nodes * sizeof(double), document_.file.name());
    const std::size_t column = builder_.add_field(document_, name, 1, numbers.storage, in_.swapped);
    std::vector<double>& values = builder_.extras.fields.back().values;
    make_room(values, nodes);
    Scanner from = at(numbers);
    for (std::size_t node = 0; node < nodes; ++node) values.push_back(document_.read(from, column, node, 0));
  }

  void add_fields(std::size_t steps) {
    if (steps == 0 || variables_.empty()) return;
    const std::size_t count = steps * variables_.size();
    const bool all = steps == 1 || (count <= most_fields && count * builder_.mesh.node_count() <= most_values);
    const std::size_t first = all ? 1 : steps;
    document_.expect((steps + 1 - first) * variables_.size() * builder_.mesh.node_count());
    for (std::size_t step = first; step <= steps; ++step) {
      for (const Variable& variable : variables_) {
        add_field(name_at_step(variable.name, step, steps), variable.steps[step - 1]);
      }
    }
    set_kinds();
    if (all) return;
    warn(builder_.mesh, Code::not_resampled,
         cat("of ", steps, " time steps only the last is resampled; steps 1 to ", steps - 1,
             " are kept as they are, and VTK output lacks them"));
  }

  void set_kinds() {
    Mesh& mesh = builder_.mesh;
    document_.file.blame([&] { mesh.offsets = builder_.extras.elements.face_offsets(); });
    std::vector<Field>& fields = builder_.extras.fields;
    const std::size_t stride = variables_.size();
    for (std::size_t i = 0; i < stride; ++i) {
      const Variable& variable = variables_[i];
      bool coded = !variable.is_bed() && !variable.describes_flow();
      for (std::size_t k = i; k < fields.size() && coded; k += stride) {
        coded = std::ranges::all_of(fields[k].values, is_whole) && looks_like_classes(fields[k].values, mesh);
      }
      for (std::size_t k = i; k < fields.size(); k += stride) {
        if (coded || variable.names_zones()) fields[k].kind = FieldKind::classes;
      }
      if (variable.is_bed()) fields[fields.size() - stride + i].kind = FieldKind::elevation;
    }
  }

  Builder& builder_;
  Document& document_ = builder_.document();
  Scanner in_;
  std::vector<Variable> variables_;
};

}  // namespace

void read_selafin(Builder& builder) { SelafinReader(builder).run(); }

}  // namespace planish::io
