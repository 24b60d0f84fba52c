#include "io/text.hpp"

#include <boost/locale/utf.hpp>
#include <functional>
#include <iterator>

namespace planish::io {
namespace {

namespace utf = boost::locale::utf;
using Utf8 = utf::utf_traits<char>;

bool is_control(utf::code_point code) { return code < ' ' || (code >= 0x7F && code < 0xA0); }

/// UTF-8 text of what `change` makes of each character, and `stray` of each byte that belongs to none.
template <class Change, class Stray>
std::string recode(std::string_view text, const Change& change, const Stray& stray) {
  std::string out;
  for (auto next = text.begin(); next != text.end();) {
    const auto first = next;
    const utf::code_point code = Utf8::decode(next, text.end());
    const bool character = utf::is_valid_codepoint(code) && code != 0xFFFE && code != 0xFFFF;  // as XML has it
    if (!character) next = first + 1;
    Utf8::encode(character ? change(code) : stray(static_cast<unsigned char>(*first)), std::back_inserter(out));
  }
  return out;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  return text.size() > 1 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

std::string lower_case(std::string_view text) {
  std::string out(text);
  std::transform(out.begin(), out.end(), out.begin(), lower);
  return out;
}

std::string to_utf8(std::string_view text) { return recode(text, std::identity(), std::identity()); }

std::string printable(std::string_view text) {
  constexpr utf::code_point mark = '?';
  return recode(
      text, [=](utf::code_point code) { return is_control(code) ? mark : code; }, [=](unsigned char) { return mark; });
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  return cat('"', printable(to_utf8(text.substr(0, longest))), text.size() > longest ? "...\"" : "\"");
}

std::string quote_all(const std::vector<std::string>& names) {
  constexpr std::size_t most = 40;  // a few lines of a terminal
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) list += (i == 0 ? "" : ", ") + quote(names[i]);
  if (names.size() > most) list += cat(" and ", names.size() - most, " more");
  return names.empty() ? "none" : list;
}

std::string Names::unique(std::string_view wanted) {
  const std::string stem(wanted.empty() ? "unnamed" : wanted);
  std::string name = stem;
  while (!taken_.insert(name).second) name = cat(stem, '_', ++repeats_);
  return name;
}

}  // namespace planish::io
