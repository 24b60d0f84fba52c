#include "apps/cli/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "apps/cli/plot.hpp"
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
std::string histogram(const Quality& quality, const Report& report) {
  constexpr std::array blocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::array plain{" ", ".", ":", "-", "=", "+", "*", "#", "@"};
  const auto& bars = locale_is_utf8() ? blocks : plain;
  std::string text;
  for (const std::size_t count : quality.histogram) {
    text += bars.at(static_cast<std::size_t>(std::ceil(bar_height(count, report) * (bars.size() - 1))));
  }
  return text;
}

std::string row(std::string_view label, const Quality& quality, const Report& report) {
  return fmt::format("  {:6}{:7.3f}{:7.3f}{:7.3f}{:7.3f}{:>10}{:>13}  |{}|\n", label, quality.min, quality.worst,
                     quality.p1, quality.mean, grouped(quality.inverted),
                     fmt::format("{:.1f}-{:.1f}", quality.min_angle, quality.max_angle), histogram(quality, report));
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

std::string effort(const Outcome& outcome) {
  const Report& report = outcome.report;
  return fmt::format("  {}, target {}, on {}: {} {}\n", name(report.method), name(report.target), name(report.backend),
                     report.stop == Stop::converged ? "converged after" : "cut short by --sweeps after",
                     counted(report.sweeps, "sweep"));
}

std::string times(const Outcome& outcome) {
  const Seconds& seconds = outcome.report.seconds;
  return fmt::format("  {:.3f} s: read {:.3f}, set-up {:.3f}, smooth {:.3f}, write {:.3f}\n", outcome.total_seconds,
                     outcome.read_seconds, seconds.transfer + seconds.setup, seconds.smooth, outcome.write_seconds);
}

}  // namespace

std::string summary(const Outcome& outcome) {
  const Report& report = outcome.report;
  const bool smoothed = outcome.task == Task::smooth;
  std::string text =
      fmt::format("{}\n  {}{}, {}; regions: {}; pins: {}\n", files(outcome), counted(report.nodes, "node"),
                  smoothed ? fmt::format(" ({} free)", grouped(report.free_nodes)) : "", counted(report.cells, "cell"),
                  source(outcome.regions_from), source(outcome.pins_from));
  if (smoothed) text += effort(outcome) + times(outcome);
  text += fmt::format("\n  {:6}{:>7}{:>7}{:>7}{:>7}{:>10}{:>13}  0{:^20}1\n", outcome.metric ? "metric" : "shape",
                      "min", "worst", "p1", "mean", "inverted", "angles", "cells (log)");
  text += row(smoothed ? "before" : "", report.before, report);
  if (smoothed) text += row("after", report.after, report);
  const auto [x, y, z] = report.after.min_location;
  return text + fmt::format("\n  The lowest cell is {}, at ({:.8g}, {:.8g}{}).\n", report.after.min_cell, x, y,
                            z == 0 ? "" : fmt::format(", {:.8g}", z));
}

std::string summary(const Hardware& hardware) {
  std::string text = fmt::format("cpu     {}, {}\n", counted(hardware.threads, "thread"), hardware.simd);
  for (const Device& device : hardware.devices) {
    text += fmt::format("cuda {}  {}, {:.1f} GiB, compute capability {}.{}\n", device.index, device.name,
                        static_cast<double>(device.memory) / (1 << 30), device.major, device.minor);
  }
  return hardware.devices.empty() ? text + "cuda    none: " + hardware.no_device_reason + "\n" : text;
}

std::string one_line(const Outcome& outcome) {
  const Report& report = outcome.report;
  return fmt::format("{}: worst {:.3f} -> {:.3f}, mean {:.3f} -> {:.3f}, {} inverted, {:.3f} s on {}\n", files(outcome),
                     report.before.worst, report.after.worst, report.before.mean, report.after.mean,
                     grouped(report.after.inverted), outcome.total_seconds, name(report.backend));
}

std::string failed_line(const std::string& input) { return io::printable(input) + ": failed\n"; }

std::string inverted_cells(const Quality& quality) {
  std::string text = counted(quality.inverted, "inverted cell");
  std::string_view separator = ": ";
  for (const std::int64_t cell : quality.inverted_cells) {
    text += fmt::format("{}{}", separator, cell);
    separator = ", ";
  }
  return quality.inverted > quality.inverted_cells.size() ? text + ", ..." : text;
}

std::string grouped(std::size_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void tell(std::string_view kind, std::string_view message) {
  std::fputs(fmt::format("planish: {}: {}\n", kind, io::printable(message)).c_str(), stderr);
}

}  // namespace planish::app
