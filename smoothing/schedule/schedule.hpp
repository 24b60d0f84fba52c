// Decides what each sweep does and when to stop. docs/method.md gives the reasons.
#pragma once

#include "smoothing/engine.hpp"

namespace planish::detail {

/// Runs all the sweeps of one call. Sets the report's target, sweeps and stop, and may add warnings.
void run_schedule(Engine& engine, const Options& options, bool has_metric, const Survey& input, Report& report);

}  // namespace planish::detail
