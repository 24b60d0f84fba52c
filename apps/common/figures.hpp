// The numbers of a report by their keys, for its JSON and for --require.
#pragma once

#include <cmath>

#include "planish/smooth.hpp"

namespace planish::app {

inline bool has_orthogonality(const Quality& quality) { return !std::isnan(quality.max_cosine); }
inline bool has_bed(const Quality& quality) { return !std::isnan(quality.min_time_step); }

/// Calls `visit(key, value)` for those that were measured.
template <class Visit>
void for_each_figure(const Quality& quality, const Visit& visit) {
  visit("min", quality.min);
  visit("worst", quality.worst);
  visit("p1", quality.p1);
  visit("mean", quality.mean);
  visit("inverted", quality.inverted);
  visit("min_angle", quality.min_angle);
  visit("max_angle", quality.max_angle);
  visit("min_edge", quality.min_edge);
  visit("max_area_ratio", quality.max_area_ratio);
  visit("max_non_orthogonality", quality.max_non_orthogonality);
  visit("max_valence", quality.max_valence);
  visit("target_worst", quality.target_worst);
  visit("target_mean", quality.target_mean);
  visit("left_out", quality.left_out);
  if (has_orthogonality(quality)) {
    visit("max_cosine", quality.max_cosine);
    visit("mean_cosine", quality.mean_cosine);
    visit("skewed_edges", quality.skewed_edges);
  }
  if (has_bed(quality)) visit("min_time_step", quality.min_time_step);
}

inline bool has_layer(const Change& change) { return change.layer_height != 0; }

/// Without the fields. Where there is no layer, no height has changed: the factor is 1.
template <class Visit>
void for_each_figure(const Change& change, bool of_bed, const Visit& visit) {
  visit("move", change.move);
  visit("size", change.size);
  visit("layer_height", has_layer(change) ? change.layer_height : 1);
  visit("flips", change.flips);
  visit("deviation", change.deviation);
  if (!of_bed) return;
  visit("depth", change.depth);
  visit("volume", change.volume);
  visit("wet_dry", change.wet_dry);
}

}  // namespace planish::app
