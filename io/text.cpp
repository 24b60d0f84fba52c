#include "io/text.hpp"

namespace planish::io {
namespace {

/// The length of the UTF-8 sequence that starts the text, or 0 if it is not one that XML allows.
std::size_t sequence_length(std::string_view text) {
  const auto byte = [&](std::size_t i) -> unsigned { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return 1;
  const std::size_t length = byte(0) >= 0xF0 ? 4 : byte(0) >= 0xE0 ? 3 : 2;
  if (byte(0) < 0xC2 || byte(0) > 0xF4 || text.size() < length) return 0;
  unsigned code = byte(0) & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0U) != 0x80) return 0;
    code = code << 6U | (byte(i) & 0x3FU);
  }
  const bool basic = code >= 0x800 && code < 0xFFFE && (code < 0xD800 || code > 0xDFFF);
  return length == 2 || (length == 3 ? basic : code >= 0x10000 && code <= 0x10FFFF) ? length : 0;
}

bool is_control(char c) { return static_cast<unsigned char>(c) < ' '; }

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string to_utf8(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    const unsigned byte = static_cast<unsigned char>(text[0]);
    if (length == 0) out += {static_cast<char>(0xC0U | byte >> 6U), static_cast<char>(0x80U | (byte & 0x3FU))};
    out += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown = to_utf8(text.substr(0, longest));
  std::replace_if(shown.begin(), shown.end(), is_control, '?');
  return cat('"', shown, text.size() > longest ? "...\"" : "\"");
}

std::string xml_escape(std::string_view text) {
  std::string out;
  for (const char c : to_utf8(text)) {
    if (std::string_view("&<>\"'\t\n\r").find(c) != std::string_view::npos) {
      out += cat("&#", int{c}, ';');
    } else {
      out += is_control(c) ? '?' : c;  // XML 1.0 has no way to write the other control characters
    }
  }
  return out;
}

std::string Names::unique(std::string_view wanted) {
  const std::string stem(wanted.empty() ? "unnamed" : wanted);
  std::string name = stem;
  while (!taken_.insert(name).second) name = cat(stem, '_', ++repeats_);
  return name;
}

}  // namespace planish::io
