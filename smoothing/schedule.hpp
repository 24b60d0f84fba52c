// Decides what each sweep does and when to stop. docs/method.md gives the reasons.
#pragma once

#include "smoothing/engine.hpp"

namespace planish::detail {

/// Runs all the sweeps of one call. Sets the report's target, sweeps and stop, and may add warnings.
void run_schedule(Engine& engine, const Options& options, bool has_metric, const Summary& before, Report& report);

/// A sweep of the method's usual kind, in the quickest variant that is precise enough for this worst quality.
Pass basic_pass(const Layout& layout, const Options& options, Measure measure, double floor, double worst);

}  // namespace planish::detail
