#include "apps/cli/verdict.hpp"

#include <algorithm>
#include <cstdio>

#include "apps/cli/summary.hpp"
#include "apps/common/advice.hpp"
#include "apps/common/json.hpp"

namespace planish::app {
namespace {

/// Says on stderr what is amiss.
void tell_faults(const Outcome& outcome, const Options& options, bool quiet) {
  const std::string file = outcome.input + ": ";
  bool still_tangled = false;
  for (const Diagnostic& warning : outcome.diagnostics) {
    still_tangled |= warning.code == Code::still_tangled;
    if (!quiet && warning.code != Code::still_tangled) tell("warning", file + warning.message);
  }
  if (outcome.report.after.inverted > 0) tell("tangled", file + inverted_cells(outcome.report.after));
  if (still_tangled && !quiet) tell("advice", untangling_advice(outcome.report, options));
  for (const Miss& miss : outcome.missed) tell("missed", file + shortfall(miss));
}

}  // namespace

Status status_of(const Outcome& outcome) {
  if (!outcome.missed.empty()) return Status::missed;
  return outcome.report.after.inverted > 0 ? Status::tangled : Status::done;
}

void report(const Arguments& arguments, const Outcome& outcome, const Scores& scores) {
  if (arguments.json) {
    print(to_json(outcome) + "\n");
  } else if (!arguments.quiet) {
    print(arguments.is_batch() ? one_line(outcome, scores) : summary(outcome, scores));
  }
  tell_faults(outcome, arguments.settings.options, arguments.quiet);
}

void report(const Arguments& arguments, const std::filesystem::path& input, const std::exception& error) {
  const Diagnostic failure = explain(error, input);
  if (arguments.json) {
    print(error_json(failure, input.string()) + "\n");
  } else if (!arguments.quiet && arguments.is_batch()) {
    print(failed_line(input));
  }
  tell("error", failure.message);
}

Status status_of(const std::exception& error) {
  return dynamic_cast<const ArgumentError*>(&error) != nullptr ? Status::usage : Status::failed;
}

void report(std::span<const char* const> words, const std::exception& error) {
  // Parsing may be what failed, so the words themselves say whether JSON is wanted.
  const auto asks_for_json = [](std::string_view word) { return word == "--json"; };
  if (std::ranges::any_of(words, asks_for_json)) print(error_json({code_of(error), error.what()}) + "\n");
  tell("error", error.what());
  if (status_of(error) == Status::usage) std::fputs("Run with --help for the options.\n", stderr);
}

int exit_code(Status status) {
  if (std::ferror(stdout) == 0) return static_cast<int>(status);
  std::fputs("planish: error: cannot write to standard output\n", stderr);
  return static_cast<int>(Status::failed);
}

}  // namespace planish::app
