// The syntax of an Abaqus or CalculiX input deck: keyword lines with parameters, each followed by lines of fields.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "io/document.hpp"

namespace planish::io {

/// All its texts are views of the file, so each can tell its place.
struct DeckBlock {
  std::string_view spelling;
  std::string keyword;  ///< this and the parameters' names as `loose_name` gives them
  std::vector<std::pair<std::string, std::string_view>> parameters{};
  std::string_view data{};

  /// Without its quotes. Empty if it has no value.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view parameter) const;
  [[nodiscard]] std::string_view value(std::string_view parameter) const { return find(parameter).value_or(""); }
  [[nodiscard]] bool is_one_of(std::initializer_list<std::string_view> keywords) const;
};

struct DeckLine {
  std::vector<std::string_view> fields;  ///< trimmed, and without the empty ones at the end; there is at least one
  bool goes_on = false;                  ///< it ends with a comma
};

class Deck {
 public:
  explicit Deck(const InputFile& file);

  std::vector<DeckBlock> blocks;

  /// Passes over comments and empty lines.
  static void for_each_line(const DeckBlock& block, const std::function<void(const DeckLine&)>& visit);
  static std::optional<std::int64_t> to_integer(std::string_view field);

  [[nodiscard]] std::size_t position(std::string_view text) const { return text.data() - file_.bytes.data(); }
  [[nodiscard]] bool ends_file(std::string_view text) const {
    return position(text) + text.size() == file_.bytes.size();
  }
  [[noreturn]] void fail(std::string_view where, std::string_view cause) const;

  [[nodiscard]] std::int64_t integer(std::string_view field, std::string_view what) const;
  /// An empty field is 0.
  [[nodiscard]] Placed real(std::string_view field, std::string_view what) const;

 private:
  const InputFile& file_;
};

}  // namespace planish::io
