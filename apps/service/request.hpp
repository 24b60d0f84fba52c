// A request and its answer, apart from the connection that carries them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "apps/common/settings.hpp"

namespace planish::app {

/// Ends a request with this status and message.
class HttpError : public Error {
 public:
  HttpError(int number, const std::string& message, Code cause = Code::other) : Error(cause, message), status(number) {}
  int status;
};

/// The status that is logged when there is nobody left to answer.
inline constexpr int client_left = 499;

struct Request {
  std::string method{};
  std::string target{};
  std::map<std::string, std::string> headers{};  ///< by their names in lower case
  std::size_t length = 0;                        ///< of the body, if that was declared

  /// Takes the body, which stays unread until then. Throws HttpError, with 413 past the limit.
  std::function<std::string(std::size_t limit)> read_body{};
  std::function<bool()> client_gone{};

  [[nodiscard]] std::string path() const { return target.substr(0, target.find('?')); }
  /// The decoded parameters. Throws HttpError.
  [[nodiscard]] Words query() const;
  /// Empty if there is no such header.
  [[nodiscard]] std::string header(const std::string& name) const;
  /// Whether the Accept header asks for JSON and nothing else.
  [[nodiscard]] bool accepts_only_json() const;
};

struct Response {
  int status = 200;
  std::string type = "application/json";
  std::string body{};
  Words headers{};
  std::string note{};  ///< for the log
};

Response error_response(const HttpError& error);
HttpError body_too_large(std::size_t limit);

}  // namespace planish::app
