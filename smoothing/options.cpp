// The options' words and ranges, as their table gives them.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "smoothing/option_table.hpp"
#include "smoothing/targets/table.hpp"

namespace planish {
namespace {

static_assert(std::tuple_size_v<detail::TargetSources> == detail::words_of<Target>.size(),
              "every target needs a word, and a row in targets/table.hpp");

using detail::Word;

template <class Choice>
std::string_view word_for(Choice value) {
  const auto index = static_cast<std::size_t>(value);
  return index < detail::words_of<Choice>.size() ? detail::words_of<Choice>[index].text : "unknown";
}

std::string one_of(std::span<const Word> words) {
  std::string list;
  for (const Word& word : words) {
    if (word.askable) list.append(list.empty() ? "one of " : ", ").append(word.text);
  }
  return list;
}

int index_of_word(std::span<const Word> words, std::string_view text) {
  const auto found = std::ranges::find(words, text, &Word::text);
  if (found == words.end() || !found->askable) {
    throw ArgumentError("'" + std::string(text) + "' is not " + one_of(words));
  }
  return static_cast<int>(found - words.begin());
}

std::string fewest_digits(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

void check_value(const detail::OptionRow& row, double value) {
  if (row.admits(value)) return;
  throw ArgumentError(std::string(row.name) + " is " + fewest_digits(value) + ", but must be " + row.allowed());
}

}  // namespace

namespace detail {

bool OptionRow::admits(double value) const {
  if (member.type == OptionType::boolean) return true;
  if (member.type == OptionType::choice) {
    return value >= 0 && value < static_cast<double>(member.words.size()) &&
           member.words[static_cast<std::size_t>(value)].askable;
  }
  if (member.type == OptionType::integer && value > std::numeric_limits<int>::max()) return false;
  if (std::isnan(value)) return range.optional;
  return value >= range.least && (range.below_most ? value < range.most : value <= range.most);
}

std::string OptionRow::allowed() const {
  if (member.type == OptionType::choice) return one_of(member.words);
  const bool integer = member.type == OptionType::integer;
  if (range.least == -OptionRange::unbounded) return "a finite number";
  if (range.most == OptionRange::unbounded && !integer) return "a finite number, " + text(range.least) + " or more";
  const double most = integer ? std::min<double>(range.most, std::numeric_limits<int>::max()) : range.most;
  return "from " + text(range.least) + (range.below_most ? " to under " : " to ") + text(most);
}

void OptionRow::assign(Options& options, double value) const {
  check_value(*this, value);
  member.set(options, value);
}

std::vector<std::string_view> OptionRow::choices() const {
  std::vector<std::string_view> found;
  for (const Word& word : member.words) {
    if (word.askable) found.push_back(word.text);
  }
  return found;
}

double OptionRow::choose(std::string_view word) const { return index_of_word(member.words, word); }

std::string OptionRow::text(double value) const {
  if (member.type == OptionType::choice) return std::string(member.words[static_cast<std::size_t>(value)].text);
  return member.type == OptionType::integer ? std::to_string(static_cast<int>(value)) : fewest_digits(value);
}

const OptionRow* find_option(std::string_view name) {
  const OptionRow* found = std::ranges::find(option_table, name, &OptionRow::name);
  return found == std::end(option_table) ? nullptr : found;
}

}  // namespace detail

std::string_view name(Backend value) { return word_for(value); }
std::string_view name(Method value) { return word_for(value); }
std::string_view name(Target value) { return word_for(value); }
std::string_view name(Boundary value) { return word_for(value); }
std::string_view name(Stop value) { return word_for(value); }

template <class Choice>
Choice parse(std::string_view word) {
  return static_cast<Choice>(index_of_word(detail::words_of<Choice>, word));
}

template Backend parse<Backend>(std::string_view);
template Method parse<Method>(std::string_view);
template Target parse<Target>(std::string_view);
template Boundary parse<Boundary>(std::string_view);

void validate(const Options& options) {
  for (const detail::OptionRow& row : detail::option_table) check_value(row, row.member.get(options));
}

std::string_view version() { return PLANISH_VERSION; }

}  // namespace planish
