// The numbers of a report by their keys, for its JSON and for --require.
#pragma once

#include "planish/smooth.hpp"

namespace planish::app {

/// Calls `visit(key, value)`.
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
}

inline bool has_layer(const Change& change) { return change.layer_height != 0; }

/// Without the fields. Where there is no layer, no height has changed: the factor is 1.
template <class Visit>
void for_each_figure(const Change& change, const Visit& visit) {
  visit("move", change.move);
  visit("size", change.size);
  visit("layer_height", has_layer(change) ? change.layer_height : 1);
  visit("flips", change.flips);
  visit("deviation", change.deviation);
}

}  // namespace planish::app
