// The options of a job, as one table that serves the command line and the service's query strings.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "planish/io.hpp"
#include "planish/smooth.hpp"

namespace planish::app {

enum class Task { smooth, quality };

struct Settings {
  Task task = Task::smooth;
  Options options{};
  ReadOptions read{};
  WriteOptions write{};
  std::string extension{};  ///< ".vtu" or ".vtk" for an output that has no name; empty keeps the input's format

  [[nodiscard]] bool has_metric() const { return !read.metric.empty() || !read.metric_file.empty(); }
};

struct Setting {
  std::string_view group;  ///< its heading in the help
  std::string_view name;
  std::string_view value;  ///< what the help calls its value; empty for a switch
  std::string_view help;
  void (*set)(Settings& settings, std::string_view word);
  bool moves_nodes = false;  ///< then measuring has no use for it

  [[nodiscard]] bool serves(Task task) const { return task == Task::smooth || !moves_nodes; }
};

std::span<const Setting> all_settings();

/// Names, without their dashes, and values.
using Words = std::vector<std::pair<std::string, std::string>>;

/// Changes the settings as the words say. Throws ArgumentError, naming the option.
void apply(const Words& words, Settings& settings);

/// Throws ArgumentError if the settings contradict each other.
void check_combination(const Settings& settings);

/// The value of a switch: on when empty, "true" or "1", off when "false" or "0". Throws ArgumentError.
bool parse_switch(std::string_view word);

}  // namespace planish::app
