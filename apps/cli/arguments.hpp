// The command line, parsed and checked.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "apps/common/settings.hpp"
#include "apps/service/config.hpp"

namespace planish::app {

/// Exit statuses.
enum class Status { done = 0, failed = 1, usage = 2, tangled = 3 };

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
  bool json = false;
  bool quiet = false;

  ServiceConfig service;
};

/// Throws ArgumentError for bad usage.
Arguments parse_arguments(int count, const char* const* words);

}  // namespace planish::app
