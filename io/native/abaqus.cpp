// The nodes, elements and regions of an Abaqus or CalculiX input deck. Each part stays in its own coordinates, so it is
// smoothed once for all its instances.
#include <cmath>
#include <set>

#include "io/native/abaqus_model.hpp"
#include "io/native/abaqus_types.hpp"

namespace planish::io {
namespace {

class AbaqusReader {
 public:
  explicit AbaqusReader(Builder& builder) : builder_(builder), model_(builder.document().file) {}

  void run() {
    for (const DeckBlock& block : deck_.blocks) refuse_unread(block);
    read_all_nodes();
    read_all_elements();
    hold_short_nodes();
    Conditions conditions(builder_);
    for (std::size_t element = 0; element < blocks_.size(); ++element) conditions.label(element, blocks_[element]);
    model_.read_sets(conditions);
    read_abaqus_conditions(model_, conditions, builder_);
    divide_into_regions();
    name_sets();
    conditions.finish();
  }

 private:
  using Family = AbaqusType::Family;

  void refuse_unread(const DeckBlock& block) const {
    const auto refuse = [&](const char* why) { deck_.fail(block.spelling, cat(quote(block.spelling), why)); };
    if (block.find("input") && block.keyword != "amplitude") {
      refuse(" needs another file, which is not followed; put its text here, or smooth the file that has the mesh");
    }
    if (block.is_one_of({"ngen", "nfill", "ncopy", "nmap", "elgen", "elcopy"})) {
      refuse(" is not read; the deck must list each node and element");
    }
    if (const std::string_view system = block.value("system");
        block.keyword == "node" && !system.empty() && !same(system, "R")) {
      refuse(" is read only with rectangular coordinates");
    }
  }

  void index(AbaqusModel::Kind kind, const char* things) {
    for (AbaqusScope& scope : model_.scopes) {
      const std::optional<std::int64_t> twice = (scope.*kind).numbers.index();
      if (twice) builder_.document().file.fail(cat("two ", things, " have the number ", *twice));
    }
  }

  /// Adds the last nodes or elements of a scope to the set that a block names.
  static void add_to_set(AbaqusItems& items, std::string_view name, std::size_t first) {
    if (name.empty()) return;
    std::ranges::copy(std::span(items.indices).subspan(first), std::back_inserter(items.set(name).members));
  }

  void read_all_nodes() {
    Document& document = builder_.document();
    builder_.expect_nodes(Scanner(document.file.bytes, document.file.name()), 0, document, Storage::short_text);
    std::string_view system;
    for (const DeckBlock& block : deck_.blocks) {
      if (block.keyword == "system" && std::exchange(system, trim(block.data)) != trim(block.data)) {
        system_starts_.push_back(builder_.mesh.node_count());
      }
      if (block.keyword != "node") continue;
      AbaqusItems& nodes = model_.scope_of(block).nodes;
      const std::size_t first = nodes.indices.size();
      Deck::for_each_line(block, [&](const DeckLine& line) { read_node(line.fields, nodes); });
      add_to_set(nodes, block.value("nset"), first);
    }
    if (const std::string why = beyond_limits(builder_.mesh.node_count(), 0); !why.empty()) document.file.fail(why);
    index(&AbaqusScope::nodes, "nodes");
  }

  /// A number, up to three coordinates, and perhaps a normal.
  void read_node(const std::vector<std::string_view>& fields, AbaqusItems& nodes) {
    Node node{deck_.integer(fields[0], "a node's number"), std::min(3, static_cast<int>(fields.size()) - 1)};
    if (fields.size() > 4 && fields.size() != 7) {
      deck_.fail(fields[0], cat("node ", node.id, " has ", fields.size() - 1, " numbers; are there decimal commas?"));
    }
    if (fields.size() == 7) warn(builder_.mesh, Code::not_resampled, "the nodes' normals are kept as they are");
    for (int axis = 0; axis < node.dimension; ++axis) {
      node.at[axis] = deck_.real(fields[axis + 1], "a coordinate");
      if (std::isfinite(node.at[axis].value)) continue;
      deck_.fail(fields[0], cat("node ", node.id, " has a coordinate that is not finite"));
    }
    node.ends_file = deck_.ends_file(fields.back());
    dimensions_.push_back(static_cast<std::uint8_t>(node.dimension));
    nodes.add(node.id, builder_.mesh.node_count());
    builder_.add_node(node);
  }

  /// Zeros at the end of a node's line may be left out, and then have no place to change in.
  void hold_short_nodes() {
    Mesh& mesh = builder_.mesh;
    const auto is_level = [&](std::int32_t node) { return mesh.points[3 * node + 2] == 0; };
    const auto is_short = [&](std::int32_t node) { return dimensions_[node] < 3; };
    const bool flat =
        std::ranges::all_of(mesh.connectivity, is_level) && std::ranges::any_of(mesh.connectivity, is_short);
    builder_.set_dimension(flat ? 2 : 3);
    for (const std::int32_t node : mesh.connectivity) {
      if (dimensions_[node] < (flat ? 2 : 3)) pin(mesh, node);
    }
  }

  void read_all_elements() {
    builder_.name_tags({"region"});
    std::set<std::string> others;
    for (const DeckBlock& block : deck_.blocks) {
      if (block.keyword != "element") continue;
      const std::string_view name = block.value("type");
      const AbaqusType type = abaqus_type(name);
      if (name.empty()) deck_.fail(block.spelling, "the elements have no TYPE");
      if (type.family == Family::other) {
        others.emplace(name);
        pin_others(block);
      } else if (type.shape.size == 0) {
        const Unsupported why = type.family == Family::solid ? Unsupported::solid : Unsupported::high_order;
        deck_.fail(block.spelling, refusal("each element of this block", printable(name), why));
      } else {
        read_elements(block, type);
      }
    }
    index(&AbaqusScope::elements, "elements");
    if (!others.empty()) {
      warn(builder_.mesh, Code::cells_left_out,
           "the nodes of these elements stay, and VTK output lacks them: " + quote_all({others.begin(), others.end()}));
    } else if (!blocks_.empty() && deck_.blocks.back().keyword == "element" && builder_.unused_nodes() != 0) {
      warn(builder_.mesh, Code::maybe_truncated, "some nodes are in no element; the file may be cut short");
    }
  }

  void pin_others(const DeckBlock& block) {
    // Only a long line can need another, so a comma after a short one means nothing.
    constexpr std::size_t long_line = 8;
    bool goes_on = false;
    Deck::for_each_line(block, [&](const DeckLine& line) {
      for (const std::string_view field : std::span(line.fields).subspan(goes_on ? 0 : 1)) {
        const AbaqusModel::Found found = model_.find(block, &AbaqusScope::nodes, field);
        if (found.set == nullptr && !found.members.empty()) pin(builder_.mesh, found.members[0]);
      }
      goes_on = line.goes_on && line.fields.size() >= long_line;
    });
  }

  void read_elements(const DeckBlock& block, const AbaqusType& type) {
    AbaqusItems& elements = model_.scope_of(block).elements;
    const std::size_t first = elements.indices.size();
    std::vector<std::string_view> fields;
    const auto refuse = [&] {
      deck_.fail(fields[0], cat("element ", quote(fields[0]), " has ", fields.size() - 1, " nodes, but its type has ",
                                type.shape.size));
    };
    Deck::for_each_line(block, [&](const DeckLine& line) {
      fields.insert(fields.end(), line.fields.begin(), line.fields.end());
      if (fields.size() <= type.shape.size && line.goes_on) return;
      // A beam may have a further node, which orients it.
      if (fields.size() <= type.shape.size || (fields.size() > type.shape.size + 1 && type.family != Family::line))
        refuse();
      const Element element{deck_.integer(fields[0], "an element's number"), read_cell(block, type.shape, fields)};
      elements.add(element.id, builder_.element_count());
      builder_.add_element(element);
      fields.clear();
    });
    if (!fields.empty()) refuse();
    add_to_set(elements, block.value("elset"), first);
    model_.shells.resize(builder_.element_count(), type.family == Family::shell);
    blocks_.resize(builder_.element_count(), &block - deck_.blocks.data());
  }

  Cell read_cell(const DeckBlock& block, const Shape& shape, const std::vector<std::string_view>& fields) {
    Cell cell{.size = shape.size,
              .order = shape.order,
              .ends_file = deck_.ends_file(fields.back()),
              .position = deck_.position(fields[1])};
    for (std::size_t k = 0; k + 1 < fields.size(); ++k) {
      const AbaqusModel::Found found = model_.find(block, &AbaqusScope::nodes, fields[k + 1]);
      // Only a line may join instances.
      const bool exists = found.set == nullptr && !found.members.empty() &&
                          (cell.dimension() == 1 || fields[k + 1].find('.') == std::string_view::npos);
      if (k < shape.size) {
        if (!exists) deck_.fail(fields[k + 1], cat("there is no node ", printable(fields[k + 1].substr(0, 80))));
        cell.nodes[shape.places[k]] = found.members[0];
      } else if (exists) {
        pin(builder_.mesh, found.members[0]);
      }
    }
    const auto system_of = [&](std::size_t node) { return std::ranges::upper_bound(system_starts_, node); };
    if (cell.dimension() == 2 &&
        std::ranges::any_of(cell, [&](std::int32_t node) { return system_of(node) != system_of(cell.nodes[0]); })) {
      deck_.fail(fields[0], "the element has nodes in two coordinate systems of *SYSTEM");
    }
    return cell;
  }

  /// Elements are in one region if they are in the same sets. A set that only names edges says nothing of its faces.
  void divide_into_regions() {
    std::vector<std::size_t> classes(blocks_.size());
    std::size_t count = 0;
    for (const AbaqusScope& scope : model_.scopes) {
      for (const auto& [key, set] : scope.elements.sets) {
        if (set.has_sides && !set.has_properties) continue;
        std::map<std::size_t, std::size_t> renamed;
        for (const std::int32_t element : set.members) {
          classes[element] = renamed.try_emplace(classes[element], count + renamed.size() + 1).first->second;
        }
        count += renamed.size();
      }
    }
    std::vector<std::int64_t> numbers(count + 1);
    std::int64_t regions = 0;
    for (std::size_t element = 0; element < classes.size(); ++element) {
      std::int64_t& number = numbers[classes[element]];
      if (number == 0) number = ++regions;
      builder_.extras.cell_tags[0].values[element] = number;
    }
  }

  /// Abaqus/CAE gives the nodes of an edge and the elements beside it one name, which then means the nodes.
  void name_sets() {
    for (AbaqusScope& scope : model_.scopes) {
      for (auto& [key, set] : scope.nodes.sets) builder_.add_node_set(set.name, std::move(set.members));
      for (const auto& [key, set] : scope.elements.sets) {
        if (!scope.nodes.sets.contains(key)) builder_.add_set(set.name, runs_of(set.members));
      }
    }
  }

  Builder& builder_;
  AbaqusModel model_;
  const Deck& deck_ = model_.deck;
  std::vector<std::uint8_t> dimensions_;    ///< how many coordinates each node's line has
  std::vector<std::size_t> system_starts_;  ///< the first node after each change of coordinate system
  std::vector<std::int64_t> blocks_;        ///< of each element
};

}  // namespace

void read_abaqus(Builder& builder) { AbaqusReader(builder).run(); }

}  // namespace planish::io
