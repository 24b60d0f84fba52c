#include "io/xml.hpp"

#include <vtkXMLUtilities.h>

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "io/text.hpp"

namespace planish::io {
namespace {

/// The control characters that XML allows. In an attribute, a parser takes each for a space unless it is a reference.
constexpr std::string_view breaks = "\t\n\r";

}  // namespace

std::string xml_characters(std::string_view text) {
  const auto forbidden = [](char c) {
    return static_cast<unsigned char>(c) < ' ' && breaks.find(c) == std::string_view::npos;
  };
  std::string allowed = to_utf8(text);
  std::replace_if(allowed.begin(), allowed.end(), forbidden, '?');
  return allowed;
}

std::string xml_escape(std::string_view text) {
  std::ostringstream out;
  vtkXMLUtilities::EncodeString(xml_characters(text).c_str(), VTK_ENCODING_NONE, out, VTK_ENCODING_NONE,
                                /*special_entities=*/1);
  std::string escaped = std::move(out).str();
  for (const char c : breaks) boost::replace_all(escaped, cat(c), cat("&#", int{c}, ';'));
  return escaped;
}

}  // namespace planish::io
