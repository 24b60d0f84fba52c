// HTTP/1.1 over Boost.Beast: a thread and one request for each connection.
#pragma once

#include <functional>

#include "apps/service/config.hpp"
#include "apps/service/request.hpp"

namespace planish::app {

using Handler = std::function<Response(const Request&)>;

/// Prints its address, then answers requests and logs a line for each. When `stopping` turns true it closes the
/// port, finishes the requests in hand and returns. Both functions are called from many threads.
void serve_http(const ServiceConfig& config, const Handler& handler, const std::function<bool()>& stopping);

}  // namespace planish::app
