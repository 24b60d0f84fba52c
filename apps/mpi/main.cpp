// The planish-mpi command. All ranks come to the same result or the same error, and the first tells it.
#include <csignal>
#include <optional>

#include "apps/cli/summary.hpp"
#include "apps/cli/verdict.hpp"
#include "apps/mpi/piece_files.hpp"
#include "mesh/seams.hpp"
#include "smoothing/mpi/terms.hpp"

namespace planish::app {
namespace {

Settings settings_of_rank(detail::Communicator& ranks, const Arguments& arguments) {
  Settings settings = arguments.settings;
  Options& options = settings.options;
  const std::vector<int> neighbours = ranks.gather_on_machine(ranks.rank());
  if (options.backend == Backend::cuda && !arguments.names_device) {
    const auto place = std::ranges::find(neighbours, ranks.rank()) - neighbours.begin();
    options.device = static_cast<int>(place % std::max<std::size_t>(hardware().devices.size(), 1));
  }
  detail::share_hardware(ranks, options);
  settings.read.threads = settings.write.threads = options.threads;
  return settings;
}

Status run_pieces(detail::Communicator& ranks, const Arguments& arguments) {
  const std::filesystem::path& input = arguments.inputs.front();
  Outcome outcome;
  std::optional<Scores> scores;
  try {
    ranks.together([&] {
      PieceFiles files(ranks);
      FileJob job(input, settings_of_rank(ranks, arguments), files);
      if (!arguments.output.empty()) job.check_output(arguments.output);
      job.run(nullptr);
      const detail::Seams seams{.peers = &ranks};
      scores.emplace(job.mesh(), job.outcome(), &seams);
      if (!arguments.output.empty()) job.write(arguments.output);
      outcome = job.outcome();
    });
  } catch (const std::exception& error) {
    if (ranks.rank() == 0) report(arguments, input, error);
    return Status::failed;
  }
  if (ranks.rank() == 0 && scores) report(arguments, outcome, *scores);
  return status_of(outcome);
}

Status run(int count, const char* const* words) {
  detail::Communicator ranks(MPI_COMM_WORLD);
  Arguments arguments;
  try {
    ranks.together([&] { arguments = parse_spread_arguments(count, words); });
  } catch (const std::exception& error) {
    if (ranks.rank() == 0) report(std::span(words, count), error);
    return status_of(error);
  }
  if (arguments.command == Command::files) return run_pieces(ranks, arguments);
  if (ranks.rank() == 0) print(arguments.text);
  return Status::done;
}

}  // namespace
}  // namespace planish::app

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size then fails a write, as a full disk does
  int threading = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &threading);
  const planish::app::Status status = planish::app::run(count, words);
  MPI_Barrier(MPI_COMM_WORLD);  // mpirun ends all ranks when one fails, and the first must have spoken by then
  MPI_Finalize();
  return planish::app::exit_code(status);
}
