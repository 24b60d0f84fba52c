// From a checked grid to a Mesh.
#include <cmath>

#include "io/selection.hpp"
#include "io/text.hpp"
#include "io/vtk/grid.hpp"

namespace planish::io {
namespace {

template <class To>
std::vector<To> convert(vtkDataArray* array) {
  std::vector<To> values(static_cast<std::size_t>(array->GetNumberOfValues()));
  const auto from = [&]<class T>(const T* data) {
    std::transform(data, data + values.size(), values.begin(), [](T value) { return static_cast<To>(value); });
  };
  const int components = array->GetNumberOfComponents();
  switch (array->GetDataType()) {
    vtkTemplateMacro(from(static_cast<const VTK_TT*>(array->GetVoidPointer(0))));
    default:  // bits
      for (vtkIdType i = 0; i < array->GetNumberOfValues(); ++i) {
        values[i] = static_cast<To>(array->GetComponent(i / components, static_cast<int>(i % components)));
      }
  }
  return values;
}

std::vector<Candidate> candidates(vtkFieldData& data) {
  std::vector<Candidate> found;
  for (int i = 0; i < data.GetNumberOfArrays(); ++i) {
    vtkDataArray* array = data.GetArray(i);
    if (array == nullptr) continue;  // strings
    found.push_back({array->GetName(), array->GetNumberOfComponents(),
                     array->GetDataType() == VTK_FLOAT || array->GetDataType() == VTK_DOUBLE,
                     [=] { return convert<double>(array); }, [=] { return convert<std::int64_t>(array); }});
  }
  return found;
}

}  // namespace

void extract_mesh(vtkUnstructuredGrid& grid, const InputFile& file, const ReadOptions& options, Mesh& mesh) {
  const std::span<const double> points = points_of(grid);
  const auto bad = std::find_if(points.begin(), points.end(), [](double x) { return !std::isfinite(x); });
  if (bad != points.end()) file.fail(cat("node ", (bad - points.begin()) / 3, " has a coordinate that is not finite"));
  copy_into(mesh.points, points);

  const Arrays arrays{candidates(*grid.GetCellData()), candidates(*grid.GetPointData())};
  file.blame([&] { fill_mesh(mesh, flat_cells(grid), arrays, options); });
}

}  // namespace planish::io
