// Small string helpers that ignore the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace planish::io {

/// Appends text, or a number in the fewest digits that read back as the same value.
template <class T>
void append(std::string& out, const T& part) {
  if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, char>) {
    char digits[32];
    out.append(digits, std::to_chars(digits, digits + sizeof digits, part).ptr);
  } else {
    out += part;
  }
}

template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Equal but for letter case.
constexpr bool same(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return lower(x) == lower(y); });
}
constexpr bool begins(std::string_view text, std::string_view start) {
  return same(text.substr(0, start.size()), start);
}

std::string_view trim(std::string_view text);
/// Trimmed, and without the double quotes round it, if it has them.
std::string_view unquoted(std::string_view text);
std::string lower_case(std::string_view text);

/// The text itself if it is UTF-8; other bytes are taken as Latin-1.
std::string to_utf8(std::string_view text);

/// The text with '?' for each control character and each byte that is not UTF-8.
std::string printable(std::string_view text);

/// Someone's text as part of a message: in quotes, short, and with no control characters.
std::string quote(std::string_view text);

/// Quotes and joins the names, or the first of very many. Gives `none` for no name.
std::string quote_all(const std::vector<std::string>& names);

/// The field of a variable at a step, counted from 1. The last step has the variable's own name.
inline std::string name_at_step(const std::string& name, std::size_t step, std::size_t steps) {
  return step == steps ? name : cat(name, "_step_", step);
}

/// Hands out names that are all different, by a number after each that repeats.
class Names {
 public:
  std::string unique(std::string_view wanted);

 private:
  std::set<std::string> taken_;
  std::size_t repeats_ = 1;
};

}  // namespace planish::io
