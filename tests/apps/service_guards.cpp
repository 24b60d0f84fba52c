// What a real server on loopback cannot show, or only slowly. No socket is opened.
#include <doctest/doctest.h>

#include <cstdlib>

#include "apps/service/service.hpp"
#include "apps/service/upload.hpp"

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

TEST_CASE("a job gets no more threads than the server has") {
  unsetenv("PLANISH_TOKEN");
  const auto granted = [](int server, int asked) {
    const Service service({}, {.backend = Backend::cpu, .threads = server});
    const int threads = service.settings_for(Task::smooth, {{"threads", std::to_string(asked)}}).options.threads;
    return threads == 0 ? hardware().threads : threads;
  };
  CHECK(granted(0, 1) == 1);
  CHECK(granted(0, hardware().threads + 1) == hardware().threads);
  CHECK(granted(3, 2) == 2);
  CHECK(granted(3, 4) == 3);
  CHECK(granted(3, 0) == 3);
}

TEST_CASE("a form's parts keep every byte") {
  std::string all_bytes;
  for (int byte = 0; byte < 256; ++byte) all_bytes += static_cast<char>(byte);
  for (const char* ending : {"\r", "\n", "\r\n", "\r\n-", "\n--", "\r\n--edg", "\r\r\n\r\n", "\xff"}) {
    const std::string content = ending + all_bytes + ending;
    const std::string header = "content-disposition: form-data; filename=\"a;b\"; NAME=mesh\r\n\r\n";
    const std::string form =
        std::string("preamble\r\n--edge\r\n").append(header).append(content).append("\r\n--edge--");
    CHECK(std::string(split_upload("Multipart/Form-Data; boundary=edge", form).mesh) == content);
  }
}

TEST_CASE("a form that is cut anywhere is refused") {
  const auto part = [](const std::string& name) {
    return "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\ndata\r\n";
  };
  const std::string type = "multipart/form-data; boundary=b";
  const std::string form = part("mesh") + part("metric") + "--b--";
  CHECK(std::string(split_upload(type, form).metric) == "data");
  for (std::size_t size = 0; size < form.size(); ++size)
    CHECK_THROWS_AS(split_upload(type, form.substr(0, size)), HttpError);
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
