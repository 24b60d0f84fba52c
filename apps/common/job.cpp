#include "apps/common/job.hpp"

#include <new>
#include <utility>
#include <vector>

namespace planish::app {
namespace {

std::vector<std::string> warnings_before_work(const Mesh& mesh, const Settings& settings) {
  std::vector<std::string> warnings;
  for (const std::string& warning : mesh.warnings) {
    if (!settings.options.lonlat || warning.find("--lonlat") == std::string::npos) warnings.push_back(warning);
  }
  if (settings.has_metric() && settings.options.target != Target::automatic) {
    warnings.emplace_back("--target has no effect when there is a metric");
  }
  if (settings.options.boundary != Boundary::slide && settings.options.corner_angle != Options().corner_angle) {
    warnings.emplace_back("--corner-angle has no effect without --boundary slide");
  }
  return warnings;
}

}  // namespace

Job::Job(const std::filesystem::path& input, Settings settings)
    : settings_(std::move(settings)),
      mesh_(read(input, settings_.read)),
      outcome_{.task = settings_.task,
               .input = input,
               .metric = settings_.has_metric(),
               .regions_from = mesh_.regions_from,
               .pins_from = mesh_.pins_from,
               .read_seconds = seconds_since(start_)} {}

void Job::check_output(const std::filesystem::path& output) const { check_writable(mesh_, output, settings_.write); }

void Job::run(std::function<bool(const Progress&)> on_progress) {
  Options options = settings_.options;
  options.on_progress = std::move(on_progress);
  Report& report = outcome_.report;
  if (settings_.task == Task::smooth) {
    report = smooth(mesh_, options);
  } else {
    report.nodes = mesh_.node_count();
    report.cells = mesh_.cell_count();
    report.before = report.after = quality(mesh_, options);
  }
  const std::vector<std::string> earlier = warnings_before_work(mesh_, settings_);
  report.warnings.insert(report.warnings.begin(), earlier.begin(), earlier.end());
  outcome_.total_seconds = seconds_since(start_);
}

void Job::write(const std::filesystem::path& output) {
  const Clock::time_point start = Clock::now();
  planish::write(mesh_, output, settings_.write);
  outcome_.output = output;
  outcome_.write_seconds = seconds_since(start);
  outcome_.total_seconds = seconds_since(start_);
}

std::string explain(const std::exception& error, const std::filesystem::path& input) {
  if (dynamic_cast<const FileError*>(&error) != nullptr) return error.what();
  const bool memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return input.string() + ": " + (memory ? "there is not enough memory for this mesh" : error.what());
}

}  // namespace planish::app
