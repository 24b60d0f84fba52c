// Exodus II, by the netCDF names in the appendix of its manual: https://sandialabs.github.io/seacas-docs/
#include <set>

#include "io/compare.hpp"
#include "io/native/conditions.hpp"
#include "io/netcdf/exodus_values.hpp"
#include "io/rules/labels.hpp"

namespace planish::io {
namespace {

/// A block or a set.
struct ExodusGroup {
  std::size_t place = 0;  ///< from 1, as the names of its variables have it
  std::int64_t id = 0;
  std::array<std::string, 2> names;  ///< its own, and one from its kind and id
};

class ExodusReader {
 public:
  explicit ExodusReader(Builder& builder) : builder_(builder), data_(builder.document().file, builder.reading) {}

  void run() {
    values_.read_coordinates(data_, builder_);
    const std::size_t nodes = builder_.mesh.node_count();
    const std::vector<std::int64_t> ids = optional_list("node_num_map", nodes);
    for (std::size_t i = 0; i < nodes; ++i)
      builder_.node_numbers.add(ids.empty() ? static_cast<std::int64_t>(i) + 1 : ids[i]);
    stale_ = values_.read_nodal_variables(data_, builder_);

    builder_.name_tags({"region"});
    element_ids_ = optional_list("elem_num_map", data_.dimension("num_elem"));
    const std::vector<ExodusGroup> blocks = groups("num_el_blk", "eb", "block_");
    std::set<std::int64_t> block_ids;
    for (const ExodusGroup& block : blocks) block_ids.insert(block.id);
    for (const ExodusGroup& block : blocks) {
      read_block(block, block_ids.size() == blocks.size() ? block.id : static_cast<std::int64_t>(block.place));
    }
    elements_ = builder_.element_count();

    Conditions conditions(builder_);
    for (const auto& [variable, run] : attributes_) label_by_attributes(variable, run, conditions);
    read_node_sets(conditions);
    read_element_sets(conditions);
    for (const ExodusGroup& set : groups("num_side_sets", "ss", "sideset_")) read_side_set(set, conditions);
    // The nodes that a piece of a decomposed mesh shares with the others.
    for (const std::int32_t node : indices("n_comm_nids", nodes)) pin(builder_.mesh, node);
    conditions.finish();
    note_other_data();
    builder_.document().rewriter = std::move(values_);
  }

 private:
  [[nodiscard]] std::vector<std::int64_t> optional_list(const std::string& variable, std::size_t count) const {
    return data_.has(variable) ? data_.integers(variable, count) : std::vector<std::int64_t>();
  }

  /// A list of numbers from 1 to `count`, as indices. An empty block or set has no variable.
  [[nodiscard]] std::vector<std::int32_t> indices(const std::string& variable, std::size_t count) const {
    std::vector<std::int32_t> found;
    if (!data_.has(variable)) return found;
    for (const std::int64_t number : data_.integers(variable, data_.size(variable))) {
      if (number < 1 || static_cast<std::size_t>(number) > count) {
        data_.fail(variable, cat("entry ", found.size() + 1, " is ", number, ", not one of 1 to ", count));
      }
      found.push_back(static_cast<std::int32_t>(number - 1));
    }
    return found;
  }

  [[nodiscard]] std::vector<ExodusGroup> groups(const char* dimension, const char* prefix, const char* kind) const {
    const std::size_t count = data_.dimension(dimension);
    if (count == 0) return {};
    const std::vector<std::int64_t> ids = data_.integers(cat(prefix, "_prop1"), count);
    const std::vector<std::string> names = data_.strings(cat(prefix, "_names"), count);
    std::vector<ExodusGroup> found;
    for (std::size_t i = 0; i < count; ++i) found.push_back({i + 1, ids[i], {names[i], cat(kind, ids[i])}});
    return found;
  }

  /// Of a block's elements. Refuses those that cannot be smoothed.
  [[nodiscard]] int order_of(const std::string& variable, const std::string& type, std::size_t size) const {
    const auto is = [&](std::initializer_list<std::string_view> stems) {
      return std::ranges::any_of(stems, [&](std::string_view stem) { return begins(type, stem); });
    };
    const bool line = is({"BAR", "BEAM", "TRUSS", "EDGE", "ROD", "LINE"}) ||
                      (is({"SHELL"}) && (size == 2 || (size == 3 && data_.dimension("num_dim") == 2)));
    if (is({"SPHERE", "CIRCLE", "POINT", "NODE"}) && size == 1) return 1;
    if (line && (size == 2 || size == 3)) return static_cast<int>(size) - 1;
    if (is({"TRI", "SHELL"}) && (size == 3 || size == 6)) return static_cast<int>(size) / 3;
    if (is({"QUAD", "SHELL"}) && (size == 4 || size == 8 || size == 9)) return static_cast<int>(size) / 4;
    const bool solid = is({"TET", "HEX", "WEDGE", "PYRAMID", "NFACED"});
    if (!solid && !line && !is({"TRI", "QUAD", "SHELL"}))
      data_.fail(variable, cat("the element type ", quote(type), " is unknown"));
    data_.fail(variable, refusal("each element", cat(quote(type), solid ? "" : cat(" of ", size, " nodes")),
                                 solid ? Unsupported::solid : Unsupported::high_order));
  }

  void read_block(const ExodusGroup& block, std::int64_t tag) {
    const std::size_t count = data_.dimension(cat("num_el_in_blk", block.place));
    if (count == 0) return;
    const std::string variable = cat("connect", block.place);
    if (data_.has(cat("facconn", block.place)) && !data_.has(variable)) {
      data_.fail(cat("facconn", block.place), refusal("each element", "NFACED", Unsupported::solid));
    }
    const std::string type = data_.at(variable).text("elem_type");
    const bool polygons = same(type, "NSIDED");
    const std::vector<std::int64_t> sizes =
        polygons ? data_.integers(cat("ebepecnt", block.place), count) : std::vector<std::int64_t>();
    const std::size_t usual = data_.dimension(cat("num_nod_per_el", block.place));
    const int order = polygons ? 1 : order_of(variable, type, usual);
    const std::vector<std::int32_t> list = indices(variable, builder_.mesh.node_count());
    const std::size_t first = builder_.element_count();
    NodeSpan left = list;
    for (std::size_t i = first; i - first < count; ++i) {
      const std::int64_t id = i < element_ids_.size() ? element_ids_[i] : static_cast<std::int64_t>(i) + 1;
      const std::int64_t size = polygons ? sizes[i - first] : static_cast<std::int64_t>(usual);
      if (const std::string why = check_sides(id, size); !why.empty()) data_.fail(variable, why);
      if (size > std::ssize(left)) data_.fail(variable, cat("it ends before the nodes of element ", id));
      builder_.add_cell(id, left.first(size), tag, {}, order);
      left = left.subspan(size);
    }
    if (!left.empty()) data_.fail(variable, "it has more nodes than its elements take");
    const ElementRun run{first, builder_.element_count()};
    values_.note_block(variable, run);
    for (const std::string& name : block.names) builder_.add_set(name, {run});
    if (data_.has(cat("attrib", block.place))) attributes_.emplace_back(cat("attrib", block.place), run);
    // A shell's two faces come before its edges.
    const bool shell =
        begins(type, "SHELL") || begins(type, "TRISHELL") || (begins(type, "TRI") && data_.dimension("num_dim") == 3);
    first_edges_.resize(run.end, shell ? 3 : 1);
  }

  /// Such as a shell's thickness.
  void label_by_attributes(const std::string& variable, ElementRun run, Conditions& conditions) const {
    const std::size_t each = data_.size(variable) / (run.end - run.first);
    const std::vector<double> values = data_.reals(variable, each * (run.end - run.first));
    for (std::size_t i = 0; i < values.size(); ++i) conditions.label(run.first + i / each, to_tag(values[i]));
  }

  /// Distribution factors are values at a set's nodes.
  void hold_factors(const std::string& variable, NodeSpan nodes, Conditions& conditions) {
    if (!data_.has(variable)) return;
    const std::vector<double> factors = data_.reals(variable, data_.size(variable));
    if (!varies(factors)) return;
    if (!conditions.hold_loaded(nodes)) stale_.push_back(variable);
  }

  void read_node_sets(Conditions& conditions) {
    for (const ExodusGroup& set : groups("num_node_sets", "ns", "nodeset_")) {
      const std::vector<std::int32_t> nodes = indices(cat("node_ns", set.place), builder_.mesh.node_count());
      conditions.hold_rim(nodes);
      hold_factors(cat("dist_fact_ns", set.place), nodes, conditions);
      for (const std::string& name : set.names) builder_.add_node_set(name, nodes);
    }
  }

  void read_element_sets(Conditions& conditions) {
    for (const ExodusGroup& set : groups("num_elem_sets", "els", "elementset_")) {
      const std::vector<std::int32_t> elements = indices(cat("elem_els", set.place), elements_);
      conditions.hold_area(elements);
      for (const std::string& name : set.names) builder_.add_set(name, runs_of(elements));
    }
  }

  void read_side_set(const ExodusGroup& set, Conditions& conditions) {
    const std::vector<std::int32_t> elements = indices(cat("elem_ss", set.place), elements_);
    if (elements.empty()) return;
    const std::string variable = cat("side_ss", set.place);
    const std::vector<std::int64_t> numbers = data_.integers(variable, elements.size());
    std::vector<std::int32_t> area;
    std::vector<ElementSide> sides;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const int first = first_edges_[elements[i]];
      const int corners = conditions.corners_of(elements[i]);
      if (corners != 0 && (numbers[i] < 1 || numbers[i] >= first + corners)) {
        data_.fail(variable, cat("element ", elements[i] + 1, " has no side ", numbers[i]));
      }
      if (corners == 0 || numbers[i] < first) {
        area.push_back(elements[i]);
      } else {
        sides.push_back({elements[i], static_cast<int>(numbers[i]) - first});
      }
    }
    const std::vector<std::int32_t> nodes = conditions.add_surface(area, sides);
    hold_factors(cat("dist_fact_ss", set.place), nodes, conditions);
    for (const std::string& name : set.names) builder_.add_node_set(name, nodes);
  }

  void note_other_data() {
    Mesh& mesh = builder_.mesh;
    const auto has_steps_of = [&](const char* dimension) {
      return data_.dimension("time_step") != 0 && data_.dimension(dimension) != 0;
    };
    if (data_.dimension("num_att_in_nblk") != 0) stale_.emplace_back("nodal attributes");
    if (has_steps_of("num_elem_var")) stale_.emplace_back("element variables");
    if (has_steps_of("num_nset_var") || has_steps_of("num_sset_var")) stale_.emplace_back("variables of sets");
    if (has_steps_of("num_elem_var")) keep_cells(mesh, builder_.extras.elements, every_cell, "element variables");
    if (data_.dimension("num_edge") != 0) keep_cells(mesh, builder_.extras.elements, every_cell, "edge blocks");
    if (stale_.empty()) return;
    warn(mesh, Code::not_resampled, "these are kept as they are, and VTK output lacks them: " + quote_all(stale_));
  }

  Builder& builder_;
  NetcdfDataset data_;
  ExodusValues values_;
  std::vector<std::int64_t> element_ids_;
  std::size_t elements_ = 0;               ///< the file's own, which the lines of side sets follow
  std::vector<std::uint8_t> first_edges_;  ///< the number of each element's first side that is an edge
  std::vector<std::pair<std::string, ElementRun>> attributes_;
  std::vector<std::string> stale_;
};

}  // namespace

void read_exodus(Builder& builder) { ExodusReader(builder).run(); }

}  // namespace planish::io
