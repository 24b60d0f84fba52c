// A square picture of one cell with its neighbours.
#pragma once

#include <string>

#include "apps/cli/camera.hpp"

namespace planish::app {

/// A curved surface is seen face on, and without the parts before and behind the cell.
class CloseUp {
 public:
  CloseUp(const Moment& before, const Camera& of_whole, std::size_t cell, double pixels);

  [[nodiscard]] const Viewport& view() const { return view_; }
  /// As SVG: those that are in that place at this moment.
  [[nodiscard]] std::string cells(const Moment& moment) const;

 private:
  Camera camera_;
  Viewport view_;
  double depth_ = 0;
};

}  // namespace planish::app
