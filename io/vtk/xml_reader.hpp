// VTK's XML readers, made to take their arrays from a screen.
#pragma once

#include <vtkAlgorithm.h>
#include <vtkSmartPointer.h>

#include "io/vtk/screen.hpp"
#include "io/vtk/support.hpp"

namespace planish::io {

/// Takes the piece's bytes and arrays.
vtkSmartPointer<vtkAlgorithm> make_xml_reader(Screened& piece, Messages& messages);

}  // namespace planish::io
