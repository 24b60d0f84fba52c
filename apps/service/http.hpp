// HTTP/1.1 over Boost.Beast: a thread and one request for each connection.
#pragma once

#include <functional>

#include "apps/service/config.hpp"
#include "apps/service/request.hpp"

namespace planish::app {

using Handler = std::function<Response(const Request&)>;

/// The two stages of a server's end. Each stays true once it is.
struct Shutdown {
  bool (*stopping)();    ///< close the port, and finish the requests in hand
  bool (*cancelling)();  ///< wait for no client any more
};

/// Prints its address, then answers requests and logs a line for each, until it is stopped. All the functions are
/// called from many threads.
void serve_http(const ServiceConfig& config, const Handler& handler, const Shutdown& shutdown);

}  // namespace planish::app
