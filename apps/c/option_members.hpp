// Holds planish.h to the table of options: this compiles only if it has a member for each option, and a constant for
// each word. The build target `generate` writes the lists.
#pragma once

#include "planish/planish.h"
#include "smoothing/option_table.hpp"

namespace planish::c {

/// Calls `visit` with each option's name, its member of a planish_options and its member of an Options.
template <class C, class Cpp, class Visit>
void for_each_option(C& c, Cpp& cpp, const Visit& visit) {
  // begin generated members
  visit("method", c.method, cpp.method);
  visit("target", c.target, cpp.target);
  visit("metric_scale", c.metric_scale, cpp.metric_scale);
  visit("fit_metric", c.fit_metric, cpp.fit_metric);
  visit("fit_far_metric", c.fit_far_metric, cpp.fit_far_metric);
  visit("lonlat", c.lonlat, cpp.lonlat);
  visit("z_as_field", c.z_as_field, cpp.z_as_field);
  visit("boundary", c.boundary, cpp.boundary);
  visit("corner_angle", c.corner_angle, cpp.corner_angle);
  visit("feature_angle", c.feature_angle, cpp.feature_angle);
  visit("max_deviation", c.max_deviation, cpp.max_deviation);
  visit("max_move", c.max_move, cpp.max_move);
  visit("only_below", c.only_below, cpp.only_below);
  visit("flip", c.flip, cpp.flip);
  visit("sweeps", c.sweeps, cpp.sweeps);
  visit("tolerance", c.tolerance, cpp.tolerance);
  visit("backend", c.backend, cpp.backend);
  visit("threads", c.threads, cpp.threads);
  visit("device", c.device, cpp.device);
  visit("every", c.every, cpp.every);
  visit("no_data", c.no_data, cpp.no_data);
  visit("assess", c.assess, cpp.assess);
  // end generated
}

// begin generated constants
static_assert(std::size(detail::option_table) == 20, "build the target generate");
static_assert(PLANISH_METHOD_OPTIMIZE == 0);
static_assert(PLANISH_METHOD_LAPLACIAN == 1);
static_assert(PLANISH_METHOD_MIDPOINT == 2);
static_assert(PLANISH_TARGET_AUTO == 0);
static_assert(PLANISH_TARGET_SHAPE == 1);
static_assert(PLANISH_TARGET_INPUT == 2);
static_assert(PLANISH_TARGET_METRIC == 3);
static_assert(PLANISH_TARGET_REFERENCE == 4);
static_assert(PLANISH_TARGET_ORTHOGONAL == 5);
static_assert(PLANISH_BOUNDARY_FIXED == 0);
static_assert(PLANISH_BOUNDARY_SLIDE == 1);
static_assert(PLANISH_BACKEND_AUTO == 0);
static_assert(PLANISH_BACKEND_CPU == 1);
static_assert(PLANISH_BACKEND_CUDA == 2);
static_assert(PLANISH_STOP_CONVERGED == 0);
static_assert(PLANISH_STOP_SWEEP_LIMIT == 1);
static_assert(PLANISH_STOP_CANCELLED == 2);
static_assert(PLANISH_STOP_WORK_LIMIT == 3);
// end generated

}  // namespace planish::c
