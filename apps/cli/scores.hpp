// The qualities that people are shown. Cells that are kept as stretched are judged against their target, since by
// shape alone a healthy wall layer is the worst part of a mesh.
#pragma once

#include <string_view>
#include <tuple>

#include "apps/common/file_job.hpp"

namespace planish::detail {
struct Seams;
}

namespace planish::app {

inline constexpr int quality_bins = std::tuple_size_v<decltype(Quality::histogram)>;
inline constexpr int inverted_bin = -1;
inline constexpr int left_out_bin = quality_bins;

/// The bin of a histogram, or one of those two.
int bin_of(double quality);

struct Scores {
  bool against_target = false;
  /// The report's, but that against the target these differ: min, worst, p1, mean, the lowest cell and the histogram.
  Quality before;
  Quality after;

  /// With `seams`, the mesh is one rank's piece, and all ranks make this call.
  Scores(const Mesh& mesh, const Outcome& outcome, const detail::Seams* seams = nullptr);

  /// The height, from 0 to 1, of a bar in either histogram. The scale is logarithmic, so that a few bad cells show
  /// beside a million good ones.
  [[nodiscard]] double bar_height(std::size_t count) const;
};

}  // namespace planish::app
