// Reports as plain Python values.
#pragma once

#include <nanobind/nanobind.h>

#include "planish/smooth.hpp"

namespace planish::python {

namespace nb = nanobind;

/// Figures that the options did not ask for are left out.
nb::dict to_dict(const Quality& quality, const Options& options);
nb::dict to_dict(const Report& report, const Options& options);
nb::dict to_dict(const Hardware& hardware);

}  // namespace planish::python
