#include "apps/generate/parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "apps/common/settings.hpp"

namespace planish::app {
namespace {

using detail::option_table;
using detail::OptionRow;
using detail::OptionType;
using Json = nlohmann::ordered_json;

/// Text as a literal that YAML and Python both read.
std::string literal(std::string_view text) { return Json(text).dump(); }

std::string literals(const std::vector<std::string_view>& words) {
  std::string list;
  for (const std::string_view word : words) list += (list.empty() ? "" : ", ") + literal(word);
  return list;
}

/// A line for each choice in a report, from a format that takes its type's name and the words they may have.
/// No report says "auto", and this front end's never say `absent`.
std::string reported_choices(fmt::format_string<const char*&, std::string> line, std::string_view absent = {}) {
  std::string text;
  const auto add = [&](const char* type, std::span<const detail::Word> all) {
    std::vector<std::string_view> words;
    for (const detail::Word& word : all) {
      if (word.text != "auto" && word.text != absent) words.push_back(word.text);
    }
    text += fmt::format(line, type, literals(words));
  };
  add("Backend", detail::words_of<Backend>);
  add("Method", detail::words_of<Method>);
  add("Target", detail::words_of<Target>);
  add("Stop", detail::words_of<Stop>);
  return text;
}

std::string python_type(const OptionRow& row) {
  if (row.member.type == OptionType::choice) return fmt::format("Literal[{}]", literals(row.choices()));
  if (row.member.type == OptionType::boolean) return "bool";
  std::string type = row.member.type == OptionType::integer ? "int" : "float";
  if (!row.alternative.word.empty()) type += fmt::format(" | Literal[{}]", literal(row.alternative.word));
  return row.shows_default() ? type : type + " | None";
}

std::string python_options() {
  std::string text = reported_choices("Reported{}: TypeAlias = Literal[{}]\n");
  text += "\n\nclass TableOptions(TypedDict, total=False):\n";
  for (const OptionRow& row : option_table) {
    const bool boolean = row.member.type == OptionType::boolean;
    const std::string value = !boolean ? row.text(row.default_value()) : row.default_value() != 0 ? "True" : "False";
    text += fmt::format("    {}: {}\n    \"\"\"{}.{}\"\"\"\n", row.name, python_type(row), row.full_help(),
                        row.shows_default() ? " Default: " + value + "." : "");
  }
  return text;
}

std::string c_members() {
  std::string text;
  for (const OptionRow& row : option_table) {
    for (const std::string_view member : {row.name, row.alternative.name, row.fallback.name}) {
      if (!member.empty()) text += fmt::format("  visit(\"{0}\", c.{0}, cpp.{0});\n", member);
    }
  }
  return text;
}

std::string c_constants() {
  std::string text =
      fmt::format("static_assert(std::size(detail::option_table) == {}, \"build the target generate\");\n",
                  std::size(option_table));
  const auto add = [&](std::string_view option, std::span<const detail::Word> words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string constant = boost::to_upper_copy(fmt::format("planish_{}_{}", option, words[i].text));
      text += fmt::format("static_assert({} == {});\n", constant, i);
    }
  };
  for (const OptionRow& row : option_table) add(row.name, row.member.words);
  add("stop", detail::words_of<Stop>);
  return text;
}

std::string number_schema(const OptionRow& row, bool has_default) {
  const detail::OptionRange& range = row.range;
  // YAML 1.1 takes 1e+30 for a string, and 1.0e+30 for a number.
  const auto number = [&](double value) {
    const std::string digits = row.text(value);
    return digits.find('.') == std::string::npos ? boost::replace_first_copy(digits, "e", ".0e") : digits;
  };
  const char* type = row.member.type == OptionType::integer ? "integer" : "number";
  std::string schema = fmt::format("type: {}", type);
  if (range.least != -range.unbounded) schema += ", minimum: " + number(range.least);
  if (range.zero_is_off) schema += ", exclusiveMinimum: true";
  if (range.most != range.unbounded) schema += ", maximum: " + number(range.most);
  if (range.below_most) schema += ", exclusiveMaximum: true";
  return has_default ? schema + ", default: " + number(row.default_value()) : schema;
}

std::string schema_of(const Setting& setting) {
  if (setting.is_switch()) return "type: boolean";
  if (setting.repeats) return "type: array, items: {type: string}";
  const bool has_default = !setting.default_word.empty() && !setting.is_hardware();
  if (setting.row != nullptr && setting.choices.empty()) return number_schema(*setting.row, has_default);
  std::string schema = "type: string";
  if (setting.symbol.empty()) schema += fmt::format(", enum: [{}]", literals(setting.choices));
  return has_default ? schema + ", default: " + literal(setting.default_word) : schema;
}

std::string openapi_parameters() {
  std::string text;
  for (const Setting& setting : all_settings()) {
    if (setting.command_only) continue;
    const bool mixed = !setting.symbol.empty() && !setting.choices.empty();  // which the schema does not tell
    const std::string help = fmt::format("{}{}", mixed ? setting.syntax() + ": " : "", setting.help);
    text += fmt::format("    {0}:\n      name: {0}\n      in: query\n      schema: {{{1}}}\n      description: {2}\n",
                        setting.name, schema_of(setting), literal(help));
  }
  return text;
}

std::string openapi_references(Task task) {
  std::string text;
  for (const Setting& setting : all_settings()) {
    if (setting.command_only || !setting.serves(task)) continue;
    text += fmt::format("        - $ref: \"#/components/parameters/{}\"\n", setting.name);
  }
  return text;
}

std::string manual_table() {
  std::string text = "\n| Option | Q | Default | Meaning |\n|---|---|---|---|\n";
  for (const Setting& setting : all_settings()) {
    const std::string value = setting.is_switch() ? "" : " " + boost::replace_all_copy(setting.syntax(), "|", "\\|");
    std::string help = boost::replace_all_copy(std::string(setting.help), "*", "\\*");
    if (const OptionRow* row = setting.row; row != nullptr && row->range.zero_is_off) {
      help += fmt::format(". {} is above 0", setting.symbol);
      if (row->range.most != row->range.unbounded) help += " and at most " + row->text(row->range.most);
    } else if (row != nullptr && row->range.most != row->range.unbounded) {
      help += fmt::format(". {} is {}", setting.symbol, row->allowed());
    }
    text += fmt::format("| `--{}{}` | {} | {} | {} |\n", setting.name, value,
                        setting.is_flag_of(Task::quality) ? "Q" : "", setting.default_word, help);
  }
  return text + "\n";
}

}  // namespace

std::vector<GeneratedPart> generated_parts() {
  const std::string openapi = "apps/service/openapi.yaml";
  return {{"apps/python/planish/_options.py", "options", python_options()},
          {"apps/c/option_members.hpp", "members", c_members()},
          {"apps/c/option_members.hpp", "constants", c_constants()},
          {openapi, "parameters", openapi_parameters()},
          {openapi, "references for smooth", openapi_references(Task::smooth)},
          {openapi, "references for quality", openapi_references(Task::quality)},
          // The service answers a cancelled job with an error, and no report.
          {openapi, "reported choices",
           reported_choices("    Reported{}: {{type: string, enum: [{}]}}\n", name(Stop::cancelled))},
          {"docs/command-line.md", "options", manual_table()}};
}

}  // namespace planish::app
