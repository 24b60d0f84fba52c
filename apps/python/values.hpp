// Reports as plain Python values.
#pragma once

#include <nanobind/nanobind.h>

#include "planish/smooth.hpp"

namespace planish::python {

namespace nb = nanobind;

nb::dict to_dict(const Quality& quality);
nb::dict to_dict(const Report& report);
nb::dict to_dict(const Hardware& hardware);

}  // namespace planish::python
