// One file's way from reading to writing, which the command and the service share.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "apps/common/settings.hpp"

namespace planish::app {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// What there is to tell about a job.
struct Outcome {
  Task task = Task::smooth;
  std::string input{};
  std::string output{};
  Report report{};                        ///< measuring fills the counts, and `before` and `after` alike
  std::vector<Diagnostic> diagnostics{};  ///< those of reading and of the report, as users are told them
  bool metric = false;                    ///< qualities are in the metric measure
  bool flips = false;
  bool second_order = false;
  bool z_as_field = false;
  bool lonlat = false;
  std::string regions_from{};
  std::string pins_from{};
  std::vector<std::string> field_names{};  ///< of `report.change.fields`
  std::vector<FieldKind> field_kinds{};
  std::vector<Miss> missed{};
  double read_seconds = 0;
  double write_seconds = 0;
  double total_seconds = 0;
};

/// The calls that a job makes on its mesh. These are the library's, for one that a process has whole.
class MeshCalls {
 public:
  virtual ~MeshCalls() = default;
  virtual Mesh read(const std::filesystem::path& path, const ReadOptions& options);
  virtual void check_writable(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options);
  virtual Report smooth(Mesh& mesh, const Options& options);
  /// Fills in the counts and `before`.
  virtual Report measure(Mesh& mesh, const Options& options);
  virtual void write(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options);

  static MeshCalls& of_library();
};

class FileJob {
 public:
  /// Reads the input, and checks the settings that name its parts.
  FileJob(const std::filesystem::path& input, Settings settings, MeshCalls& calls = MeshCalls::of_library());

  /// Throws what `write` would for this path, as far as can be told before the work.
  void check_output(const std::filesystem::path& output) const;
  /// Smooths or measures, as the settings' task says.
  void run(std::function<bool(const Progress&)> on_progress);
  void write(const std::filesystem::path& output);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Options& options() const { return settings_.options; }
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

 private:
  Clock::time_point start_ = Clock::now();
  MeshCalls& calls_;
  Settings settings_;
  Mesh mesh_;
  Outcome outcome_;
};

}  // namespace planish::app
