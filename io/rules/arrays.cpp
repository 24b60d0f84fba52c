#include "io/rules/arrays.hpp"

#include <bit>
#include <cmath>

#include "io/memory.hpp"
#include "io/text.hpp"

namespace planish::io {

const Candidate* find_array(const std::vector<Candidate>& arrays, std::string_view name) {
  const auto found = std::ranges::find(arrays, name, &Candidate::name);
  return found == arrays.end() ? nullptr : &*found;
}

const Candidate* find_scalar(const std::vector<Candidate>& arrays, std::string_view name) {
  const Candidate* found = find_array(arrays, name);
  return found != nullptr && found->components == 1 ? found : nullptr;
}

const Candidate& require_array(const std::vector<Candidate>& arrays, const std::string& name, const char* kind) {
  if (const Candidate* found = find_array(arrays, name)) return *found;
  std::vector<std::string> names(arrays.size());
  std::ranges::transform(arrays, names.begin(), &Candidate::name);
  throw ArgumentError(cat("there is no ", kind, " array ", quote(name), "; the mesh has ", quote_all(names)));
}

const Candidate& require_scalar(const std::vector<Candidate>& arrays, const std::string& name, const char* kind) {
  const Candidate& array = require_array(arrays, name, kind);
  if (array.components != 1) {
    throw ArgumentError(
        cat("the ", kind, " array ", quote(name), " has ", array.components, " components; regions and pins need one"));
  }
  return array;
}

std::string loose_name(std::string_view name) {
  std::string loose = lower_case(name);
  std::erase_if(loose, [](char c) { return is_space(c) || c == '-' || c == '_'; });
  return loose;
}

bool is_whole(double value) { return std::abs(value) <= 0x1p53 && value == std::floor(value); }

bool holds_whole_numbers(const Candidate& array) {
  return !array.floating || std::ranges::all_of(array.reals(), [](double x) { return is_whole(x) || std::isnan(x); });
}

std::int64_t to_tag(double value) {
  return is_whole(value) ? static_cast<std::int64_t>(value) : std::bit_cast<std::int64_t>(value);
}

std::vector<std::int64_t> tags_of(const Candidate& array) {
  if (!array.floating) return array.integers();
  const std::vector<double> reals = array.reals();
  std::vector<std::int64_t> tags(reals.size());
  std::transform(reals.begin(), reals.end(), tags.begin(), to_tag);
  return tags;
}

std::vector<std::int64_t> tags_by_element(const Candidate& array, const Elements& elements) {
  if (elements.cells.empty()) return tags_of(array);
  const std::vector<std::int64_t> by_cell = tags_of(array);
  std::vector<std::int64_t> tags;
  copy_into(tags, elements.cells);
  for (std::int64_t& tag : tags) tag = by_cell[tag];
  return tags;
}

}  // namespace planish::io
