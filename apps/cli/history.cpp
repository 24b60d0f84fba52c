#include "apps/cli/history.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/xml.hpp"

namespace planish::app {
namespace {

namespace fs = std::filesystem;

std::string frame_name(int sweep) { return fmt::format("sweep_{:06}.vtu", sweep); }

bool is_frame_name(const std::string& name) {
  constexpr std::string_view prefix = "sweep_";
  const std::size_t end = name.find_first_not_of("0123456789", prefix.size());
  return name.starts_with(prefix) && end != std::string::npos && end >= prefix.size() + 6 && name.substr(end) == ".vtu";
}

}  // namespace

History::History(fs::path path, const Mesh& input, const WriteOptions& options)
    : path_(std::move(path)),
      frames_folder_(folder_of(path_) / (path_.stem().string() + "_frames")),
      options_{.encoding = options.encoding},
      stage_(folder_of(path_)),
      index_(path_),
      input_points_(input.points) {
  if (fs::exists(frames_folder_)) check_target(frames_folder_ / frame_name(0));
  frame_.points = input.points;
  frame_.connectivity = input.connectivity;
  frame_.offsets = input.offsets;
  frame_.quality.resize(input.cell_count());
}

void History::write_frame(int sweep) {
  write(frame_, stage_ / frame_name(sweep), options_);
  sweeps_.insert(sweep);
}

void History::record(const Progress& progress) {
  progress.snapshot(frame_.points.data(), frame_.quality.data());
  write_frame(progress.sweep);
}

void History::finish(const Mesh& result, int sweeps) {
  frame_.points = input_points_;
  frame_.quality = result.quality_before;
  write_frame(0);
  frame_.points = result.points;
  frame_.quality = result.quality;
  write_frame(std::max(sweeps, result.points != input_points_ ? 1 : 0));  // following walls may take no sweep

  std::string index = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n";
  for (const int sweep : sweeps_) {
    index += fmt::format("    <DataSet timestep=\"{}\" file=\"{}/{}\"/>\n", sweep,
                         io::xml_escape(frames_folder_.filename().string()), frame_name(sweep));
  }
  index_.write(index + "  </Collection>\n</VTKFile>\n");
  index_.finish();
}

void History::publish() {
  make_folder(frames_folder_);
  std::set<fs::path> stale;
  for (const fs::directory_entry& entry : fs::directory_iterator(frames_folder_)) {
    if (is_frame_name(entry.path().filename())) stale.insert(entry);
  }
  for (const int sweep : sweeps_) {
    const fs::path frame = frames_folder_ / frame_name(sweep);
    move_into_place(stage_ / frame_name(sweep), frame);
    stale.erase(frame);
  }
  for (const fs::path& frame : stale) fs::remove(frame);
  index_.commit();
}

}  // namespace planish::app
