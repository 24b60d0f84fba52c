#include "apps/cli/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/elements.hpp"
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

History::History(fs::path path, const Mesh& input, const WriteOptions& options, bool flips)
    : path_(std::move(path)),
      frames_folder_(folder_of(path_) / (path_.stem().string() + "_frames")),
      options_{.encoding = options.encoding},
      stage_(folder_of(path_)),
      index_(path_),
      flips_(flips),
      origin_(origin_of(input)),
      input_points_(input.points),
      input_cells_(input.connectivity) {
  if (fs::exists(frames_folder_)) check_target(frames_folder_ / frame_name(0));
  frame_.points = input.points;
  frame_.connectivity = input.connectivity;
  frame_.offsets = input.offsets;
  frame_.order = input.order;
  frame_.quality.resize(input.cell_count());
}

void History::show_flips() {
  std::vector<double> valence(frame_.node_count()), flipped(frame_.cell_count());
  for (const std::int32_t node : frame_.connectivity) ++valence[node];
  for (std::size_t cell = 0; cell < flipped.size(); ++cell) {
    flipped[cell] =
        std::ranges::equal(io::nodes_of_cell(frame_, cell), io::nodes_of_cell(frame_, cell, input_cells_)) ? 0 : 1;
  }
  frame_.fields = {{"planish_valence", 1, std::move(valence)}};
  frame_.cell_fields = {{"planish_flipped", 1, std::move(flipped)}};
}

void History::write_frame(int sweep) {
  if (flips_) show_flips();
  for (std::size_t i = 0; i < frame_.points.size(); ++i) frame_.points[i] += origin_[i % 3];
  write(frame_, stage_ / frame_name(sweep), options_);
  sweeps_.insert(sweep);
}

void History::record(const Progress& progress) {
  progress.snapshot(frame_.points.data(), frame_.quality.data());
  if (flips_) progress.snapshot_cells(frame_.connectivity.data());
  write_frame(progress.sweep);
}

void History::finish(const Mesh& result, int sweeps) {
  frame_.points = input_points_;
  frame_.connectivity = input_cells_;
  frame_.quality = result.quality_before;
  write_frame(0);
  frame_.points = result.points;
  frame_.connectivity = result.connectivity;
  frame_.quality = result.quality;
  // Following walls, and flipping, may take no sweep.
  write_frame(std::max(sweeps, result.points != input_points_ || result.connectivity != input_cells_ ? 1 : 0));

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
