#include "apps/service/service.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>
#include <utility>

#include "apps/common/advice.hpp"
#include "apps/common/file_job.hpp"
#include "apps/common/files.hpp"
#include "apps/common/json.hpp"
#include "apps/common/signals.hpp"
#include "apps/service/http.hpp"
#include "apps/service/upload.hpp"
#include "mesh/threads.hpp"

namespace planish::app {
namespace {

namespace fs = std::filesystem;

/// Takes `json` out of the words, and says whether the report alone is wanted.
bool wants_report_alone(const Request& request, Words& words) {
  bool wanted = request.accepts_only_json();
  for (const auto& [name, value] : words) {
    if (name == "json") wanted = parse_switch(value);
  }
  std::erase_if(words, [](const auto& word) { return word.first == "json"; });
  return wanted;
}

/// A request's files. They live in a folder of their own, under names of our choosing that no answer reveals.
class Workspace {
 public:
  Workspace() : folder_(fs::temp_directory_path()) {}

  [[nodiscard]] fs::path operator/(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::string without_paths(const std::string& text) const {
    return boost::replace_all_copy(text, (folder_ / "").string(), "");
  }

 private:
  ScratchFolder folder_;
};

void store_upload(const Request& request, std::size_t limit, const Workspace& files, Settings& settings) {
  const std::string body = request.read_body(limit);
  const Upload upload = split_upload(request.header("content-type"), body);
  write_bytes(files / "mesh", upload.mesh);
  if (upload.metric.empty()) return;
  settings.read.metric_file = files / "metric";
  write_bytes(settings.read.metric_file, upload.metric);
}

/// The report in few enough bytes to pass a proxy, which commonly takes 4 KiB of headers. The codes always stay.
std::string report_header(Outcome outcome) {
  constexpr std::size_t most_bytes = 3500;
  constexpr std::size_t name_bytes = 40;  // each may take six in JSON
  constexpr std::size_t most_misses = 3;
  if (std::string whole = to_json(outcome); whole.size() <= most_bytes) return whole;
  const Diagnostic note{Code::other, "the report is shortened to fit a header: ask for the report alone"};
  outcome.field_names.clear();
  outcome.diagnostics.push_back(note);
  if (std::string shorter = to_json(outcome); shorter.size() <= most_bytes) return shorter;

  std::set<Code> codes;
  for (const Diagnostic& one : outcome.diagnostics) codes.insert(one.code);
  outcome.diagnostics.clear();
  for (const Code code : codes) outcome.diagnostics.push_back({code, code == note.code ? note.message : ""});
  const auto shorten = [](auto& list, std::size_t most) { list.resize(std::min(list.size(), most)); };
  shorten(outcome.regions_from, name_bytes);
  shorten(outcome.pins_from, name_bytes);
  shorten(outcome.missed, most_misses);
  for (Miss& miss : outcome.missed) shorten(miss.requirement.key, name_bytes);
  return to_json(outcome);
}

Response answer(const FileJob& job, const Workspace& files, const fs::path& output) {
  Outcome outcome = job.outcome();
  outcome.input = outcome.output = "";
  for (Diagnostic& warning : outcome.diagnostics) warning.message = files.without_paths(warning.message);
  Response response{.note = fmt::format("{} nodes", outcome.report.nodes)};
  if (outcome.task == Task::smooth) response.note += fmt::format(" on {}", name(outcome.report.backend));
  if (!outcome.missed.empty()) response.note += fmt::format(", {} missed", outcome.missed.size());
  if (output.empty()) {
    response.body = to_json(outcome) + "\n";
  } else {
    response.type = "application/octet-stream";
    response.body = read_bytes(output);
    response.headers = {{"Planish-Report", report_header(outcome)},
                        {"Content-Disposition", "attachment; filename=" + output.filename().string()}};
  }
  return response;
}

/// The status for the exception in flight. A file's fault is the caller's only while the upload is being judged.
int status_of_failure(bool judging_upload) {
  try {
    throw;
  } catch (const HttpError& error) {
    return error.status;
  } catch (const ArgumentError&) {
    return 400;
  } catch (const TooLargeError&) {
    return 413;
  } catch (const FileError&) {
    return judging_upload ? 422 : 500;
  } catch (const MeshError&) {
    return 422;
  } catch (const DeviceError&) {
    return 503;
  } catch (const std::bad_alloc&) {
    return 503;
  } catch (const std::exception&) {
    return 500;
  }
}

bool stopping() { return DeferredSignals::count() > 0; }
bool cancelling() { return DeferredSignals::count() > 1; }

/// A function that throws once the job should end.
std::function<void()> watchdog(const Request& request, double timeout) {
  return [&request, timeout, start = Clock::now()] {
    if (request.client_gone()) throw HttpError(client_left, "the client left, so the job was cancelled");
    if (cancelling()) throw HttpError(503, "the server is stopping, so the job was cancelled");
    if (seconds_since(start) > timeout) {
      throw HttpError(504, fmt::format("the job timed out at this server's limit of {} s (--timeout)", timeout));
    }
  };
}

}  // namespace

Service::Service(ServiceConfig config, Options defaults, std::function<void(int)> start_gpu)
    : config_(std::move(config)),
      defaults_(std::move(defaults)),
      start_gpu_(std::move(start_gpu)),
      token_(load_token(config_)),
      // This is `hardware().threads`, without the look for GPUs that a server on the CPU must not take.
      max_threads_(defaults_.threads > 0 ? defaults_.threads : detail::Threads::cores()),
      queue_(config_.jobs, config_.queue) {
  check_config(config_, token_);
  const Workspace trial;  // fails now if every job would
  if (defaults_.backend == Backend::cpu) {
    no_gpu_reason_ = "no GPU can be used: the server was started with --backend cpu";
    return;
  }
  try {
    start_gpu_(defaults_.device);
  } catch (const DeviceError& error) {
    if (defaults_.backend == Backend::cuda) throw;
    no_gpu_reason_ = error.what();
  }
}

Response Service::handle(const Request& request) {
  try {
    return route(request);
  } catch (const std::exception& error) {
    return error_response({status_of_failure(false), error.what(), code_of(error)});
  }
}

Response Service::route(const Request& request) {
  if (!token_.empty() && !carries_token(request.header("authorization"), token_)) {
    throw HttpError(401, "this server needs its token, in the header 'Authorization: Bearer TOKEN'");
  }
  const std::string path = request.path();
  if (path != "/v1/smooth" && path != "/v1/quality" && path != "/v1/health") {
    throw HttpError(404, "no such path: there are POST /v1/smooth, POST /v1/quality and GET /v1/health");
  }
  if (path == "/v1/health" ? request.method != "GET" && request.method != "HEAD" : request.method != "POST") {
    const std::string methods = path == "/v1/health" ? "GET, HEAD" : "POST";
    Response refusal = error_response({405, path + " takes only " + methods});
    refusal.headers.emplace_back("Allow", methods);
    return refusal;
  }
  if (path == "/v1/health") return health();
  if (const std::string coding = request.header("content-encoding"); !coding.empty() && coding != "identity") {
    throw HttpError(415, "send the file as it is, with no Content-Encoding");
  }
  if (request.length > config_.max_body) throw body_too_large(config_.max_body);
  return run_job(request, path == "/v1/smooth" ? Task::smooth : Task::quality);
}

Response Service::health() {
  const Queue::Counts counts = queue_.counts();
  Health health{.reason = no_gpu_reason_,
                .running = counts.running,
                .waiting = counts.waiting,
                .max_running = config_.jobs,
                .max_waiting = config_.queue};
  try {
    if (no_gpu_reason_.empty()) start_gpu_(defaults_.device);  // asked each time, so that a recovery shows too
    health.gpu = no_gpu_reason_.empty();
  } catch (const DeviceError& error) {
    health.fault = true;
    health.reason = error.what();
  }
  return {
      .status = health.fault ? 503 : 200, .body = to_json(health) + "\n", .note = health.fault ? health.reason : ""};
}

Settings Service::settings_for(Task task, const Words& words) const {
  for (const auto& [name, value] : words) {
    if (name == "metric-file") {
      throw ArgumentError("no parameter may name a file: send the metric as the part 'metric' of a multipart form");
    }
    if (find_setting(name, task).command_only) throw ArgumentError("--" + name + ": only the command has this option");
  }
  Settings settings{.task = task, .options = defaults_};
  app::apply(words, settings);
  settings.read.follow_references = false;
  settings.read.max_bytes = config_.max_mesh;

  Options& options = settings.options;
  if (options.device != defaults_.device) {
    throw ArgumentError(fmt::format("--device: this server uses device {}", defaults_.device));
  }
  if (!no_gpu_reason_.empty()) {
    if (options.backend == Backend::cuda) throw ArgumentError("--backend: " + no_gpu_reason_);
    options.backend = Backend::cpu;
  }
  if (options.threads == 0 || options.threads > max_threads_) options.threads = defaults_.threads;
  settings.read.threads = settings.write.threads = options.threads;
  return settings;
}

Response Service::run_job(const Request& request, Task task) {
  Words words = request.query();
  const bool report_alone = wants_report_alone(request, words);
  Settings settings = settings_for(task, words);
  const bool sends_file = !report_alone && (task == Task::smooth || !settings.extension.empty());

  Queue::Place place(queue_);
  const Workspace files;
  store_upload(request, config_.max_body, files, settings);
  check_combination(settings);
  const std::function<void()> checkpoint = watchdog(request, config_.timeout);
  place.wait_for_turn(checkpoint);

  bool judging_upload = true;
  try {
    FileJob job(files / "mesh", settings);
    const std::string extension = settings.extension.empty() ? native_extension(job.mesh()) : settings.extension;
    const fs::path output = sends_file ? files / ("result" + extension) : fs::path();
    if (sends_file) job.check_output(output);
    judging_upload = false;
    checkpoint();
    job.run([&](const Progress&) {
      checkpoint();
      return true;
    });
    if (sends_file) job.write(output);
    return answer(job, files, output);
  } catch (const HttpError&) {
    throw;
  } catch (const std::exception& error) {
    const Diagnostic failure = explain(error, "mesh");
    throw HttpError(status_of_failure(judging_upload), files.without_paths(failure.message), failure.code);
  }
}

void serve(const ServiceConfig& config, const Options& defaults) {
  Service service(config, defaults);
  std::signal(SIGPIPE, SIG_IGN);  // the log's reader may go away
  const DeferredSignals signals;
  serve_http(config, [&](const Request& request) { return service.handle(request); }, {stopping, cancelling});
  DeferredSignals::dismiss();
}

}  // namespace planish::app
