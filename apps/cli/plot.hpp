// The before-and-after picture.
#pragma once

#include <string>
#include <vector>

#include "apps/common/file_job.hpp"

namespace planish::app {

/// An SVG file for a mesh that has been smoothed.
std::string plot(const Mesh& mesh, const std::vector<double>& points_before, const Outcome& outcome,
                 const Options& options);

/// The height, from 0 to 1, of a bar in either of the report's histograms. The scale is logarithmic, so that a few
/// bad cells show beside a million good ones.
double bar_height(std::size_t count, const Report& report);

}  // namespace planish::app
