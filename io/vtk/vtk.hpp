// Reading and writing with VTK. No VTK header is needed to call these.
#pragma once

#include <string_view>

#include "io/output_file.hpp"
#include "io/reading.hpp"
#include "io/source.hpp"

namespace planish::io {

/// Reads a legacy or XML file, as `source.format` says, and fills in the source.
Mesh read_vtk(InputFile file, Reading& reading, Source& source);

/// Whether the cells are straight, and in the order that a .vtp file imposes: vertices, lines, polygons, strips.
bool fits_polydata(const Mesh& mesh);

/// Writes ".vtu", ".vtp" or ".vtk".
void write_vtk(const Mesh& mesh, std::string_view extension, const WriteOptions& options, OutputFile& out);

/// The only way to these from outside this folder, so that the rest links without it.
struct VtkFormats {
  decltype(&read_vtk) read;
  decltype(&io::fits_polydata) fits_polydata;
  decltype(&write_vtk) write;
};

/// Null in a build without VTK.
const VtkFormats* vtk_formats();

}  // namespace planish::io
