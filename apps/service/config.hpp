// Where the service listens, who may use it, and its limits.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace planish::app {

struct ServiceConfig {
  std::string host = "127.0.0.1";  ///< an IP address, or "localhost"
  int port = 8750;
  std::filesystem::path token_file{};

  std::size_t max_body = std::size_t{256} << 20;
  std::size_t max_mesh = std::size_t{1} << 30;
  int jobs = 2;
  int queue = 16;
  double timeout = 120;  ///< in seconds

  /// The host as digits. No name is ever looked up, so what is checked is what is bound.
  [[nodiscard]] std::string address() const { return host == "localhost" ? "127.0.0.1" : host; }
};

/// The token from the config's file, or else from PLANISH_TOKEN; empty if there is neither.
std::string load_token(const ServiceConfig& config);

/// Throws ArgumentError for a limit out of range, or for an address beyond loopback with no token.
void check_config(const ServiceConfig& config, std::string_view token);

/// Whether an Authorization header carries the token. The time taken depends only on the header's length.
bool carries_token(std::string_view header, std::string_view token);

}  // namespace planish::app
