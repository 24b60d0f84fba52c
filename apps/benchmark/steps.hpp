// The steps for which a solver calls a Smoother: following a wall, and adapting to a field.
#pragma once

#include <functional>

#include "apps/benchmark/results.hpp"
#include "planish/smooth.hpp"

namespace planish::benchmark {

/// On an aerofoil of about so many nodes, for each configuration; a GPU's arrays are on the device. Throws if a cell
/// ends inverted, or a result differs between them.
void time_steps(double nodes, const std::vector<Options>& configurations, int repeats,
                const std::function<void(const Row&)>& emit);

}  // namespace planish::benchmark
