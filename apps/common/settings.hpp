// A job's options as words, for the command line and the service's query strings.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "apps/common/requirement.hpp"
#include "planish/io.hpp"
#include "planish/smooth.hpp"
#include "smoothing/option_table.hpp"

namespace planish::app {

enum class Task { smooth, quality };

struct Settings {
  Task task = Task::smooth;
  Options options{};
  ReadOptions read{};
  WriteOptions write{};
  std::string extension{};  ///< ".vtu" or ".vtk" for an output that has no name; empty keeps the input's format
  std::vector<Requirement> requirements{};
  std::string adapt{};
  std::vector<std::pair<std::string, double>> limits{};  ///< on the change of fields, by their names

  [[nodiscard]] bool has_metric() const { return !read.metric.empty() || !read.metric_file.empty() || !adapt.empty(); }
};

/// An option of the library's table, or one for reading and writing files.
struct Setting {
  std::string name;
  std::string_view group;                   ///< its heading in the help
  std::string symbol{};                     ///< what the help calls a value that is not a choice
  std::vector<std::string_view> choices{};  ///< with a symbol, the words that may stand in its place
  std::string default_word{};               ///< empty if no word means the default
  bool moves_nodes = false;                 ///< then measuring has no use for it
  bool repeats = false;
  bool command_only = false;  ///< it names a path, or goes with an option that does
  bool batch_only = false;    ///< the command takes it only with --out-dir
  std::string_view help;
  std::function<void(Settings& settings, std::string_view word)> set{};
  const detail::OptionRow* row = nullptr;  ///< if it is the library's

  [[nodiscard]] bool serves(Task task) const { return task == Task::smooth || !moves_nodes; }
  [[nodiscard]] bool is_flag_of(Task task) const { return serves(task) && (task == Task::smooth || !batch_only); }
  /// `serve` takes these too, and its values are then the defaults of requests.
  [[nodiscard]] bool is_hardware() const { return group == "Hardware"; }
  [[nodiscard]] bool is_switch() const { return symbol.empty() && choices.empty(); }
  /// What it takes: "N", "fixed|slide", "X|fit".
  [[nodiscard]] std::string syntax() const;
};

/// Group by group.
const std::vector<Setting>& all_settings();

/// Throws ArgumentError if the task has none of this name, with the right spelling if that is the fault.
const Setting& find_setting(std::string_view name, Task task);

/// Names, without their dashes, and values.
using Words = std::vector<std::pair<std::string, std::string>>;

/// Changes the settings as the words say. Throws ArgumentError, naming the option.
void apply(const Words& words, Settings& settings);

/// Throws ArgumentError if the settings contradict each other.
void check_combination(const Settings& settings);

/// The value of a switch, in any letter case: on when empty, "true" or "1", off when "false" or "0". Throws
/// ArgumentError.
bool parse_switch(std::string_view word);

}  // namespace planish::app
