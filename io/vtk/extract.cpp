// From a checked grid to a Mesh.
#include <vtkStringArray.h>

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

std::vector<Candidate> candidates(vtkDataSetAttributes& data, const Roles& unknown_roles) {
  std::vector<Candidate> found;
  for (int i = 0; i < data.GetNumberOfArrays(); ++i) {
    vtkDataArray* array = data.GetArray(i);
    if (array == nullptr) continue;  // strings
    found.push_back({array->GetName(), array->GetNumberOfComponents(),
                     array->GetDataType() == VTK_FLOAT || array->GetDataType() == VTK_DOUBLE,
                     [=] { return convert<double>(array); }, [=] { return convert<std::int64_t>(array); },
                     role_of(data, i)});
    for (const auto& [role, name] : unknown_roles) {
      if (name == found.back().name) found.back().role = role;
    }
  }
  return found;
}

std::vector<Candidate> string_arrays(vtkDataSetAttributes& data) {
  std::vector<Candidate> found;
  for (int i = 0; i < data.GetNumberOfArrays(); ++i) {
    auto* words = vtkStringArray::SafeDownCast(data.GetAbstractArray(i));
    if (words == nullptr) continue;
    const auto digests = [words] {
      std::vector<std::int64_t> values(words->GetNumberOfValues());
      std::transform(words->GetPointer(0), words->GetPointer(0) + values.size(), values.begin(),
                     std::hash<std::string>());
      return values;
    };
    found.push_back({words->GetName(), words->GetNumberOfComponents(), false, {}, digests});
  }
  return found;
}

}  // namespace

std::string role_of(vtkDataSetAttributes& arrays, int index) {
  int indices[vtkDataSetAttributes::NUM_ATTRIBUTES];
  arrays.GetAttributeIndices(indices);
  for (int role = vtkDataSetAttributes::NUM_ATTRIBUTES - 1; role >= 0; --role) {
    if (indices[role] == index) return vtkDataSetAttributes::GetAttributeTypeAsString(role);
  }
  return {};
}

void extract_mesh(const VtkData& data, const InputFile& file, const Reading& reading, Mesh& mesh) {
  vtkUnstructuredGrid& grid = *data.grid;
  const std::span<const double> points = points_of(grid);
  const auto bad = std::find_if(points.begin(), points.end(), [](double x) { return !std::isfinite(x); });
  if (bad != points.end()) file.fail(cat("node ", (bad - points.begin()) / 3, " has a coordinate that is not finite"));
  copy_into(mesh.points, points);

  const Arrays arrays{.of_cells = candidates(*grid.GetCellData(), data.unknown_cell_roles),
                      .of_points = candidates(*grid.GetPointData(), data.unknown_point_roles),
                      .words_of_cells = string_arrays(*grid.GetCellData()),
                      .piece = reading.piece};
  file.blame([&] { fill_mesh(mesh, flat_cells(grid), arrays, reading.options); });
}

}  // namespace planish::io
