// The planish command.
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <span>

#include "apps/cli/arguments.hpp"
#include "apps/cli/run.hpp"
#include "apps/cli/summary.hpp"
#include "apps/common/advice.hpp"
#include "apps/common/json.hpp"
#include "apps/service/service.hpp"

namespace planish::app {
namespace {

Status dispatch(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::files:
      return run_files(arguments);
    case Command::print:
      print(arguments.text);
      break;
    case Command::devices:
      print(arguments.json ? to_json(hardware()) + "\n" : summary(hardware()));
      break;
    case Command::serve:
      serve(arguments.service, arguments.settings.options);
      break;
  }
  return Status::done;
}

Status run(int count, const char* const* words) {
  try {
    return dispatch(parse_arguments(count, words));
  } catch (const std::exception& error) {
    // Parsing may be what failed, so the words themselves say whether JSON is wanted.
    const auto asks_for_json = [](std::string_view word) { return word == "--json"; };
    if (std::ranges::any_of(std::span(words, count), asks_for_json))
      print(error_json({code_of(error), error.what()}) + "\n");
    tell("error", error.what());
    if (dynamic_cast<const ArgumentError*>(&error) == nullptr) return Status::failed;
    std::fputs("Run with --help for the options.\n", stderr);
    return Status::usage;
  }
}

}  // namespace
}  // namespace planish::app

int main(int count, char** words) {
  using planish::app::Status;
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size then fails a write, as a full disk does
  const Status status = planish::app::run(count, words);
  if (std::ferror(stdout) != 0) {
    std::fputs("planish: error: cannot write to standard output\n", stderr);
    return static_cast<int>(Status::failed);
  }
  return static_cast<int>(status);
}
