#include "io/native/abaqus_deck.hpp"

#include "io/rules/arrays.hpp"

namespace planish::io {
namespace {

void split_fields(std::string_view text, DeckLine& line) {
  line.fields.clear();
  bool quoted = false;
  for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && text[at] == '"') quoted = !quoted;
    if (at < text.size() && (quoted || text[at] != ',')) continue;
    const std::string_view field = trim(text.substr(start, at - start));
    line.fields.push_back(field.empty() ? text.substr(at, 0) : field);
    start = at + 1;
  }
  line.goes_on = line.fields.back().empty();
  while (!line.fields.empty() && line.fields.back().empty()) line.fields.pop_back();
}

bool is_deck_comment(const Scanner& in) { return in.rest().starts_with("**"); }

/// Decks end a keyword line with a comma even where data follows.
bool holds_parameters(std::string_view line) {
  const auto starts = [&](const char* flag) { return begins(line, flag); };
  return line.find('=') != std::string_view::npos ||
         std::ranges::any_of(std::array{"generate", "internal", "unsorted"}, starts);
}

DeckBlock read_keyword(Scanner& in) {
  DeckLine line;
  split_fields(in.line(), line);
  DeckBlock block{line.fields[0], loose_name(line.fields[0].substr(1))};
  for (std::size_t first = 1;; first = 0) {
    for (const std::string_view field : std::span(line.fields).subspan(first)) {
      const std::size_t equals = std::min(field.find('='), field.size());
      block.parameters.emplace_back(loose_name(field.substr(0, equals)),
                                    unquoted(field.substr(std::min(equals + 1, field.size()))));
    }
    Scanner ahead = in;
    if (!line.goes_on || !ahead.more() || !is_letter(ahead.rest()[0])) return block;
    const std::string_view next = ahead.line();
    if (!holds_parameters(next)) return block;
    split_fields(next, line);
    in.seek(ahead.position());
  }
}

}  // namespace

std::optional<std::string_view> DeckBlock::find(std::string_view parameter) const {
  for (const auto& [name, text] : parameters) {
    if (name == parameter) return text;
  }
  return std::nullopt;
}

bool DeckBlock::is_one_of(std::initializer_list<std::string_view> keywords) const {
  return std::ranges::count(keywords, keyword) != 0;
}

Deck::Deck(const InputFile& file) : file_(file) {
  Scanner in(file.bytes, file.name());
  while (in.more()) {
    if (!in.rest().starts_with('*') || is_deck_comment(in)) {
      in.line();
      continue;
    }
    if (!blocks.empty()) blocks.back().data.remove_suffix(in.remaining());
    blocks.push_back(read_keyword(in));
    blocks.back().data = in.rest();
  }
}

void Deck::for_each_line(const DeckBlock& block, const std::function<void(const DeckLine&)>& visit) {
  DeckLine line;
  for (Scanner in(block.data, {}); in.more();) {
    const bool comment = is_deck_comment(in);
    split_fields(in.line(), line);
    if (!comment && !line.fields.empty()) visit(line);
  }
}

std::optional<std::int64_t> Deck::to_integer(std::string_view field) {
  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  return error == std::errc() && stop == field.data() + field.size() ? std::optional(value) : std::nullopt;
}

void Deck::fail(std::string_view where, std::string_view cause) const {
  Scanner in(file_.bytes, file_.name());
  in.seek(position(where));
  in.fail(cause);
}

std::int64_t Deck::integer(std::string_view field, std::string_view what) const {
  const std::optional<std::int64_t> value = to_integer(field);
  if (!value) fail(field, cat("expected ", what, ", found ", quote(field)));
  return *value;
}

Placed Deck::real(std::string_view field, std::string_view what) const {
  Placed number{0, position(field)};
  if (parse_real(field, number.value) != field.size()) fail(field, cat("expected ", what, ", found ", quote(field)));
  return number;
}

}  // namespace planish::io
