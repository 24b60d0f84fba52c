// Making other people's text safe to show.
#pragma once

#include <string>
#include <string_view>

namespace planish::app {

/// The text with '?' for each control character and each byte that is not valid UTF-8.
std::string printable(std::string_view text);

/// The printable text, escaped for an XML element or attribute.
std::string xml_text(std::string_view text);

std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

}  // namespace planish::app
