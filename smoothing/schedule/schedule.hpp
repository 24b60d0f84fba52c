// Decides what each sweep does and when to stop. docs/method.md gives the reasons.
#pragma once

#include "smoothing/schedule/run.hpp"

namespace planish::detail {

/// Runs all the sweeps of one call.
void run_schedule(Run& run);

}  // namespace planish::detail
