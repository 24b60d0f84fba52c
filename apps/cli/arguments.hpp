// The command line, parsed and checked.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/scene.hpp"
#include "apps/common/settings.hpp"
#include "apps/service/config.hpp"

namespace planish::app {

/// Exit statuses.
enum class Status { done = 0, failed = 1, usage = 2, tangled = 3, missed = 4 };

enum class Command { print, files, devices, serve };

struct Arguments {
  Command command = Command::print;
  std::string text;  ///< what `print` prints: the help or the version

  Settings settings;
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
  std::filesystem::path out_dir;
  std::filesystem::path history;
  std::filesystem::path plot;
  std::optional<Box> zoom;
  bool json = false;
  bool quiet = false;
  bool names_device = false;

  ServiceConfig service;

  /// Then each input gets a line, not a summary.
  [[nodiscard]] bool is_batch() const { return inputs.size() > 1 || !out_dir.empty(); }
};

/// Throws ArgumentError for bad usage.
Arguments parse_arguments(int count, const char* const* words);
/// The same for planish-mpi, which has only `smooth` and `quality`, and refuses some of their options.
Arguments parse_spread_arguments(int count, const char* const* words);

}  // namespace planish::app
