// `planish smooth` and `planish quality`.
#pragma once

#include "apps/cli/arguments.hpp"

namespace planish::app {

/// Works through the inputs and reports on each. Throws only for a fault that stops all of them from starting.
Status run_files(const Arguments& arguments);

}  // namespace planish::app
