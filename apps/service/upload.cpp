// POCO reads the headers. The parts are cut out here, since its MultipartReader adds a byte to a file that ends like
// the start of a delimiter, and GMime takes a hundred times the body's size in memory for a form of tiny parts.
#include "apps/service/upload.hpp"

#include <Poco/Exception.h>
#include <Poco/MemoryStream.h>
#include <Poco/Net/MediaType.h>
#include <Poco/Net/MessageHeader.h>

#include "apps/service/request.hpp"

namespace planish::app {
namespace {

namespace net = Poco::Net;

constexpr std::size_t longest_boundary = 70;  // RFC 2046
constexpr std::size_t quoted_name_bytes = 100;

/// Removes and returns what comes before the separator, or everything if there is none.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  const std::string_view head = text.substr(0, at);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + separator.size());
  return head;
}

std::string part_name(std::string_view header_lines) {
  Poco::MemoryInputStream lines(header_lines.data(), header_lines.size());
  net::MessageHeader header;
  try {
    header.read(lines);
  } catch (const Poco::Exception& error) {
    throw HttpError(400, "the form has a bad header: " + error.message());
  }
  std::string disposition;
  net::NameValueCollection parameters;
  net::MessageHeader::splitParameters(header.get("Content-Disposition", ""), disposition, parameters);
  return parameters.get("name", "").substr(0, quoted_name_bytes);
}

void add_part(std::string_view part, Upload& upload) {
  std::string_view header_lines = take_until(part, "\r\n\r\n");
  take_until(header_lines, "\r\n");  // the end of the delimiter's line
  const std::string name = part_name(header_lines);
  if (name != "mesh" && name != "metric") {
    throw HttpError(400, "the form has a part '" + name + "': it takes 'mesh' and 'metric', with options in the query");
  }
  std::string_view& file = name == "mesh" ? upload.mesh : upload.metric;
  if (!file.empty()) throw HttpError(400, "the form has the part '" + name + "' twice");
  if (part.empty()) throw HttpError(422, "the part '" + name + "' is empty");
  file = part;
}

}  // namespace

Upload split_upload(const std::string& content_type, std::string_view body) {
  const net::MediaType type(content_type);
  if (!type.matches("multipart", "form-data")) return {.mesh = body};
  const std::string boundary = type.parameters().get("boundary", "");
  if (boundary.empty() || boundary.size() > longest_boundary) {
    throw HttpError(400, "the form needs a boundary of 1 to " + std::to_string(longest_boundary) + " characters");
  }
  const std::string delimiter = "\r\n--" + boundary;
  Upload upload;
  take_until(body, std::string_view(delimiter).substr(2));
  while (!body.starts_with("--")) {
    const std::string_view part = take_until(body, delimiter);
    if (body.empty()) throw HttpError(400, "the form ends before its closing boundary");
    add_part(part, upload);
  }
  if (upload.mesh.empty()) throw HttpError(400, "the form has no part 'mesh'");
  return upload;
}

}  // namespace planish::app
