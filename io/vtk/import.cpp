// From what VTK read to a checked grid.
#include <vtkCellType.h>
#include <vtkCellTypes.h>
#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <utility>

#include "io/text.hpp"
#include "io/vtk/grid.hpp"

namespace planish::io {
namespace {

/// Cells as they are gathered.
struct CellLists {
  CellLists() { offsets->InsertNextValue(0); }

  void add(int type, std::span<const vtkTypeInt64> nodes) {
    types->InsertNextValue(static_cast<unsigned char>(type));
    for (const vtkTypeInt64 node : nodes) connectivity->InsertNextValue(node);
    offsets->InsertNextValue(connectivity->GetNumberOfValues());
  }

  vtkNew<vtkUnsignedCharArray> types;
  vtkNew<vtkTypeInt64Array> offsets;
  vtkNew<vtkTypeInt64Array> connectivity;
};

void gather_polydata(vtkPolyData& data, CellLists& cells) {
  const std::pair<vtkCellArray*, int> kinds[] = {{data.GetVerts(), VTK_POLY_VERTEX},
                                                 {data.GetLines(), VTK_POLY_LINE},
                                                 {data.GetPolys(), VTK_POLYGON},
                                                 {data.GetStrips(), VTK_TRIANGLE_STRIP}};
  for (const auto& [list, general] : kinds) {
    if (list->GetNumberOfCells() == 0) continue;  // an absent list is one object that all threads share
    list->ConvertTo64BitStorage();
    const auto offsets = values_of(list->GetOffsetsArray64());
    const auto nodes = values_of(list->GetConnectivityArray64());
    for (std::size_t cell = 0; cell + 1 < offsets.size(); ++cell) {
      const vtkTypeInt64 size = offsets[cell + 1] - offsets[cell];
      const bool simple = (general == VTK_POLY_VERTEX && size == 1) || (general == VTK_POLY_LINE && size == 2) ||
                          (general == VTK_POLYGON && (size == 3 || size == 4));
      cells.add(simple ? cell_type(size, 1) : general, nodes.subspan(offsets[cell], size));
    }
  }
}

void gather_structured(vtkDataSet& data, CellLists& cells) {
  int shape[3] = {};
  if (auto* grid = vtkStructuredGrid::SafeDownCast(&data)) grid->GetDimensions(shape);
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&data)) grid->GetDimensions(shape);
  if (auto* grid = vtkImageData::SafeDownCast(&data)) grid->GetDimensions(shape);
  const vtkTypeInt64 row = shape[0] > 1 ? shape[0] : shape[1];
  for (vtkTypeInt64 node = 0; node + row < data.GetNumberOfPoints(); ++node) {
    const vtkTypeInt64 corners[] = {node, node + 1, node + row + 1, node + row};
    if ((node + 1) % row != 0) cells.add(VTK_QUAD, corners);
  }
}

vtkSmartPointer<vtkPoints> double_points(vtkDataSet& data) {
  auto* listed = vtkPointSet::SafeDownCast(&data);
  if (listed != nullptr && listed->GetPoints()->GetDataType() == VTK_DOUBLE) return listed->GetPoints();
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  points->SetNumberOfPoints(data.GetNumberOfPoints());
  double* xyz = vtkDoubleArray::FastDownCast(points->GetData())->GetPointer(0);
  for (vtkIdType node = 0; node < data.GetNumberOfPoints(); ++node) data.GetPoint(node, xyz + 3 * node);
  return points;
}

void check_grid(vtkUnstructuredGrid& grid, const InputFile& file, Mesh& warned) {
  const FlatCells cells = flat_cells(grid);
  const auto type_name = [&](std::size_t cell) {
    const std::string name = vtkCellTypes::GetClassNameFromTypeId(cells.types[cell]);
    return name.starts_with("vtk") ? name : "";
  };
  file.blame([&] { check_cells(cells, grid.GetNumberOfPoints(), type_name, warned); });
}

void append_arrays(vtkFieldData& whole, vtkFieldData& piece, const InputFile& file) {
  for (vtkFieldData* data : {&whole, &piece}) {
    for (int i = 0; i < data->GetNumberOfArrays(); ++i) {
      const char* name = data->GetArrayName(i);
      vtkAbstractArray* to = whole.GetAbstractArray(name);
      vtkAbstractArray* from = piece.GetAbstractArray(name);
      if (to == nullptr || from == nullptr || to->GetDataType() != from->GetDataType() ||
          to->GetNumberOfComponents() != from->GetNumberOfComponents()) {
        file.fail(cat("the array ", quote(name), " is not in every piece, with one type and size"));
      }
      if (data == &piece) to->InsertTuples(to->GetNumberOfTuples(), from->GetNumberOfTuples(), 0, from);
    }
  }
}

/// As text, in which NaN equals itself.
bool same_values(vtkAbstractArray& a, vtkAbstractArray& b) {
  const auto text = [](vtkAbstractArray& array, vtkIdType i) {
    const vtkVariant value = array.GetVariantValue(i);
    return value.IsString() ? std::string(value.ToString()) : cat(value.ToDouble());
  };
  if (a.GetNumberOfValues() != b.GetNumberOfValues()) return false;
  for (vtkIdType i = 0; i < a.GetNumberOfValues(); ++i) {
    if (text(a, i) != text(b, i)) return false;
  }
  return true;
}

}  // namespace

bool in_polydata_order(std::span<const unsigned char> types) { return std::ranges::is_sorted(types, {}, family_of); }

void set_cells(vtkUnstructuredGrid& grid, vtkUnsignedCharArray* types, vtkTypeInt64Array* offsets,
               vtkTypeInt64Array* connectivity) {
  vtkNew<vtkCellArray> cells;
  cells->SetData(offsets, connectivity);
  grid.SetCells(types, cells, nullptr, nullptr);
}

Grid to_grid(vtkDataSet& dataset, const InputFile& file, Mesh& warned) {
  Grid grid = Grid::New();
  grid->SetPoints(double_points(dataset));
  auto* unstructured = vtkUnstructuredGrid::SafeDownCast(&dataset);
  if (unstructured != nullptr && dataset.GetNumberOfCells() != 0) {
    vtkCellArray* cells = unstructured->GetCells();
    cells->ConvertTo64BitStorage();
    set_cells(*grid, unstructured->GetCellTypesArray(), cells->GetOffsetsArray64(), cells->GetConnectivityArray64());
  } else {
    CellLists cells;
    if (auto* polydata = vtkPolyData::SafeDownCast(&dataset)) {
      gather_polydata(*polydata, cells);
    } else if (unstructured == nullptr) {
      gather_structured(dataset, cells);
    }
    set_cells(*grid, cells.types, cells.offsets, cells.connectivity);
  }
  grid->GetPointData()->ShallowCopy(dataset.GetPointData());
  grid->GetCellData()->ShallowCopy(dataset.GetCellData());
  check_grid(*grid, file, warned);
  return grid;
}

void merge_field_data(vtkFieldData& whole, vtkFieldData& part, Mesh& warned) {
  bool lost = false;
  for (int i = 0; i < part.GetNumberOfArrays(); ++i) {
    vtkAbstractArray* array = part.GetAbstractArray(i);
    vtkAbstractArray* kept = whole.GetAbstractArray(array->GetName());
    if (kept == nullptr && std::cmp_less(whole.GetNumberOfArrays(), max_vtk_arrays)) {
      whole.AddArray(array);
    } else {
      lost |= kept == nullptr || !same_values(*kept, *array);
    }
  }
  if (lost)
    warn(warned, Code::data_dropped, "the pieces differ in their field data; the output has one array of each name");
}

void append_piece(vtkUnstructuredGrid& whole, vtkUnstructuredGrid& piece, const InputFile& file) {
  const vtkIdType first = whole.GetNumberOfPoints();
  const vtkIdType cells = piece.GetNumberOfCells();
  const std::string why = beyond_limits(first + piece.GetNumberOfPoints(), whole.GetNumberOfCells() + cells);
  if (!why.empty()) file.fail(why);
  append_arrays(*whole.GetPointData(), *piece.GetPointData(), file);
  append_arrays(*whole.GetCellData(), *piece.GetCellData(), file);
  whole.GetPoints()->InsertPoints(first, piece.GetNumberOfPoints(), 0, piece.GetPoints());
  if (cells == 0) return;
  whole.GetCellTypesArray()->InsertTuples(whole.GetNumberOfCells(), cells, 0, piece.GetCellTypesArray());
  const FlatCells added = flat_cells(piece);
  vtkTypeInt64Array* connectivity = whole.GetCells()->GetConnectivityArray64();
  const vtkIdType start = connectivity->GetNumberOfValues();
  for (const vtkTypeInt64 node : added.connectivity) connectivity->InsertNextValue(first + node);
  for (const vtkTypeInt64 end : added.offsets.subspan(1)) {
    whole.GetCells()->GetOffsetsArray64()->InsertNextValue(start + end);
  }
}

}  // namespace planish::io
