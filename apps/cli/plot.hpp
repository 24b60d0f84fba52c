// The before-and-after picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/cli/scene.hpp"
#include "apps/cli/scores.hpp"

namespace planish::app {

class Plot {
 public:
  /// Keeps the points of a mesh that is about to be smoothed. Throws ArgumentError if `zoom` would show no cell.
  Plot(const Mesh& mesh, const Options& options, const std::optional<Box>& zoom);

  /// The file, once the mesh has been smoothed.
  [[nodiscard]] std::string svg(const Outcome& outcome, const Scores& scores);

 private:
  Projection projection_;
  Scene before_;
  std::optional<Box> zoom_;
};

}  // namespace planish::app
