// Takes the place of this folder in a build without VTK.
#include "io/vtk/vtk.hpp"

namespace planish::io {

const VtkFormats* vtk_formats() { return nullptr; }

}  // namespace planish::io
