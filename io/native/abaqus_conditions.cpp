// The keywords of an Abaqus deck that refer to nodes and elements. What they name and the mesh lacks is passed over.
#include <set>

#include "io/native/abaqus_model.hpp"

namespace planish::io {
namespace {

constexpr AbaqusModel::Kind of_nodes_kind = &AbaqusScope::nodes;
constexpr AbaqusModel::Kind of_elements_kind = &AbaqusScope::elements;

/// Lines that say the same of different nodes or elements make a set.
std::string rest_of(const DeckLine& line, std::size_t first) {
  std::string text;
  for (std::size_t i = first; i < line.fields.size(); ++i) text += cat(line.fields[i], ',');
  return text;
}

/// The corner at which the edge of a label such as S2, P3NU or EDNOR1 starts. Negative for a whole element.
int labelled_corner(std::string_view label, bool shell) {
  const auto* digit = std::ranges::find_if(label, is_digit);
  if (digit == label.end()) return -1;
  // CalculiX counts a shell's two faces before its edges, except in the labels that are only for edges.
  return *digit - (shell && lower(label[0]) != 'e' ? '3' : '1');
}

class ConditionReader {
 public:
  ConditionReader(AbaqusModel& model, Conditions& conditions, Builder& builder)
      : model_(model), conditions_(conditions), builder_(builder) {}

  void run() {
    for (const AbaqusScope& scope : model_.scopes) {
      for (const auto& [key, set] : scope.nodes.sets) conditions_.hold_rim(set.members);
    }
    for (const DeckBlock& block : model_.deck.blocks) read(block);
    if (stale_.empty()) return;
    warn(builder_.mesh, Code::not_resampled,
         "elements keep their values even where they move, under " + quote_all({stale_.begin(), stale_.end()}));
  }

 private:
  void read(const DeckBlock& block) {
    for (const char* parameter : {"refnode", "rotnode", "node"}) hold_all(block, block.value(parameter));
    if (!block.is_one_of({"elset", "nset"})) {
      if (AbaqusSet* set = model_.find(block, of_elements_kind, block.value("elset")).set) set->has_properties = true;
    }
    const std::string type = loose_name(block.value("type"));
    if (is_of_elements(block, type)) {
      note_element_values(block);
    } else if (block.is_one_of(
                   {"dload", "dflux", "film", "radiate", "foundation", "flow", "dflow", "decharge", "decurrent"}) ||
               (block.keyword == "surface" && (type.empty() || type == "element"))) {
      read_element_loads(block);
    } else if (block.is_one_of({"boundary", "temperature", "field", "initialconditions", "nodalthickness",
                                "imperfection", "massflowrate", "retainednodaldofs", "kinematiccoupling",
                                "distribution"}) ||
               (block.keyword == "surface" && type == "node")) {
      read_node_values(block, &Conditions::hold_rim);
    } else if (block.is_one_of(
                   {"cload", "cflux", "cfilm", "cradiate", "cflow", "cecharge", "cecurrent", "distributingcoupling"})) {
      read_node_values(block, &Conditions::hold_loaded);
    } else if (block.is_one_of({"equation", "mpc", "normal"})) {
      read_ties(block);
    }
  }

  static bool is_of_elements(const DeckBlock& block, std::string_view type) {
    constexpr std::string_view states[] = {"stress",   "hardening",        "plasticstrain",
                                           "solution", "damageinitiation", "specificenergy"};
    if (block.keyword == "distribution") return loose_name(block.value("location")) != "node";
    return block.keyword == "initialconditions" && std::ranges::count(states, type) != 0;
  }

  void hold_all(const DeckBlock& block, std::string_view field) {
    const AbaqusModel::Found found = model_.find(block, of_nodes_kind, field);
    if (found.set == nullptr) {
      for (const std::int32_t node : found.members) conditions_.hold(node);
    } else if (done_.emplace(found.set, "").second) {
      conditions_.hold_loaded(found.members);
    }
  }

  /// An equation lists a count, and then a node, a freedom and a factor for each term. The others start with a type or
  /// an element.
  void read_ties(const DeckBlock& block) {
    const bool equation = block.keyword == "equation";
    Deck::for_each_line(block, [&](const DeckLine& line) {
      const std::size_t end =
          block.keyword == "normal" ? std::min<std::size_t>(line.fields.size(), 2) : line.fields.size();
      for (std::size_t i = equation ? 0 : 1; i < end && end > 1; i += equation ? 3 : 1) hold_all(block, line.fields[i]);
    });
  }

  void read_node_values(const DeckBlock& block, bool (Conditions::*hold)(NodeSpan)) {
    std::map<std::string, std::vector<std::int32_t>> groups;
    std::vector<std::int32_t> named;
    Deck::for_each_line(block, [&](const DeckLine& line) {
      const AbaqusModel::Found found = model_.find(block, of_nodes_kind, line.fields[0]);
      if (block.keyword == "surface") {
        model_.spend(found.members.size(), line.fields[0]);
        named.insert(named.end(), found.members.begin(), found.members.end());
      }
      if (found.set == nullptr) {
        for (const std::int32_t node : found.members) groups[rest_of(line, 1)].push_back(node);
      } else if (hold == &Conditions::hold_loaded) {  // the rim of every set is held already
        hold_all(block, line.fields[0]);
      }
    });
    for (const auto& [values, nodes] : groups) (conditions_.*hold)(nodes);
    if (block.keyword == "surface") builder_.add_node_set(block.value("name"), std::move(named));
  }

  /// Each line has elements, a label for all of each or for an edge, and then values.
  void read_element_loads(const DeckBlock& block) {
    struct Group {
      std::vector<std::int32_t> area;
      std::vector<ElementSide> sides;
    };
    std::map<std::string, Group> groups;
    Deck::for_each_line(block, [&](const DeckLine& line) {
      const AbaqusModel::Found found = model_.find(block, of_elements_kind, line.fields[0]);
      const std::string_view label = line.fields.size() > 1 ? line.fields[1] : "";
      // Step after step loads the same sets.
      const bool again = found.set != nullptr && !done_.emplace(found.set, lower_case(label)).second;
      if (again && block.keyword != "surface") return;
      model_.spend(found.members.size(), line.fields[0]);
      Group& group = groups[rest_of(line, 2)];
      for (const std::int32_t element : found.members) {
        const int corner = labelled_corner(label, model_.shells[element]);
        if (corner < 0 || corner >= conditions_.corners_of(element)) {
          group.area.push_back(element);
        } else {
          group.sides.push_back({element, corner});
          if (found.set != nullptr) found.set->has_sides = true;
        }
      }
    });
    for (const auto& [values, group] : groups) {
      std::vector<std::int32_t> nodes = conditions_.add_surface(group.area, group.sides);
      if (block.keyword == "surface") builder_.add_node_set(block.value("name"), std::move(nodes));
    }
  }

  void note_element_values(const DeckBlock& block) {
    Deck::for_each_line(block, [&](const DeckLine& line) {
      const AbaqusModel::Found found = model_.find(block, of_elements_kind, line.fields[0]);
      if (found.set != nullptr || found.members.empty()) return;
      conditions_.label(found.members[0], -1 - found.members[0]);
      stale_.emplace(block.spelling);
    });
  }

  AbaqusModel& model_;
  Conditions& conditions_;
  Builder& builder_;
  std::set<std::pair<const AbaqusSet*, std::string>> done_;  ///< with the label that it was used with
  std::set<std::string> stale_;
};

}  // namespace

void read_abaqus_conditions(AbaqusModel& model, Conditions& conditions, Builder& builder) {
  ConditionReader(model, conditions, builder).run();
}

}  // namespace planish::io
