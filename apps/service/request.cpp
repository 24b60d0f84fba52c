#include "apps/service/request.hpp"

#include <Poco/Exception.h>
#include <Poco/Net/MediaType.h>
#include <Poco/Net/MessageHeader.h>
#include <Poco/URI.h>

#include "apps/common/json.hpp"

namespace planish::app {

Words Request::query() const {
  Poco::URI uri;
  if (const std::size_t mark = target.find('?'); mark != std::string::npos) uri.setRawQuery(target.substr(mark + 1));
  Words words;
  try {
    words = uri.getQueryParameters();
  } catch (const Poco::URISyntaxException&) {
    throw HttpError(400, "the query has a bad % escape");
  }
  std::erase(words, Words::value_type());  // as between "&&"
  for (const auto& [name, value] : words) {
    if ((name + value).find('\0') != std::string::npos) throw HttpError(400, "the query has the escape %00");
  }
  return words;
}

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

bool Request::accepts_only_json() const {
  std::vector<std::string> types;
  Poco::Net::MessageHeader::splitElements(header("accept"), types);
  return types.size() == 1 && Poco::Net::MediaType(types[0]).matches("application", "json");
}

Response error_response(const HttpError& error) {
  Response response{
      .status = error.status, .body = error_json({error.code(), error.what()}) + "\n", .note = error.what()};
  if (error.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (error.status == 429) response.headers.emplace_back("Retry-After", "1");
  return response;
}

HttpError body_too_large(std::size_t limit) {
  return {413, "the body is larger than this server's limit of " + std::to_string(limit) + " bytes (--max-body)"};
}

}  // namespace planish::app
