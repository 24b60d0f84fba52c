#include "io/native/abaqus_model.hpp"

namespace planish::io {
namespace {

/// A node and its element take some 80 bytes, so each can be in hundreds of sets.
constexpr std::size_t members_per_byte = 8;
constexpr std::size_t least_allowance = std::size_t{1} << 20U;

std::string deck_name(std::string_view name) {
  std::string key = lower_case(name);
  std::erase(key, '"');
  return key;
}

AbaqusModel::Found find_in(AbaqusItems& items, std::string_view field) {
  if (const std::optional<std::int64_t> number = Deck::to_integer(field)) {
    const std::int32_t at = items.numbers.find(*number);
    return {at == Numbering::absent ? NodeSpan() : NodeSpan(items.indices).subspan(at, 1)};
  }
  const auto set = items.sets.find(deck_name(field));
  if (set == items.sets.end()) return {};
  return {set->second.members, &set->second};
}

}  // namespace

void AbaqusItems::add(std::int64_t number, std::size_t index) {
  numbers.add(number);
  indices.push_back(static_cast<std::int32_t>(index));
}

AbaqusSet& AbaqusItems::set(std::string_view name) {
  return sets.try_emplace(deck_name(name), AbaqusSet{name}).first->second;
}

AbaqusModel::AbaqusModel(const InputFile& file)
    : deck(file), scopes(1), allowance_(least_allowance + members_per_byte * file.bytes.size()) {
  AbaqusScope* scope = &scopes.front();
  const DeckBlock* open = nullptr;
  for (const DeckBlock& block : deck.blocks) {
    if (block.is_one_of({"part", "instance"})) {
      scope = &open_scope(block);
      open = &block;
    } else if (block.is_one_of({"endpart", "endinstance"})) {
      scope = &scopes.front();
      open = nullptr;
    }
    scope->has_mesh |= block.keyword == "node";
    block_scopes_.push_back(scope);
  }
  if (open != nullptr) deck.fail(open->spelling, cat(quote(open->spelling), " has no end: the file is cut short"));
}

AbaqusScope& AbaqusModel::open_scope(const DeckBlock& block) {
  const std::string name = deck_name(block.value("name"));
  if (block.keyword == "part") return *(parts_[name] = &scopes.emplace_back());
  const auto part = parts_.find(deck_name(block.value("part")));
  if (part == parts_.end()) deck.fail(block.spelling, cat("there is no part ", quote(block.value("part"))));
  return *(instances_[name] = part->second->has_mesh ? part->second : &scopes.emplace_back());
}

AbaqusScope& AbaqusModel::listed_scope(const DeckBlock& block) const {
  const std::string_view name = block.value("instance");
  if (name.empty() || !block.is_one_of({"nset", "elset"})) return scope_of(block);
  const auto instance = instances_.find(deck_name(name));
  if (instance == instances_.end()) deck.fail(block.spelling, cat("there is no instance ", quote(name)));
  return *instance->second;
}

AbaqusModel::Found AbaqusModel::find(const DeckBlock& block, Kind kind, std::string_view field) {
  Found found = find_in(listed_scope(block).*kind, field);
  if (const std::size_t dot = field.rfind('.'); dot != std::string_view::npos && found.set == nullptr) {
    // The assembly's name may come first.
    const std::string_view owner = field.substr(0, dot);
    const auto instance = instances_.find(deck_name(owner.substr(owner.rfind('.') + 1)));
    const std::string_view item = field.substr(dot + 1);
    if (instance != instances_.end()) return find_in(instance->second->*kind, item);
    if (!item.empty() && !is_digit(item[0])) found = find_in(scopes.front().*kind, item);
  }
  return found;
}

void AbaqusModel::spend(std::size_t members, std::string_view where) {
  if (members > allowance_) deck.fail(where, "the sets have too many members for a file of this size");
  allowance_ -= members;
}

void AbaqusModel::generate(const DeckLine& line, const AbaqusItems& items, std::vector<std::int32_t>& members) {
  const std::vector<std::string_view>& fields = line.fields;
  const std::int64_t first = deck.integer(fields[0], "the first number of a range");
  const std::int64_t last = fields.size() > 1 ? deck.integer(fields[1], "the last number of a range") : first;
  const std::int64_t step = fields.size() > 2 ? deck.integer(fields[2], "a step") : 1;
  if (first < 0 || last < first || step < 1) deck.fail(fields[0], "a range must run upwards from a positive number");
  // A range may be far longer than the list of numbers that exist.
  const std::size_t length = static_cast<std::size_t>((last - first) / step) + 1;
  const bool by_range = length < items.indices.size();
  spend(std::min(length, items.indices.size()), fields[0]);
  for (std::size_t i = 0; i < std::min(length, items.indices.size()); ++i) {
    const std::int64_t number = by_range ? first + static_cast<std::int64_t>(i) * step : items.numbers[i];
    if (number < first || number > last || (number - first) % step != 0) continue;
    if (const std::int32_t at = items.numbers.find(number); at != Numbering::absent)
      members.push_back(items.indices[at]);
  }
}

void AbaqusModel::read_set(const DeckBlock& block, Kind kind, const Conditions& conditions) {
  std::vector<std::int32_t> members;
  const auto add = [&](NodeSpan more) {
    spend(more.size(), block.spelling);
    members.insert(members.end(), more.begin(), more.end());
  };
  if (kind == &AbaqusScope::nodes) {
    for (const std::int32_t element : find(block, &AbaqusScope::elements, block.value("elset")).members) {
      add(conditions.nodes_of(element));
    }
  }
  const bool ranges = block.find("generate") || block.find("gen");
  Deck::for_each_line(block, [&](const DeckLine& line) {
    if (ranges) return generate(line, listed_scope(block).*kind, members);
    for (const std::string_view field : line.fields) add(find(block, kind, field).members);
  });
  std::vector<std::int32_t>& all = (scope_of(block).*kind).set(block.value(block.keyword)).members;
  all.insert(all.end(), members.begin(), members.end());
}

void AbaqusModel::read_sets(const Conditions& conditions) {
  for (const DeckBlock& block : deck.blocks) {
    if (block.keyword == "nset") read_set(block, &AbaqusScope::nodes, conditions);
    if (block.keyword == "elset") read_set(block, &AbaqusScope::elements, conditions);
  }
  for (AbaqusScope& scope : scopes) {
    for (AbaqusItems* items : {&scope.nodes, &scope.elements}) {
      for (auto& [key, set] : items->sets) {
        std::ranges::sort(set.members);
        set.members.erase(std::unique(set.members.begin(), set.members.end()), set.members.end());
      }
    }
  }
}

}  // namespace planish::io
