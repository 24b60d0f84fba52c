#include "apps/cli/run.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <map>
#include <optional>

#include "apps/cli/history.hpp"
#include "apps/cli/plot.hpp"
#include "apps/cli/progress.hpp"
#include "apps/cli/verdict.hpp"
#include "apps/common/files.hpp"
#include "apps/common/signals.hpp"
#include "io/formats.hpp"
#include "io/output_file.hpp"

namespace planish::app {
namespace {

namespace fs = std::filesystem;

/// Inputs of this many bytes in all repay starting the GPU, and take long enough to read to hide the start.
constexpr std::uintmax_t bytes_worth_a_gpu = 50'000'000;

/// Starts the GPU on another thread if the work is going to use it.
std::shared_future<void> start_gpu_early(const Arguments& arguments) {
  const Options& options = arguments.settings.options;
  std::uintmax_t bytes = 0;
  for (const fs::path& input : arguments.inputs) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(input, error);
    bytes += error ? 0 : size;
  }
  const bool repays = arguments.settings.task == Task::smooth && options.sweeps > 0 && bytes > bytes_worth_a_gpu;
  if (options.backend != Backend::cuda && !(options.backend == Backend::automatic && repays)) return {};
  return std::async(std::launch::async, start_device, options.device);
}

/// Where a batch puts this input. Only the name decides, so that clashes show before anything is read.
fs::path batch_output(const Arguments& arguments, const fs::path& input) {
  fs::path output = arguments.out_dir / input.filename();
  if (!arguments.settings.extension.empty()) return output.replace_extension(arguments.settings.extension);
  for (const char* read_only : {".pvtu", ".pvtp", ".pvts", ".pvtr", ".pvti", ".vts", ".vtr", ".vti"}) {
    if (io::extension_of(input) == read_only) return output.replace_extension(".vtu");
  }
  return output;
}

void prepare_batch(const Arguments& arguments) {
  std::map<fs::path, fs::path> taken;
  for (const fs::path& input : arguments.inputs) {
    fs::path output = batch_output(arguments, input);
    if (io::extension_of(output) == ".ele") output.replace_extension(".node");  // either name stands for the pair
    if (const auto [other, fresh] = taken.emplace(output, input); !fresh) {
      throw ArgumentError(other->second.string() + " and " + input.string() + " would both be written to " +
                          output.string());
    }
  }
  make_folder(arguments.out_dir);
}

void stop_if_interrupted() {
  if (DeferredSignals::count() > 0) throw Error("interrupted");
}

/// Writes the mesh and its pictures. The pictures wait beside their targets, so a failure replaces nothing.
void write_all(FileJob& job, const fs::path& output, const fs::path& plot, const std::string& svg, History* history) {
  std::optional<io::OutputFile> picture;
  if (!plot.empty()) {
    picture.emplace(plot).write(svg);
    picture->finish();
  }
  if (history != nullptr) history->finish(job.mesh(), job.outcome().report.sweeps);
  stop_if_interrupted();
  job.write(output);
  if (picture) picture->commit();
  if (history != nullptr) history->publish();
}

struct Finished {
  Outcome outcome;
  Scores scores;
};

Finished run_file(const Arguments& arguments, const fs::path& input, const fs::path& output,
                  const std::shared_future<void>& gpu) {
  std::error_code unknown;
  const bool streamed = fs::is_other(output, unknown);  // a mesh may go to a pipe or a device
  for (const fs::path& target : {streamed ? fs::path() : output, arguments.plot, arguments.history}) {
    if (!target.empty()) check_target(target);
  }
  // A signal ends the process at once, except while there are temporary files: those are declared after this.
  std::optional<DeferredSignals> signals;
  ProgressBar bar(input.filename(), !arguments.quiet);
  bar.show("reading");
  FileJob job(input, arguments.settings);
  if (!output.empty()) job.check_output(output);
  std::optional<Plot> plot;
  if (!arguments.plot.empty()) plot.emplace(job.mesh(), job.options(), arguments.zoom);
  if (gpu.valid()) gpu.wait();  // if the start failed, the job finds that out too, and says why

  std::optional<History> history;
  if (!arguments.history.empty()) {
    signals.emplace();
    history.emplace(arguments.history, job.mesh(), arguments.settings.write, arguments.settings.options.flip);
  }
  const std::function on_progress = [&](const Progress& progress) {
    stop_if_interrupted();
    bar.show(progress);
    if (history) history->record(progress);
    return true;
  };
  bar.show("setting up");
  job.run(history || bar.visible() ? on_progress : nullptr);
  const Scores scores(job.mesh(), job.outcome());
  if (output.empty()) return {job.outcome(), scores};

  bar.show("writing");
  const std::string svg = plot ? plot->svg(job.outcome(), scores) : "";
  if (!signals) signals.emplace();
  write_all(job, output, arguments.plot, svg, history ? &*history : nullptr);
  return {job.outcome(), scores};
}

Status graver(Status a, Status b) {
  constexpr std::array rising{Status::done, Status::tangled, Status::missed, Status::failed};
  return std::ranges::find(rising, a) > std::ranges::find(rising, b) ? a : b;
}

}  // namespace

Status run_files(const Arguments& arguments) {
  const bool to_folder = !arguments.out_dir.empty();
  if (to_folder) prepare_batch(arguments);
  const std::shared_future<void> gpu = start_gpu_early(arguments);
  Status overall = Status::done;
  for (const fs::path& input : arguments.inputs) {
    Status status = Status::failed;
    try {
      const fs::path output = to_folder ? batch_output(arguments, input) : arguments.output;
      const auto [outcome, scores] = run_file(arguments, input, output, gpu);
      report(arguments, outcome, scores);
      status = status_of(outcome);
    } catch (const std::exception& error) {
      report(arguments, input, error);
    }
    overall = graver(overall, status);
  }
  return overall;
}

}  // namespace planish::app
