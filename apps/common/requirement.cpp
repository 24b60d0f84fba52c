#include "apps/common/requirement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "apps/common/figures.hpp"
#include "apps/common/number.hpp"
#include "io/text.hpp"

namespace planish::app {
namespace {

constexpr std::string_view field_prefix = "change.fields.";

using Figures = std::vector<std::pair<std::string, double>>;

Figures figures_of(const Report& report, bool smoothing) {
  Figures all;
  for_each_figure(report.after, [&](const char* key, double value) { all.emplace_back(key, value); });
  if (!smoothing) return all;
  for_each_figure(report.change, has_bed(report.after),
                  [&](const char* key, double value) { all.emplace_back(io::cat("change.", key), value); });
  return all;
}

/// The figures that a report will have, with no values.
Figures figures_to_come(bool smoothing, const Measured& measured) {
  Report report;
  if (measured.orthogonality) report.after.max_cosine = 0;
  if (measured.bed) report.after.min_time_step = 0;
  return figures_of(report, smoothing);
}

bool has_key(const Figures& figures, const std::string& key) {
  return std::ranges::count(figures, key, &Figures::value_type::first) > 0;
}

void check_key(const std::string& key, bool smoothing) {
  if (smoothing && key.starts_with(field_prefix)) return;
  std::string known;
  for (const auto& figure : figures_to_come(smoothing, {true, true})) {
    if (figure.first == key) return;
    known += (known.empty() ? "" : ", ") + figure.first;
  }
  if (smoothing) known += io::cat(", ", field_prefix, "NAME");
  throw ArgumentError(fmt::format("'{}' is not one of {}", key, known));
}

std::size_t field_index(const std::string& key, const std::vector<std::string>& field_names) {
  const std::string name = key.substr(field_prefix.size());
  const auto found = std::ranges::find(field_names, name);
  if (found == field_names.end()) throw ArgumentError("--require: no field " + io::quote(name) + " is resampled");
  return found - field_names.begin();
}

double value_of(const std::string& key, const Report& report, const std::vector<std::string>& field_names) {
  if (key.starts_with(field_prefix)) return report.change.fields.at(field_index(key, field_names));
  const Figures all = figures_of(report, true);
  return std::ranges::find(all, key, &Figures::value_type::first)->second;
}

}  // namespace

std::string Requirement::text() const { return fmt::format("{}{}{}", key, at_least ? ">=" : "<=", limit); }

Requirement parse_requirement(std::string_view text, bool smoothing) {
  const std::size_t sign = text.find_last_of("<>");  // the last, as a field's name may have one
  if (sign == std::string_view::npos || !text.substr(sign + 1).starts_with('=')) {
    throw ArgumentError(fmt::format("'{}' is not KEY>=X or KEY<=X; in a shell, put it in quotes", text));
  }
  std::string key(io::trim(text.substr(0, sign)));
  check_key(key, smoothing);
  return {std::move(key), text[sign] == '>', parse_number<double>(io::trim(text.substr(sign + 2)))};
}

void check_measured(const std::vector<Requirement>& requirements, const std::vector<std::string>& field_names,
                    const Measured& measured) {
  for (const Requirement& one : requirements) {
    if (one.key.starts_with(field_prefix)) {
      field_index(one.key, field_names);
    } else if (!has_key(figures_to_come(true, {measured.orthogonality, true}), one.key)) {
      throw ArgumentError("--require: " + one.key + " is measured only in a UGRID file, or with --target orthogonal");
    } else if (!has_key(figures_to_come(true, measured), one.key)) {
      throw ArgumentError("--require: " + one.key +
                          " needs depths at the nodes that are resampled, and the mesh has none");
    }
  }
}

std::vector<Miss> misses(const std::vector<Requirement>& requirements, const Report& report,
                         const std::vector<std::string>& field_names) {
  std::vector<Miss> missed;
  for (const Requirement& one : requirements) {
    const double value = value_of(one.key, report, field_names);
    const bool holds = one.at_least ? value >= one.limit : value <= one.limit;
    if (!holds) missed.push_back({one, value});
  }
  return missed;
}

}  // namespace planish::app
