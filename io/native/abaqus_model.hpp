// The names in an Abaqus deck: parts and instances, and the numbers and sets of nodes and elements in each.
#pragma once

#include <deque>
#include <map>

#include "io/native/abaqus_deck.hpp"
#include "io/native/conditions.hpp"

namespace planish::io {

struct AbaqusSet {
  std::string_view name;
  std::vector<std::int32_t> members{};  ///< by the builder's indices
  bool has_properties = false;          ///< a keyword names these elements as a parameter, as a section does
  bool has_sides = false;               ///< a keyword refers to edges of these elements
};

/// The nodes or the elements of a scope.
struct AbaqusItems {
  Numbering numbers;
  std::vector<std::int32_t> indices;
  std::map<std::string, AbaqusSet> sets;

  void add(std::int64_t number, std::size_t index);
  /// Makes it if it is new.
  AbaqusSet& set(std::string_view name);
};

/// A part, an instance with a mesh of its own, or the rest of the deck.
struct AbaqusScope {
  AbaqusItems nodes;
  AbaqusItems elements;
  bool has_mesh = false;
};

class AbaqusModel {
 public:
  using Kind = AbaqusItems AbaqusScope::*;

  /// What a field refers to: a set, or else one node or element, or nothing.
  struct Found {
    NodeSpan members{};
    AbaqusSet* set = nullptr;
  };

  explicit AbaqusModel(const InputFile& file);

  const Deck deck;
  std::deque<AbaqusScope> scopes;
  std::vector<bool> shells;  ///< by element

  [[nodiscard]] AbaqusScope& scope_of(const DeckBlock& block) const {
    return *block_scopes_[&block - deck.blocks.data()];
  }

  /// The field is a number or a set's name, perhaps after that of an instance.
  Found find(const DeckBlock& block, Kind kind, std::string_view field);

  /// Fills the sets from the *NSET and *ELSET blocks.
  void read_sets(const Conditions& conditions);

  /// Counts work on the members of sets, of which a short deck could ask for any amount.
  void spend(std::size_t members, std::string_view where);

 private:
  AbaqusScope& open_scope(const DeckBlock& block);
  /// The one whose numbers a block lists.
  [[nodiscard]] AbaqusScope& listed_scope(const DeckBlock& block) const;
  void generate(const DeckLine& line, const AbaqusItems& items, std::vector<std::int32_t>& members);
  void read_set(const DeckBlock& block, Kind kind, const Conditions& conditions);

  std::vector<AbaqusScope*> block_scopes_;
  std::map<std::string, AbaqusScope*> parts_;
  std::map<std::string, AbaqusScope*> instances_;
  std::size_t allowance_;
};

/// Keeps what the deck's node sets, surfaces, loads and constraints apply to.
void read_abaqus_conditions(AbaqusModel& model, Conditions& conditions, Builder& builder);

}  // namespace planish::io
