// Options from Python's keywords, and reports as plain Python values.
#pragma once

#include <nanobind/nanobind.h>

#include "planish/smooth.hpp"

namespace planish::python {

namespace nb = nanobind;

/// Raises TypeError for an unknown name or a value of the wrong type, and ArgumentError for one out of range.
Options read_options(const nb::dict& keywords);

nb::dict to_dict(const Quality& quality);
nb::dict to_dict(const Report& report);
nb::dict to_dict(const Hardware& hardware);

}  // namespace planish::python
