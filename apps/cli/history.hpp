// Frames of a run, for ParaView.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "apps/common/files.hpp"
#include "io/output_file.hpp"
#include "planish/io.hpp"
#include "planish/smooth.hpp"

namespace planish::app {

/// Makes NAME.pvd and NAME_frames/sweep_*.vtu. They wait in a scratch folder until they are published.
class History {
 public:
  History(std::filesystem::path path, const Mesh& input, const WriteOptions& options, bool flips);

  void record(const Progress& progress);
  /// Adds the first frame and the last.
  void finish(const Mesh& result, int sweeps);
  /// Replaces the files of any earlier history of this name.
  void publish();

 private:
  void write_frame(int sweep);
  void show_flips();

  std::filesystem::path path_;
  std::filesystem::path frames_folder_;
  WriteOptions options_;
  ScratchFolder stage_;
  io::OutputFile index_;
  bool flips_;
  std::array<double, 3> origin_;
  std::vector<double> input_points_;
  std::vector<std::int32_t> input_cells_;
  Mesh frame_;  ///< only cells, points and quality: the file's own arrays are not resampled until the end
  std::set<int> sweeps_;
};

}  // namespace planish::app
