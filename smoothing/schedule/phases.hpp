// The phases of a call, in the order in which they run.
#pragma once

#include "smoothing/schedule/run.hpp"

namespace planish::detail {

/// Removes inverted cells. If some remain, ends with the fewest that it saw.
void untangle(Run& run);

/// Repeats the method's move for at most `sweeps`, until it gains no more. Returns the best mean quality seen.
double relax(Run& run, int sweeps);

/// Raises the worst cells, for as small a loss of `best_mean` as it can.
void lift(Run& run, double best_mean);

}  // namespace planish::detail
