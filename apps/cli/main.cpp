// The planish command.
#include <csignal>
#include <span>

#include "apps/cli/arguments.hpp"
#include "apps/cli/run.hpp"
#include "apps/cli/summary.hpp"
#include "apps/cli/verdict.hpp"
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
    report(std::span(words, count), error);
    return status_of(error);
  }
}

}  // namespace
}  // namespace planish::app

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size then fails a write, as a full disk does
  return planish::app::exit_code(planish::app::run(count, words));
}
