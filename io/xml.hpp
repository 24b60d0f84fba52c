// Writing someone's text into XML. Only a build with VTK has this.
#pragma once

#include <string>
#include <string_view>

namespace planish::io {

/// The text as UTF-8, with '?' for the control characters that XML 1.0 has no way to write.
std::string xml_characters(std::string_view text);

/// Those characters as the content of an element, or the value of an attribute.
std::string xml_escape(std::string_view text);

}  // namespace planish::io
