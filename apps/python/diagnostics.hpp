// Warnings and errors as Python has them, with advice in terms of its keywords.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "planish/error.hpp"

namespace planish::python {

namespace nb = nanobind;

/// A tuple of `planish.Diagnostic`.
nb::tuple to_diagnostics(const std::vector<Diagnostic>& diagnostics);

/// Sets Python's error to one of the class of this name in planish/_errors.py.
void set_error(const char* name, const Error& error);

/// Has an exception of the library raised as the class of this name. Register a base before what derives from it.
template <class Exception>
void translate(const char* name) {
  const auto translator = [](const std::exception_ptr& thrown, void* payload) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Exception& error) {
      set_error(static_cast<const char*>(payload), error);
    }
  };
  nb::register_exception_translator(translator, const_cast<char*>(name));
}

}  // namespace planish::python
