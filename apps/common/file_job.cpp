#include "apps/common/file_job.hpp"

#include <algorithm>
#include <utility>

#include "apps/common/advice.hpp"
#include "io/native/companion.hpp"
#include "mesh/fields.hpp"

namespace planish::app {

Mesh MeshCalls::read(const std::filesystem::path& path, const ReadOptions& options) {
  return planish::read(path, options);
}

void MeshCalls::check_writable(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options) {
  planish::check_writable(mesh, path, options);
}

Report MeshCalls::smooth(Mesh& mesh, const Options& options) { return planish::smooth(mesh, options); }

Report MeshCalls::measure(Mesh& mesh, const Options& options) {
  Report report;
  report.nodes = mesh.node_count();
  report.cells = mesh.cell_count();
  report.before = quality(mesh, options);
  return report;
}

void MeshCalls::write(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options) {
  planish::write(mesh, path, options);
}

MeshCalls& MeshCalls::of_library() {
  static MeshCalls calls;
  return calls;
}

FileJob::FileJob(const std::filesystem::path& input, Settings settings, MeshCalls& calls)
    : calls_(calls),
      settings_(std::move(settings)),
      mesh_(calls.read(input, settings_.read)),
      outcome_{.task = settings_.task,
               .input = input,
               .metric = settings_.has_metric(),
               .flips = settings_.options.flip,
               .second_order = mesh_.order == 2,
               .z_as_field = settings_.options.z_as_field,
               .regions_from = mesh_.regions_from,
               .pins_from = mesh_.pins_from,
               .read_seconds = seconds_since(start_)} {
  mesh_.adapt = settings_.adapt;
  // An earlier run's metric is replaced, not resampled.
  std::erase_if(mesh_.fields,
                [&](const Field& field) { return !mesh_.adapt.empty() && field.name == "planish_metric"; });
  for (const Field& field : mesh_.fields) {
    if (io::is_auxiliary(field)) continue;
    outcome_.field_names.push_back(field.name);
    outcome_.field_kinds.push_back(field.kind);
  }
  outcome_.lonlat = settings_.options.lonlat = settings_.options.lonlat || mesh_.lonlat;
  if (settings_.options.lonlat && origin_of(mesh_)[1] != 0)
    throw ArgumentError("--lonlat cannot be combined with a Selafin file whose latitudes are measured from an origin");
  for (const auto& [name, limit] : settings_.limits) detail::limit_change(mesh_.fields, name, limit);
  check_measured(settings_.requirements, outcome_.field_names,
                 {.orthogonality = mesh_.orthogonal || settings_.options.target == Target::orthogonal,
                  .bed = std::ranges::any_of(mesh_.fields, detail::is_bed<Field>)});
}

void FileJob::check_output(const std::filesystem::path& output) const {
  std::error_code absent;
  if (std::filesystem::equivalent(output, settings_.read.reference, absent)) {
    throw FileError("cannot write " + output.string() + ": it is the reference, which later steps need as it is");
  }
  calls_.check_writable(mesh_, output, settings_.write);
}

void FileJob::run(std::function<bool(const Progress&)> on_progress) {
  Options options = settings_.options;
  options.on_progress = std::move(on_progress);
  options.assess = true;
  Report& report = outcome_.report;
  if (settings_.task == Task::smooth) {
    report = calls_.smooth(mesh_, options);
  } else {
    report = calls_.measure(mesh_, options);
    report.after = report.before;
    report.diagnostics = report.after.diagnostics;
  }
  for (auto* place : {&report.before.min_location, &report.before.target_min_location, &report.after.min_location,
                      &report.after.target_min_location}) {
    std::ranges::transform(*place, origin_of(mesh_), place->begin(), std::plus());
  }
  outcome_.diagnostics = advise(mesh_, settings_, report);
  outcome_.missed = misses(settings_.requirements, report, outcome_.field_names);
  outcome_.total_seconds = seconds_since(start_);
}

void FileJob::write(const std::filesystem::path& output) {
  const Clock::time_point start = Clock::now();
  calls_.write(mesh_, output, settings_.write);
  outcome_.output = output;
  outcome_.write_seconds = seconds_since(start);
  outcome_.total_seconds = seconds_since(start_);
}

}  // namespace planish::app
