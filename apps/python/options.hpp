// The table of options, as Python's keywords.
#pragma once

#include <nanobind/nanobind.h>

#include "planish/smooth.hpp"

namespace planish::python {

namespace nb = nanobind;

/// Raises TypeError for an unknown name or a value of the wrong type, and ArgumentError for one out of range.
Options read_options(const nb::dict& keywords);

/// A dict for each option that a panel should offer. Its default is None if no value stands for leaving it out.
nb::list describe_options();

}  // namespace planish::python
