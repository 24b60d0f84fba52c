#include "apps/common/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <type_traits>

namespace planish::app {
namespace {

using Word = std::string_view;

template <class Number>
Number number(Word word) {
  const Word digits = word.starts_with('+') ? word.substr(1) : word;
  Number value{};
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc::result_out_of_range) throw ArgumentError(fmt::format("'{}' is out of range", word));
  if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value)) {
    throw ArgumentError(fmt::format("'{}' is not a {}number", word, std::is_integral_v<Number> ? "whole " : ""));
  }
  return value;
}

double positive(Word word) {
  const auto value = number<double>(word);
  if (value <= 0) throw ArgumentError(fmt::format("'{}' is not above 0", word));
  return value;
}

std::string some_name(Word word) {
  if (word.empty()) throw ArgumentError("the name is empty");
  return std::string(word);
}

template <class Value>
Value choose(Word word, std::initializer_list<std::pair<Word, Value>> choices) {
  std::string known;
  for (const auto& [text, value] : choices) {
    if (text == word) return value;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", text);
  }
  throw ArgumentError(fmt::format("'{}' is not one of {}", word, known));
}

void set_metric_scale(Settings& settings, Word word) {
  settings.options.fit_metric = word == "fit";
  if (!settings.options.fit_metric) settings.options.metric_scale = positive(word);
}

void set_encoding(Settings& settings, Word word) {
  settings.write.encoding =
      choose<Encoding>(word, {{"binary", Encoding::binary}, {"ascii", Encoding::ascii}, {"raw", Encoding::raw}});
}

void set_legacy_version(Settings& settings, Word word) {
  settings.write.legacy_version =
      choose<LegacyVersion>(word, {{"4.2", LegacyVersion::v4_2}, {"5.1", LegacyVersion::v5_1}});
}

void set_format(Settings& settings, Word word) {
  settings.extension = choose<Word>(word, {{"same", ""}, {"vtu", ".vtu"}, {"vtk", ".vtk"}});
}

constexpr bool moves_nodes = true;

// clang-format off
constexpr Setting table[] = {
    {"Aim", "method", "optimize|laplacian|midpoint", "How a node is moved (default: optimize)",
     [](Settings& s, Word w) { s.options.method = parse<Method>(w); }, moves_nodes},
    {"Aim", "target", "auto|shape|input",
     "Without a metric: shape aims at equilateral and square cells, input keeps the mesh's sizes and stretching, "
     "auto (the default) keeps stretching that is clearly deliberate",
     [](Settings& s, Word w) { s.options.target = parse<Target>(w); }, moves_nodes},
    {"Aim", "metric", "NAME", "A point array of edge lengths or tensors to measure cells in",
     [](Settings& s, Word w) { s.read.metric = some_name(w); }},
    {"Aim", "metric-file", "FILE.sol", "The same from a Medit .sol or .solb file",
     [](Settings& s, Word w) { s.read.metric_file = some_name(w); }},
    {"Aim", "metric-scale", "X|fit",
     "Multiply the edge lengths that the metric asks for by X, or fit them to the mesh's cell count",
     set_metric_scale},
    {"Aim", "lonlat", "", "Coordinates are degrees: measure shape on the sphere",
     [](Settings& s, Word w) { s.options.lonlat = parse_switch(w); }},
    {"Aim", "z-as-field", "", "z is a height over the xy plane",
     [](Settings& s, Word w) { s.options.z_as_field = parse_switch(w); }},

    {"Constraints", "boundary", "fixed|slide",
     "Whether nodes slide along boundaries and region interfaces (default: fixed)",
     [](Settings& s, Word w) { s.options.boundary = parse<Boundary>(w); }},
    {"Constraints", "corner-angle", "DEG", "A sliding boundary that turns by more than this has a corner (default: 30)",
     [](Settings& s, Word w) { s.options.corner_angle = number<double>(w); }},
    {"Constraints", "pin", "NAME|none", "A point array that is not 0 where nodes must stay (default: fixed)",
     [](Settings& s, Word w) { s.read.pin = some_name(w); }},
    {"Constraints", "regions", "NAME|none", "A cell array whose interfaces are kept (default: region, gmsh:physical, ...)",
     [](Settings& s, Word w) { s.read.regions = some_name(w); }},
    {"Constraints", "max-move", "F", "Move no node farther than F times its mean input edge length",
     [](Settings& s, Word w) { s.options.max_move = positive(w); }, moves_nodes},

    {"Stopping", "sweeps", "N", "The most sweeps to make; 0 only converts (default: 10000)",
     [](Settings& s, Word w) { s.options.sweeps = number<int>(w); }, moves_nodes},
    {"Stopping", "tolerance", "T", "Stop when the relative gain falls below T; 0 runs to the cap (default: 0.001)",
     [](Settings& s, Word w) { s.options.tolerance = number<double>(w); }, moves_nodes},

    {"Hardware", "backend", "auto|cpu|cuda", "auto (the default) takes the GPU when the job repays starting it",
     [](Settings& s, Word w) { s.options.backend = parse<Backend>(w); }},
    {"Hardware", "threads", "N", "CPU threads (default: all cores)",
     [](Settings& s, Word w) { s.options.threads = number<int>(w); }},
    {"Hardware", "device", "N", "Which GPU (default: 0)",
     [](Settings& s, Word w) { s.options.device = number<int>(w); }},

    {"Output", "carry", "NAME|all", "A point array that moves with its nodes and is not resampled; may be repeated",
     [](Settings& s, Word w) { s.read.carry.push_back(some_name(w)); }, moves_nodes},
    {"Output", "format", "same|vtu|vtk", "The format of the files in --out-dir (default: same as each input)",
     set_format},
    {"Output", "encoding", "binary|ascii|raw", "How VTK output is encoded", set_encoding},
    {"Output", "legacy-version", "4.2|5.1", "The layout of .vtk output (default: 5.1)", set_legacy_version},
    {"Output", "no-extra-arrays", "", "Leave the planish_* arrays out of VTK output",
     [](Settings& s, Word w) { s.write.extra_arrays = !parse_switch(w); }, moves_nodes},
};
// clang-format on

const Setting& find(Word name, Task task) {
  for (const Setting& setting : table) {
    if (setting.name == name && setting.serves(task)) return setting;
  }
  throw ArgumentError(task == Task::smooth ? "smooth has no such option" : "quality has no such option");
}

}  // namespace

std::span<const Setting> all_settings() { return table; }

void apply(const Words& words, Settings& settings) {
  std::vector<Word> seen;
  for (const auto& [name, value] : words) {
    try {
      if (name != "carry" && std::ranges::count(seen, name) > 0) throw ArgumentError("given more than once");
      seen.emplace_back(name);
      find(name, settings.task).set(settings, value);
      validate(settings.options);
    } catch (const ArgumentError& error) {
      throw ArgumentError(fmt::format("--{}: {}", name, error.what()));
    }
  }
}

void check_combination(const Settings& settings) {
  if (!settings.read.metric.empty() && !settings.read.metric_file.empty()) {
    throw ArgumentError("give --metric or a metric file, not both");
  }
  if (!settings.has_metric() && (settings.options.fit_metric || settings.options.metric_scale != 1)) {
    throw ArgumentError("--metric-scale needs --metric or a metric file");
  }
}

bool parse_switch(Word word) {
  return word.empty() || choose<bool>(word, {{"true", true}, {"1", true}, {"false", false}, {"0", false}});
}

}  // namespace planish::app
