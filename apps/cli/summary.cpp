#include "apps/cli/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "apps/common/figures.hpp"
#include "io/text.hpp"

namespace planish::app {
namespace {

bool locale_is_utf8() {
  for (const char* variable : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return io::lower_case(value).find("utf") != std::string::npos;
  }
  return false;
}

/// A character for each bin, taller for more cells.
std::string histogram(const Quality& quality, const Scores& scores) {
  constexpr std::array blocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::array plain{" ", ".", ":", "-", "=", "+", "*", "#", "@"};
  const auto& bars = locale_is_utf8() ? blocks : plain;
  std::string text;
  for (const std::size_t count : quality.histogram) {
    text += bars.at(static_cast<std::size_t>(std::ceil(scores.bar_height(count) * (bars.size() - 1))));
  }
  return text;
}

std::string row(std::string_view label, const Quality& quality, const Scores& scores) {
  return fmt::format("  {:6}{:7.3f}{:7.3f}{:7.3f}{:7.3f}{:>10}{:>13}  |{}|\n", label, quality.min, quality.worst,
                     quality.p1, quality.mean, grouped(quality.inverted),
                     fmt::format("{:.1f}-{:.1f}", quality.min_angle, quality.max_angle), histogram(quality, scores));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string source(const std::string& array) {
  return array.empty() ? "none" : fmt::format("'{}'", io::printable(array));
}

std::string files(const Outcome& outcome) {
  return io::printable(outcome.output.empty() ? outcome.input : outcome.input + " -> " + outcome.output);
}

/// Goes before "after N sweeps".
std::string_view ending(Stop stop) {
  switch (stop) {
    case Stop::converged:
      return "converged";
    case Stop::sweep_limit:
      return "cut short by --sweeps";
    case Stop::cancelled:
      return "cancelled";
    case Stop::work_limit:
      return "still gaining at the work limit (--tolerance)";
  }
  return name(stop);
}

/// A line for each way in which the figures are not simply those of all cells, straight and in their plane.
std::string kinds(const Outcome& outcome) {
  const Quality& quality = outcome.report.after;
  std::string text;
  if (quality.surface) text += "  a curved surface, measured in 3D\n";
  if (outcome.z_as_field) text += "  z is a height, so the figures measure the xy projection\n";
  if (outcome.second_order) text += "  cells of second order, measured where each is worst\n";
  if (quality.left_out > 0) text += fmt::format("  the figures leave out {}\n", counted(quality.left_out, "cell"));
  return text;
}

std::string effort(const Outcome& outcome) {
  const Report& report = outcome.report;
  return fmt::format("  {}, target {}, on {}: {} after {}\n", name(report.method), name(report.target),
                     name(report.backend), ending(report.stop), counted(report.sweeps, "sweep"));
}

std::string times(const Outcome& outcome) {
  const Seconds& seconds = outcome.report.seconds;
  return fmt::format("  {:.3f} s: read {:.3f}, set-up {:.3f}, smooth {:.3f}, write {:.3f}\n", outcome.total_seconds,
                     outcome.read_seconds, seconds.transfer + seconds.setup, seconds.smooth, outcome.write_seconds);
}

std::string table(const Outcome& outcome, const Scores& scores) {
  const bool smoothed = outcome.task == Task::smooth;
  const char* measure = scores.against_target ? "target" : outcome.metric ? "metric" : "shape";
  std::string text = fmt::format("  {:6}{:>7}{:>7}{:>7}{:>7}{:>10}{:>13}  0{:^20}1\n", measure, "min", "worst", "p1",
                                 "mean", "inverted", "angles", "cells (log)");
  if (smoothed) text += row("before", scores.before, scores);
  return text + row(smoothed ? "after" : "", scores.after, scores);
}

/// "a -> b", or for a mesh that was only measured, "b".
std::string course(const Outcome& outcome, fmt::format_string<double&> form, double before, double after) {
  return (outcome.task == Task::smooth ? fmt::format(form, before) + " -> " : "") + fmt::format(form, after);
}

/// Names the field whose integral changed most, if that is enough to show.
std::string field_change(const Outcome& outcome) {
  const std::vector<double>& fields = outcome.report.change.fields;
  std::size_t most = 0;
  double largest = 0;
  for (std::size_t i = 0; i < std::min(fields.size(), outcome.field_names.size()); ++i) {
    if (outcome.field_kinds[i] == FieldKind::classes || !(std::abs(fields[i]) > largest)) continue;
    most = i;
    largest = std::abs(fields[i]);
  }
  constexpr double least_shown = 1e-5;  // the last digit of the percentage
  if (largest < least_shown) return "";
  return fmt::format(", integral of {} {:+.3f}%", source(outcome.field_names[most]), 100 * fields[most]);
}

std::string orthogonality(const Outcome& outcome) {
  const Quality& before = outcome.report.before;
  const Quality& after = outcome.report.after;
  if (!has_orthogonality(after)) return "";
  return fmt::format(
      "  Orthogonality, as |cos|: worst edge {}, mean {}, edges over 0.02: {}.\n",
      course(outcome, "{:.4f}", before.max_cosine, after.max_cosine),
      course(outcome, "{:.4f}", before.mean_cosine, after.mean_cosine),
      course(outcome, "{:.0f}", static_cast<double>(before.skewed_edges), static_cast<double>(after.skewed_edges)));
}

std::string water(const Outcome& outcome) {
  const Report& report = outcome.report;
  if (!has_bed(report.after)) return "";
  const bool smoothed = outcome.task == Task::smooth;
  std::string text = smoothed ? fmt::format("  The bed changed by up to {:.3g} at the old nodes{}. ",
                                            report.change.depth, outcome.flips ? " and flipped edges" : "")
                              : "  ";
  if (std::isinf(report.before.min_time_step))
    return text + "No node is below the datum, so there is no volume or time step.\n";
  if (smoothed) {
    text += fmt::format("Volume {:+.3f}%, {} changed between wet and dry. ", 100 * report.change.volume,
                        counted(report.change.wet_dry, "node"));
  }
  const bool in_degrees = std::ranges::count(outcome.diagnostics, Code::looks_like_degrees, &Diagnostic::code) > 0;
  return text + fmt::format("Least CFL time step {} s{}.\n",
                            course(outcome, "{:.4g}", report.before.min_time_step, report.after.min_time_step),
                            in_degrees ? ", if the coordinates are metres" : "");
}

std::string lowest_cell(const Quality& quality) {
  const auto [x, y, z] = quality.min_location;
  return fmt::format("The lowest cell is {}, at ({:.8g}, {:.8g}{}).", quality.min_cell, x, y,
                     z == 0 ? "" : fmt::format(", {:.8g}", z));
}

}  // namespace

std::string summary(const Outcome& outcome, const Scores& scores) {
  const Report& report = outcome.report;
  const bool smoothed = outcome.task == Task::smooth;
  std::string text =
      fmt::format("{}\n  {}{}, {}; regions: {}; pins: {}\n", files(outcome), counted(report.nodes, "node"),
                  smoothed ? fmt::format(" ({} free)", grouped(report.free_nodes)) : "", counted(report.cells, "cell"),
                  source(outcome.regions_from), source(outcome.pins_from));
  text += kinds(outcome);
  if (smoothed) text += effort(outcome) + times(outcome);
  text += fmt::format("\n{}\n", table(outcome, scores));
  if (scores.against_target) {
    text += fmt::format("  Stretched cells are judged against their target. By shape alone: worst {}, mean {}.\n",
                        course(outcome, "{:.3f}", report.before.worst, report.after.worst),
                        course(outcome, "{:.3f}", report.before.mean, report.after.mean));
  }
  text += fmt::format("  {}\n", solver_measures(outcome));
  if (smoothed) text += fmt::format("  {}\n", changes(outcome));
  text += orthogonality(outcome) + water(outcome);
  return report.after.left_out == report.cells ? text : text + fmt::format("  {}\n", lowest_cell(scores.after));
}

std::string summary(const Hardware& hardware) {
  std::string text = fmt::format("cpu     {}, {}\n", counted(hardware.threads, "thread"), hardware.simd);
  for (const Device& device : hardware.devices) {
    text += fmt::format("cuda {}  {}, {:.1f} GiB, compute capability {}.{}\n", device.index, device.name,
                        static_cast<double>(device.memory) / (1 << 30), device.major, device.minor);
  }
  return hardware.devices.empty() ? text + "cuda    none: " + hardware.no_device_reason + "\n" : text;
}

std::string one_line(const Outcome& outcome, const Scores& scores) {
  const Report& report = outcome.report;
  const auto figure = [&](double Quality::*member) {
    return course(outcome, "{:.3f}", scores.before.*member, scores.after.*member);
  };
  std::string text = fmt::format("{}: min {}, worst {}, mean {}{}, {} inverted", files(outcome), figure(&Quality::min),
                                 figure(&Quality::worst), figure(&Quality::mean),
                                 scores.against_target ? " (against the target)" : "", grouped(report.after.inverted));
  if (outcome.task == Task::smooth) {
    text += fmt::format(", {:.3f} s on {}", outcome.total_seconds, name(report.backend));
    if (outcome.flips) text += ", " + counted(report.change.flips, "flipped edge");
    if (has_bed(report.after)) text += fmt::format(", bed changed by up to {:.3g}", report.change.depth);
    if (report.after.surface) text += fmt::format(", deviation {:.3g}", report.change.deviation);
    if (report.stop != Stop::converged) text += fmt::format(", {}", ending(report.stop));
  } else {
    text += fmt::format(", angles {:.1f}-{:.1f}", report.after.min_angle, report.after.max_angle);
  }
  if (has_orthogonality(report.after))
    text += ", worst |cos| " + course(outcome, "{:.4f}", report.before.max_cosine, report.after.max_cosine);
  for (const Miss& miss : outcome.missed) text += ", misses " + io::printable(miss.requirement.text());
  return text + "\n";
}

std::string failed_line(const std::string& input) { return io::printable(input) + ": failed\n"; }

std::string solver_measures(const Outcome& outcome) {
  const Quality& before = outcome.report.before;
  const Quality& after = outcome.report.after;
  return fmt::format("Shortest edge {}{}, area ratio {}, non-orthogonality {}, valence {}.",
                     course(outcome, "{:.4g}", before.min_edge, after.min_edge), outcome.lonlat ? " degrees" : "",
                     course(outcome, "{:.3g}", before.max_area_ratio, after.max_area_ratio),
                     course(outcome, "{:.1f}", before.max_non_orthogonality, after.max_non_orthogonality),
                     outcome.flips ? course(outcome, "{:.0f}", before.max_valence, after.max_valence)
                                   : std::to_string(after.max_valence));
}

std::string changes(const Outcome& outcome) {
  const Change& change = outcome.report.change;
  return fmt::format(
      "Largest move {:.3g} edge lengths{}. Changes: {}cell size x{:.2f}{}{}.", change.move,
      outcome.report.after.surface ? fmt::format(", deviation from the surface {:.3g}", change.deviation) : "",
      outcome.flips ? counted(change.flips, "flipped edge") + ", " : "", change.size,
      has_layer(change) ? fmt::format(", wall heights x{:.2f}", change.layer_height) : "", field_change(outcome));
}

std::string shortfall(const Miss& miss) {
  return fmt::format("{} is {}, and {} is required", miss.requirement.key, miss.value, miss.requirement.text());
}

std::string inverted_cells(const Quality& quality) {
  return fmt::format("{}{}{}{}", counted(quality.inverted, "inverted cell"), quality.inverted_cells.empty() ? "" : ": ",
                     fmt::join(quality.inverted_cells, ", "),
                     quality.inverted > quality.inverted_cells.size() ? ", ..." : "");
}

std::string grouped(std::size_t count) { return fmt::format("{}", fmt::group_digits(count)); }

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void tell(std::string_view kind, std::string_view message) {
  std::fputs(fmt::format("planish: {}: {}\n", kind, io::printable(message)).c_str(), stderr);
}

}  // namespace planish::app
