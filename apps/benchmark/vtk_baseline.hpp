// What VTK does with the same mesh, in the same process.
#pragma once

#include <string>

#include "apps/benchmark/results.hpp"
#include "apps/benchmark/subject.hpp"

namespace planish::benchmark {

struct VtkSmoothing {
  double seconds = 0;
  Quality quality;
};

/// vtkSmoothPolyDataFilter: relaxation 0.5, boundary fixed, and a curved surface as its own source.
VtkSmoothing smooth_with_vtk(Subject& subject, int iterations);

/// How long VTK alone takes to read one .vtu, and to write the content of another as Planish does by default.
Row time_vtk_files(const std::string& input, const std::string& output, int repeats);

}  // namespace planish::benchmark
