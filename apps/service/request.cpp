#include "apps/service/request.hpp"

#include <charconv>

#include "apps/common/json.hpp"
#include "apps/common/text.hpp"

namespace planish::app {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Removes and returns what comes before the separator, or everything if there is none.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  const std::string_view head = text.substr(0, at);
  text.remove_prefix(at == nowhere ? text.size() : at + separator.size());
  return head;
}

std::string percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned code = text[i] == '+' ? ' ' : static_cast<unsigned char>(text[i]);
    if (code == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
      if (end - digits.data() != 2 || code == 0) throw HttpError(400, "the query has a bad % escape");
      i += 2;
    }
    result += static_cast<char>(code);
  }
  return result;
}

/// The value of `key` in a header such as `form-data; name="mesh"`.
std::string_view parameter(std::string_view header, std::string_view key) {
  take_until(header, ";");
  while (!header.empty()) {
    const std::string_view name = trimmed(take_until(header, "="));
    const bool quoted = header.starts_with('"');
    if (quoted) header.remove_prefix(1);
    const std::string_view value = take_until(header, quoted ? "\"" : ";");
    if (lower_case(name) == key) return trimmed(value);
    if (quoted) take_until(header, ";");
  }
  return {};
}

void add_part(std::string_view part, Upload& upload) {
  std::string_view headers = take_until(part, "\r\n\r\n");
  std::string name;
  while (!headers.empty()) {
    std::string_view line = take_until(headers, "\r\n");
    if (lower_case(take_until(line, ":")) == "content-disposition") name = parameter(line, "name").substr(0, 100);
  }
  if (name != "mesh" && name != "metric") {
    throw HttpError(400, "the form has a part '" + name + "': it takes 'mesh' and 'metric', with options in the query");
  }
  std::string_view& file = name == "mesh" ? upload.mesh : upload.metric;
  if (!file.empty()) throw HttpError(400, "the form has the part '" + name + "' twice");
  if (part.empty()) throw HttpError(422, "the part '" + name + "' is empty");
  file = part;
}

}  // namespace

Words Request::query() const {
  std::string_view rest = target;
  take_until(rest, "?");
  Words words;
  while (!rest.empty()) {
    std::string_view pair = take_until(rest, "&");
    if (pair.empty()) continue;
    const std::string_view name = take_until(pair, "=");
    words.emplace_back(percent_decoded(name), percent_decoded(pair));
  }
  return words;
}

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Response error_response(const HttpError& error) {
  Response response{.status = error.status, .body = error_json(error.what()) + "\n", .note = error.what()};
  if (error.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (error.status == 429) response.headers.emplace_back("Retry-After", "1");
  return response;
}

HttpError body_too_large(std::size_t limit) {
  return {413, "the body is larger than this server's limit of " + std::to_string(limit) + " bytes (--max-body)"};
}

Upload split_upload(std::string_view content_type, std::string_view body) {
  if (!lower_case(content_type).starts_with("multipart/form-data")) return {.mesh = body};
  const std::string boundary(parameter(content_type, "boundary"));
  if (boundary.empty() || boundary.size() > 70) throw HttpError(400, "the form needs a boundary of 1 to 70 characters");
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
