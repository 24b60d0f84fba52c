// What a real server on loopback cannot show: the rule for other addresses, and a GPU that fails. No socket is opened.
#include <doctest/doctest.h>

#include <cstdlib>

#include "apps/service/service.hpp"

using namespace planish;
using namespace planish::app;

TEST_CASE("only loopback addresses do without a token") {
  for (const char* host : {"127.0.0.1", "127.8.9.1", "localhost", "::1"}) {
    CHECK_NOTHROW(check_config({.host = host}, ""));
  }
  for (const char* host : {"0.0.0.0", "::", "192.0.2.1", "2001:db8::1"}) {
    CHECK_THROWS_AS(check_config({.host = host}, ""), ArgumentError);
    CHECK_NOTHROW(check_config({.host = host}, "secret"));
  }
  for (const char* host : {"", "127.0.0.1.example", "127.1"}) {
    CHECK_THROWS_AS(check_config({.host = host}, "secret"), ArgumentError);
  }
}

TEST_CASE("a token matches only in full") {
  CHECK(carries_token("Bearer secret", "secret"));
  CHECK(carries_token("bearer  secret ", "secret"));
  for (const char* header :
       {"", "Bearer", "Bearer ", "secret", "Basic secret", "Bearer secre", "Bearer Secret", "Bearer secretsecret"}) {
    CHECK_FALSE(carries_token(header, "secret"));
  }
}

TEST_CASE("health follows the GPU through a fault and a recovery") {
  unsetenv("PLANISH_TOKEN");
  bool broken = false;
  const auto start_gpu = [&](int) {
    if (broken) throw DeviceError("an illegal address");
  };
  const Request request{.method = "GET", .target = "/v1/health"};
  const auto says = [](const Response& response, const char* words) {
    return response.body.find(words) != std::string::npos;
  };
  Service service({}, {}, start_gpu);
  CHECK(says(service.handle(request), R"("backends":["cpu","cuda"])"));

  broken = true;
  const Response fault = service.handle(request);
  CHECK(fault.status == 503);
  CHECK(says(fault, R"("status":"unhealthy")"));
  CHECK(says(fault, R"("backends":["cpu"],"error":"an illegal address")"));
  // A machine that never had a GPU is healthy, unless one was demanded.
  CHECK(Service({}, {}, start_gpu).handle(request).status == 200);
  CHECK_THROWS_AS(Service({}, {.backend = Backend::cuda}, start_gpu), DeviceError);

  broken = false;
  CHECK(service.handle(request).status == 200);
}
