// From a checked grid to a Mesh.
#include <vtkCellType.h>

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
    std::transform(data, data + values.size(), values.begin(), [](T value) {
      if constexpr (std::is_integral_v<To> && std::is_floating_point_v<T>) {
        return to_tag(value);
      } else {
        return static_cast<To>(value);
      }
    });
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

/// Sorts the cells into the mesh's faces, lines and pins. `line_cells` gets the cell of each line.
void extract_cells(const Cells& cells, Mesh& mesh, std::vector<std::int64_t>& line_cells) {
  if (std::all_of(cells.types.begin(), cells.types.end(), [](int type) { return type == VTK_TRIANGLE; })) {
    copy_into(mesh.connectivity, cells.connectivity);
    return;
  }
  mesh.offsets = {0};
  make_room(mesh.connectivity, cells.connectivity.size());
  make_room(mesh.offsets, cells.types.size());
  make_room(mesh.cell_ids, cells.types.size());
  bool renumbered = false;
  const auto add_face = [&](std::size_t cell, std::span<const vtkTypeInt64> nodes) {
    renumbered |= cell != mesh.cell_ids.size();
    mesh.connectivity.insert(mesh.connectivity.end(), nodes.begin(), nodes.end());
    mesh.offsets.push_back(static_cast<std::int32_t>(mesh.connectivity.size()));
    mesh.cell_ids.push_back(static_cast<std::int64_t>(cell));
  };
  for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
    const int type = cells.types[cell];
    const auto nodes = cells.nodes(cell);
    if (type == VTK_TRIANGLE_STRIP) {
      for (std::size_t i = 0; i + 2 < nodes.size(); ++i) {
        // A repeated node is how a strip turns a corner.
        const bool flat = nodes[i] == nodes[i + 1] || nodes[i + 1] == nodes[i + 2] || nodes[i] == nodes[i + 2];
        if (!flat) add_face(cell, nodes.subspan(i, 3));
      }
    } else if (polydata_list(type) == 1 && nodes.size() > 1) {
      for (std::size_t i = 0; i + 1 < nodes.size(); ++i) {
        mesh.lines.insert(mesh.lines.end(), nodes.begin() + i, nodes.begin() + i + 2);
        line_cells.push_back(static_cast<std::int64_t>(cell));
      }
    } else if (type == VTK_POLY_VERTEX || nodes.size() < 3) {
      for (const vtkTypeInt64 node : nodes) pin(mesh, node);
    } else {
      add_face(cell, nodes);
    }
  }
  if (mesh.connectivity.size() == 3 * mesh.cell_ids.size()) mesh.offsets = {};
  if (!renumbered) mesh.cell_ids = {};
}

}  // namespace

void extract_mesh(vtkUnstructuredGrid& grid, const InputFile& file, const ReadOptions& options, Mesh& mesh) {
  const std::span<const double> points = points_of(grid);
  const auto bad = std::find_if(points.begin(), points.end(), [](double x) { return !std::isfinite(x); });
  if (bad != points.end()) file.fail(cat("node ", (bad - points.begin()) / 3, " has a coordinate that is not finite"));
  copy_into(mesh.points, points);

  const Cells cells(grid);
  if (cells.connectivity.size() > 4 * max_cells / 3 &&
      std::count(cells.types.begin(), cells.types.end(), VTK_TRIANGLE_STRIP) != 0) {
    file.fail("the triangle strips are beyond the limit on cells");
  }
  std::vector<std::int64_t> line_cells;
  extract_cells(cells, mesh, line_cells);

  const std::vector<Candidate> cell_arrays = candidates(*grid.GetCellData());
  const Candidate* usual = usual_regions(cell_arrays);
  const Candidate* regions = choose(cell_arrays, options.regions, usual, "cell", file.name());
  if (const Candidate* tagged = regions != nullptr ? regions : usual) {
    std::vector<std::int64_t> tags = tagged->tags();
    for (const std::int64_t cell : line_cells) mesh.line_tags.push_back(tags[cell]);
    if (regions != nullptr) {
      mesh.regions_from = regions->name;
      for (const std::int64_t cell : mesh.cell_ids) mesh.regions.push_back(tags[cell]);
      if (mesh.cell_ids.empty()) (mesh.regions = std::move(tags)).resize(mesh.cell_count());
    }
  }
  use_point_arrays(mesh, candidates(*grid.GetPointData()), options, file.name());
}

}  // namespace planish::io
