// The before-and-after picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/cli/camera.hpp"
#include "apps/cli/scores.hpp"

namespace planish::app {

class Plot {
 public:
  /// Keeps the points and cells of a mesh that is about to be smoothed. Throws ArgumentError if `zoom` would show no
  /// cell.
  Plot(const Mesh& mesh, const Options& options, const std::optional<Box>& zoom);
  Plot(const Plot&) = delete;
  Plot& operator=(const Plot&) = delete;

  /// The file, once the mesh has been smoothed.
  [[nodiscard]] std::string svg(const Outcome& outcome, const Scores& scores) const;

 private:
  const Mesh& mesh_;
  std::vector<double> input_points_;
  std::vector<std::int32_t> input_cells_;
  std::optional<Camera> camera_;  ///< if it is known before the mesh has been measured
  std::optional<Box> zoom_;
};

}  // namespace planish::app
