#include "apps/service/config.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cstdlib>

#include "apps/common/files.hpp"
#include "io/text.hpp"
#include "mesh/arguments.hpp"

namespace planish::app {
namespace {

using detail::need;

bool is_loopback(const std::string& address) {
  in_addr v4{};
  if (inet_pton(AF_INET, address.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == 127;
  in6_addr v6{};
  need(inet_pton(AF_INET6, address.c_str(), &v6) == 1, "--host: '" + address + "' is not an IP address");
  return IN6_IS_ADDR_LOOPBACK(&v6);
}

}  // namespace

std::string load_token(const ServiceConfig& config) {
  if (config.token_file.empty()) {
    const char* value = std::getenv("PLANISH_TOKEN");
    return std::string(io::trim(value == nullptr ? "" : value));
  }
  std::string token(io::trim(read_bytes(config.token_file)));
  need(!token.empty(), "--token-file: " + config.token_file.string() + " is empty");
  return token;
}

void check_config(const ServiceConfig& config, std::string_view token) {
  need(config.port >= 0 && config.port <= 65535, "--port must be from 0 to 65535");
  for (const std::size_t size : {config.max_body, config.max_mesh}) {
    need(size > 0 && size <= std::size_t{1} << 50, "--max-body and --max-mesh must be above 0 and at most 1024T");
  }
  need(config.jobs >= 1 && config.jobs <= 256, "--jobs must be from 1 to 256");
  need(config.queue >= 0 && config.queue <= 4096, "--queue must be from 0 to 4096");
  need(config.timeout > 0 && config.timeout <= 1e6, "--timeout must be above 0 and at most 1000000");
  need(std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; }),
       "the token must be one word of ASCII");
  need(is_loopback(config.address()) || !token.empty(),
       "--host: " + config.host + " is not a loopback address, so set PLANISH_TOKEN or give --token-file");
}

bool carries_token(std::string_view header, std::string_view token) {
  constexpr std::string_view scheme = "bearer ";
  if (token.empty() || !io::begins(header, scheme)) return false;
  const std::string_view given = io::trim(header.substr(scheme.size()));
  volatile std::size_t difference = given.size() ^ token.size();  // volatile, so the loop cannot be cut short
  for (std::size_t i = 0; i < given.size(); ++i) {
    difference = difference | static_cast<unsigned char>(given[i] ^ token[i % token.size()]);
  }
  return difference == 0;
}

}  // namespace planish::app
