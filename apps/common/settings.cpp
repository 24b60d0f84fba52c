#include "apps/common/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/common/number.hpp"
#include "io/formats.hpp"
#include "io/text.hpp"

namespace planish::app {
namespace {

using detail::OptionRow;
using detail::OptionType;
using detail::OptionUse;
using Word = std::string_view;

template <class Value>
using Meanings = std::vector<std::pair<Word, Value>>;

std::string some_name(Word word) {
  if (word.empty()) throw ArgumentError("the name is empty");
  return std::string(word);
}

std::string metric_array(Word word) {
  if (const std::string extension = io::extension_of(word); extension == ".sol" || extension == ".solb") {
    throw ArgumentError(
        "this names a point array; give a file with --metric-file, or in a request as the part 'metric'");
  }
  return some_name(word);
}

std::pair<std::string, double> parse_limit(Word word) {
  const std::size_t sign = word.rfind('=');
  if (sign == Word::npos) throw ArgumentError(fmt::format("'{}' is not FIELD=X", word));
  const auto limit = parse_number<double>(io::trim(word.substr(sign + 1)));
  if (!(limit > 0)) throw ArgumentError("the limit must be above 0");
  return {some_name(io::trim(word.substr(0, sign))), limit};
}

/// The first name goes in `pin`, where a point array takes the place of 'fixed'.
void add_pin(ReadOptions& read, const std::string& name) {
  (read.pin.empty() ? read.pin : read.pins.emplace_back()) = name;
}

template <class Value>
Value meaning_of(Word word, const Meanings<Value>& meanings) {
  std::vector<Word> known;
  for (const auto& [text, value] : meanings) {
    if (text == word) return value;
    known.push_back(text);
  }
  throw ArgumentError(fmt::format("'{}' is not one of {}", word, fmt::join(known, ", ")));
}

double value_of(const OptionRow& row, Word word) {
  if (row.member.type == OptionType::boolean) return parse_switch(word) ? 1 : 0;
  if (row.member.type == OptionType::choice) return row.choose(word);
  const double value = row.member.type == OptionType::integer ? parse_number<int>(word) : parse_number<double>(word);
  if (row.range.zero_is_off && value <= 0) throw ArgumentError("must be above 0; to set no limit, leave it out");
  if (!row.admits(value)) throw ArgumentError("must be " + row.allowed());
  return value;
}

Setting from_row(const OptionRow& row) {
  Setting setting{.name = std::string(row.name),
                  .group = row.group,
                  .symbol = std::string(row.symbol),
                  .choices = row.choices(),
                  .moves_nodes = row.use != OptionUse::always,
                  .command_only = row.use == OptionUse::progress,
                  .help = row.help,
                  .row = &row};
  std::ranges::replace(setting.name, '_', '-');
  if (row.alternative.member != nullptr) setting.choices.push_back(row.alternative.word);
  const bool off = row.default_value() == 0 && (setting.is_switch() || row.range.zero_is_off);
  if (!off && row.shows_default()) setting.default_word = row.text(row.default_value());
  setting.set = [&row](Settings& settings, Word word) {
    if (row.alternative.member != nullptr && word == row.alternative.word) {
      settings.options.*row.alternative.member = true;
    } else {
      row.assign(settings.options, value_of(row, word));
    }
  };
  return setting;
}

/// Completes a setting whose words stand for values of the member that `member_of` picks from the settings.
template <class Value>
Setting with_choices(Setting setting, Value& (*member_of)(Settings&), const Meanings<Value>& meanings) {
  Settings defaults;
  for (const auto& [word, value] : meanings) {
    setting.choices.push_back(word);
    if (value == member_of(defaults)) setting.default_word = word;
  }
  setting.set = [=](Settings& settings, Word word) { member_of(settings) = meaning_of(word, meanings); };
  return setting;
}

// clang-format off
std::vector<Setting> file_settings() {
  return {
      {.name = "metric", .group = "Aim", .symbol = "NAME",
       .help = "A point array of edge lengths or tensors to measure cells in. A metric is used only when named",
       .set = [](Settings& s, Word w) { s.read.metric = metric_array(w); }},
      {.name = "metric-file", .group = "Aim", .symbol = "FILE.sol", .command_only = true,
       .help = "The same from a Medit .sol or .solb file",
       .set = [](Settings& s, Word w) { s.read.metric_file = some_name(w); }},
      {.name = "adapt", .group = "Aim", .symbol = "FIELD",
       .help = "A point field to resolve: the metric is built from its second derivatives, and fitted to the cell count",
       .set = [](Settings& s, Word w) { s.adapt = some_name(w); }},
      {.name = "reference", .group = "Aim", .symbol = "FILE", .command_only = true,
       .help = "The same nodes and cells, at rest. The input says where the fixed nodes have gone, and the others "
               "follow so that each cell stays as like its resting self as it can",
       .set = [](Settings& s, Word w) { s.read.reference = some_name(w); }},

      {.name = "pin", .group = "Constraints", .symbol = "NAME", .choices = {"none"}, .repeats = true,
       .help = "Nodes that must stay: a point array that is not 0 there, or a marker, physical group, node string or "
               "set; may be repeated. The array 'fixed' counts too, unless another array comes first or a NAME is none",
       .set = [](Settings& s, Word w) { add_pin(s.read, some_name(w)); }},
      {.name = "max-change", .group = "Constraints", .symbol = "FIELD=X", .moves_nodes = true, .repeats = true,
       .help = "Change a point field, as a piecewise-linear surface, by at most X at every input node; 'depth' is the "
               "bed of any coastal file; may be repeated",
       .set = [](Settings& s, Word w) { s.limits.push_back(parse_limit(w)); }},
      {.name = "regions", .group = "Constraints", .symbol = "NAME", .choices = {"none"},
       .help = "A cell array whose interfaces are kept. By default the first of the usual names, such as 'region'",
       .set = [](Settings& s, Word w) { s.read.regions = some_name(w); }},

      {.name = "carry", .group = "Output", .symbol = "NAME", .choices = {"all"}, .moves_nodes = true, .repeats = true,
       .help = "A point array that moves with its nodes and is not resampled, or a cell array that flips ignore; may be "
               "repeated",
       .set = [](Settings& s, Word w) { s.read.carry.push_back(some_name(w)); }},
      {.name = "companion", .group = "Output", .symbol = "FILE", .moves_nodes = true, .repeats = true,
       .command_only = true,
       .help = "A file of values at the same nodes (.gr3, .ll, .ic, fort.13, .sol, .solb), which is updated and written "
               "beside the output under its own name; may be repeated",
       .set = [](Settings& s, Word w) { s.read.companions.emplace_back(some_name(w)); }},
      with_choices<std::string>(
          {.name = "format", .group = "Output", .batch_only = true,
           .help = "The format of the results in a batch, or of the service's answer"},
          [](Settings& s) -> auto& { return s.extension; }, {{"same", ""}, {"vtu", ".vtu"}, {"vtk", ".vtk"}}),
      with_choices<Encoding>(
          {.name = "encoding", .group = "Output", .help = "How VTK output is encoded"},
          [](Settings& s) -> auto& { return s.write.encoding; },
          {{"binary", Encoding::binary}, {"ascii", Encoding::ascii}, {"raw", Encoding::raw}}),
      with_choices<LegacyVersion>(
          {.name = "legacy-version", .group = "Output", .help = "The layout of .vtk output"},
          [](Settings& s) -> auto& { return s.write.legacy_version; },
          {{"4.2", LegacyVersion::v4_2}, {"5.1", LegacyVersion::v5_1}}),
      {.name = "no-extra-arrays", .group = "Output", .moves_nodes = true,
       .help = "Leave the planish_* arrays out of VTK output",
       .set = [](Settings& s, Word w) { s.write.extra_arrays = !parse_switch(w); }},

      {.name = "require", .group = "Checks", .symbol = "KEY>=X|KEY<=X", .repeats = true,
       .help = "A limit on a figure of the result, such as 'min_angle>=20'; may be repeated. A miss is named, and "
               "the file is still written",
       .set = [](Settings& s, Word w) { s.requirements.push_back(parse_requirement(w, s.task == Task::smooth)); }},
  };
}
// clang-format on

std::vector<Setting> gather_settings() {
  std::vector<Setting> settings;
  for (const OptionRow& row : detail::option_table) {
    if (row.use != OptionUse::library) settings.push_back(from_row(row));
  }
  for (Setting& setting : file_settings()) {
    const auto last_of_group = std::ranges::find(settings.rbegin(), settings.rend(), setting.group, &Setting::group);
    settings.insert(last_of_group == settings.rend() ? settings.end() : last_of_group.base(), std::move(setting));
  }
  return settings;
}

}  // namespace

std::string Setting::syntax() const {
  return fmt::format("{}{}{}", symbol, symbol.empty() || choices.empty() ? "" : "|", fmt::join(choices, "|"));
}

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> settings = gather_settings();
  return settings;
}

const Setting& find_setting(Word name, Task task) {
  std::string dashed(name);
  std::ranges::replace(dashed, '_', '-');
  for (const Setting& setting : all_settings()) {
    if (setting.name != dashed || !setting.serves(task)) continue;
    if (dashed != name) throw ArgumentError(fmt::format("--{}: write it with dashes, as {}", name, dashed));
    return setting;
  }
  throw ArgumentError(fmt::format("--{}: {} has no such option", name, task == Task::smooth ? "smooth" : "quality"));
}

void apply(const Words& words, Settings& settings) {
  std::vector<Word> seen;
  for (const auto& [name, value] : words) {
    const Setting& setting = find_setting(name, settings.task);
    try {
      if (!setting.repeats && std::ranges::count(seen, name) > 0) throw ArgumentError("given more than once");
      seen.emplace_back(name);
      setting.set(settings, value);
    } catch (const ArgumentError& error) {
      throw ArgumentError(fmt::format("--{}: {}", name, error.what()));
    }
  }
  for (const Setting& setting : all_settings()) {
    if (setting.row == nullptr || setting.row->fallback.member == nullptr) continue;
    settings.options.*setting.row->fallback.member = std::ranges::count(seen, setting.name) == 0;
  }
  settings.read.threads = settings.write.threads = settings.options.threads;
}

void check_combination(const Settings& settings) {
  if (!settings.read.metric.empty() && !settings.read.metric_file.empty()) {
    throw ArgumentError("give --metric or a metric file, not both");
  }
  if (!settings.has_metric() && (settings.options.fit_metric || settings.options.metric_scale != 1)) {
    throw ArgumentError(Code::metric_missing, "--metric-scale needs --metric or a metric file");
  }
}

bool parse_switch(Word word) {
  return word.empty() ||
         meaning_of<bool>(io::lower_case(word), {{"true", true}, {"1", true}, {"false", false}, {"0", false}});
}

}  // namespace planish::app
