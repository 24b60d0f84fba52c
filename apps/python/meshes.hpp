// Whole meshes, from a file or from the flat cells and named arrays of a mesh object, with their constraints chosen.
#pragma once

#include <nanobind/nanobind.h>

namespace planish::python {

/// Adds `Mesh`, `read` and `from_cells`, as planish/_core.pyi describes them.
void define_meshes(nanobind::module_& module);

}  // namespace planish::python
