#include "io/native/fort13.hpp"

#include "io/formats.hpp"
#include "io/native/numbering.hpp"
#include "io/rules/arrays.hpp"
#include "io/rules/classes.hpp"

namespace planish::io {
namespace {

/// ADCIRC's own attributes have up to 12. Repeat counts let a few bytes ask for any number.
constexpr std::size_t most_values_per_node = 1024;

enum class Meaning : std::uint8_t {
  quantity,
  classes,    ///< switches, thresholds that act as switches, and codes that select a formula
  structure,  ///< belongs to the listed nodes where they are
  groups,     ///< the same, and the values are the numbers of further nodes
};

/// By the start of the name, since ADCIRC's own spelling of some has varied.
constexpr std::pair<std::string_view, Meaning> meanings[] = {
    {"primitive_weighting", Meaning::classes},
    {"min_and_max_primitive_weighting", Meaning::classes},
    {"surface_submergence_state", Meaning::classes},
    {"surface_canopy_coefficient", Meaning::classes},
    {"wave_refraction_in_swan", Meaning::classes},
    {"swan_local_control", Meaning::classes},
    {"advection_state", Meaning::classes},
    {"elemental_slope_limiter", Meaning::classes},
    {"bridge_pilings", Meaning::structure},
    {"subgrid_barrier", Meaning::structure},
    {"condensed_nodes", Meaning::groups},
    {"mannings_n", Meaning::quantity},
    {"chezy_friction", Meaning::quantity},
    {"quadratic_friction", Meaning::quantity},
    {"bottom_roughness_length", Meaning::quantity},
    {"surface_directional_effective_roughness", Meaning::quantity},
    {"average_horizontal_eddy", Meaning::quantity},
    {"internal_tide_friction", Meaning::quantity},
    {"sea_surface_height_above_geoid", Meaning::quantity},
    {"initial_river_elevation", Meaning::quantity}};

Meaning meaning_of(const NodalAttribute& attribute, const Field& field, const Mesh& mesh) {
  for (const auto& [start, meaning] : meanings) {
    if (begins(attribute.name, start)) return meaning;
  }
  std::vector<double> component(mesh.node_count());
  for (int k = 0; k < field.components; ++k) {
    for (std::size_t node = 0; node < component.size(); ++node) {
      component[node] = field.values[node * field.components + k];
    }
    if (!looks_like_classes(component, mesh)) return Meaning::quantity;
  }
  return Meaning::classes;
}

class AttributeReader {
 public:
  explicit AttributeReader(const CompanionReader& reader)
      : reader_(reader), in_(file_.bytes, file_.name(), adcirc_syntax) {
    for (std::size_t node = 0; node < reader.mesh.node_count(); ++node) numbers_.add(node_number(reader.mesh, node));
    numbers_.index();
  }

  std::vector<NodalAttribute> run() {
    in_.line();
    in_.more();
    reader_.expect_node_count(in_);
    in_.next_line();
    std::vector<NodalAttribute> attributes;
    for (std::size_t left = in_.count(2, "attributes"); left > 0; --left) attributes.push_back(read_heading());
    for (auto next = attributes.begin(); next != attributes.end(); ++next) {
      const std::string_view name = read_name();
      const auto found = std::ranges::find(next, attributes.end(), name, &NodalAttribute::name);
      if (found == attributes.end()) in_.fail(cat(quote(name), " is not among the attributes that still need a list"));
      std::iter_swap(next, found);
      read_list(*next);
    }
    reader_.check_end(in_);
    if (in_.next_line() && in_.at_number()) in_.fail("the last attribute lists more nodes than its count says");
    return attributes;
  }

 private:
  std::string_view read_name() {
    if (!in_.next_line() || in_.at_number()) in_.expected("an attribute's name (is the count before it too low?)");
    return in_.word();
  }

  /// As Fortran reads them: several may run over lines, and "3*0.5" is three.
  void read_values(std::span<double> values) {
    for (std::size_t k = 0; k < values.size();) {
      if (k > 0 && !in_.more_on_line()) in_.next_line();
      const std::string_view word = in_.peek();
      std::size_t repeats = 1;
      if (const std::size_t star = word.find('*'); star != std::string_view::npos) {
        const bool counted = std::from_chars(word.data(), &word[star], repeats).ptr == &word[star];
        if (!counted || repeats == 0 || repeats > values.size() - k) in_.expected("a value");
        in_.seek(in_.position() + star + 1);
      }
      std::ranges::fill(values.subspan(k, repeats), in_.real("a value"));
      k += repeats;
    }
  }

  /// From a name to the count after its units. Those may be blank or "1", and blank lines may come before them.
  void pass_units() {
    in_.line();
    const bool blank = !in_.more_on_line();
    in_.next_line();
    // A count of 1 has one line of defaults after it, and then a name.
    Scanner ahead = in_;
    const bool one = ahead.accept("1") && ahead.next_line() && ahead.next_line() && ahead.at_number();
    if (blank && (one || !std::ranges::all_of(in_.peek(), is_digit))) in_.next_line();
  }

  NodalAttribute read_heading() {
    NodalAttribute attribute{std::string(read_name()), {}};
    pass_units();
    const std::size_t count = in_.count(0, "values at a node");
    if (count < 1 || count > most_values_per_node) {
      in_.fail(cat(quote(attribute.name), " has ", count, " values at a node, not 1 to ", most_values_per_node));
    }
    attribute.defaults.resize(count);
    in_.next_line();
    read_values(attribute.defaults);
    return attribute;
  }

  [[nodiscard]] std::size_t node(std::int64_t number) const {
    const std::int32_t index = numbers_.find(number);
    if (index == Numbering::absent) in_.fail(cat("there is no node ", number));
    return index;
  }

  [[nodiscard]] std::size_t after_line() const {
    Scanner ahead = in_;
    ahead.line();
    return ahead.position();
  }

  void read_list(NodalAttribute& attribute) {
    const std::size_t width = attribute.defaults.size();
    const std::size_t nodes = reader_.mesh.node_count();
    reader_.reading.spend(nodes * width * sizeof(double), file_.name());
    Field field{reader_.field_name(attribute.name), static_cast<int>(width), std::vector<double>(nodes * width)};
    const auto values_at = [&](std::size_t index) { return std::span(field.values).subspan(index * width, width); };
    for (std::size_t index = 0; index < nodes; ++index) std::ranges::copy(attribute.defaults, values_at(index).begin());
    in_.next_line();
    attribute.count.begin = in_.position();
    attribute.entries.resize(in_.count(4, "listed nodes"));
    attribute.count.end = in_.position();
    for (NodalAttribute::Entry& entry : attribute.entries) {
      in_.next_line();
      entry.line.begin = file_.bytes.find_last_of("\r\n", in_.position() - 1) + 1;
      entry.node = node(in_.integer("a node's number"));
      in_.advance();
      entry.values.begin = in_.position();
      read_values(values_at(entry.node));
      entry.values.end = in_.position();
      entry.line.end = after_line();
    }
    attribute.list_end = after_line();
    add(attribute, std::move(field));
  }

  void add(NodalAttribute& attribute, Field field) const {
    attribute.field = reader_.source.extras.fields.size();
    const Meaning meaning = meaning_of(attribute, field, reader_.mesh);
    if (meaning != Meaning::quantity) field.kind = FieldKind::classes;
    if (meaning == Meaning::quantity || meaning == Meaning::classes) return reader_.add(std::move(field));
    for (const NodalAttribute::Entry& entry : attribute.entries) {
      const auto values = std::span(field.values).subspan(entry.node * field.components, field.components);
      if (std::ranges::equal(values, attribute.defaults)) continue;
      pin(reader_.mesh, entry.node);
      for (const double value : values) {
        if (meaning != Meaning::groups || value <= 0) continue;
        const std::int32_t other = numbers_.find(to_tag(value));
        if (other == Numbering::absent) {
          file_.fail(cat(attribute.name, " of node ", numbers_[entry.node], ": there is no node ", value));
        }
        pin(reader_.mesh, other);
      }
    }
    reader_.source.extras.fields.push_back(std::move(field));
  }

  const CompanionReader& reader_;
  const InputFile& file_ = reader_.document().file;
  Scanner in_;
  Numbering numbers_;
};

}  // namespace

void read_nodal_attributes(const CompanionReader& reader) {
  reader.document().rewriter = [attributes = AttributeReader(reader).run()](
                                   const InputFile& file, const Revision& revision, std::ostream& out) {
    write_nodal_attributes(attributes, file, revision.mesh, out);
  };
}

}  // namespace planish::io
