// From what VTK read to a checked grid.
#include <vtkCellType.h>
#include <vtkCellTypes.h>
#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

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
  constexpr int by_size[] = {VTK_EMPTY_CELL, VTK_VERTEX, VTK_LINE, VTK_TRIANGLE, VTK_QUAD};
  for (const auto& [list, general] : kinds) {
    if (list->GetNumberOfCells() == 0) continue;  // an absent list is one object that all threads share
    list->ConvertTo64BitStorage();
    const auto offsets = values_of(list->GetOffsetsArray64());
    const auto nodes = values_of(list->GetConnectivityArray64());
    for (std::size_t cell = 0; cell + 1 < offsets.size(); ++cell) {
      const vtkTypeInt64 size = offsets[cell + 1] - offsets[cell];
      const bool simple = (general == VTK_POLY_VERTEX && size == 1) || (general == VTK_POLY_LINE && size == 2) ||
                          (general == VTK_POLYGON && (size == 3 || size == 4));
      cells.add(simple ? by_size[size] : general, nodes.subspan(offsets[cell], size));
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

/// The least and the most nodes of a cell type that is read. Lagrange and Bezier cells count while they are linear.
std::pair<std::size_t, std::size_t> allowed_sizes(int type) {
  constexpr std::size_t any = -1;
  switch (type) {
    case VTK_EMPTY_CELL:
      return {0, 0};
    case VTK_VERTEX:
      return {1, 1};
    case VTK_POLY_VERTEX:
    case VTK_POLY_LINE:
    case VTK_TRIANGLE_STRIP:
      return {0, any};
    case VTK_LINE:
    case VTK_LAGRANGE_CURVE:
    case VTK_BEZIER_CURVE:
      return {2, 2};
    case VTK_TRIANGLE:
    case VTK_LAGRANGE_TRIANGLE:
    case VTK_BEZIER_TRIANGLE:
      return {3, 3};
    case VTK_POLYGON:
      return {3, 4};
    case VTK_PIXEL:
    case VTK_QUAD:
    case VTK_LAGRANGE_QUADRILATERAL:
    case VTK_BEZIER_QUADRILATERAL:
      return {4, 4};
    default:
      return {any, 0};
  }
}

std::string why_refused(std::size_t cell, int type, std::size_t size) {
  const std::string who = cat("cell ", cell);
  const std::string name = vtkCellTypes::GetClassNameFromTypeId(type);
  const auto [least, most] = allowed_sizes(type);
  if (!name.starts_with("vtk")) return cat(who, " has the unknown type ", type);
  for (const char* solid : {"Tetra", "Voxel", "Hexahedron", "Wedge", "Pyramid", "Prism", "Polyhedron", "Convex"}) {
    if (name.find(solid) != std::string::npos) return refusal(who, name, Unsupported::solid);
  }
  if (type == VTK_POLYGON && size > most) return refusal(who, cat(size, " sides"), Unsupported::polygon);
  if (least > most || (type >= VTK_LAGRANGE_CURVE && size > most)) return refusal(who, name, Unsupported::high_order);
  return cat(who, " is a ", name, " but has ", size, " nodes");
}

void check_cells(vtkUnstructuredGrid& grid, const InputFile& file, Mesh& warned) {
  const Cells cells(grid);
  const vtkIdType node_count = grid.GetNumberOfPoints();
  bool pixels = false;
  for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
    const auto nodes = cells.nodes(cell);
    const auto [least, most] = allowed_sizes(cells.types[cell]);
    if (nodes.size() < least || nodes.size() > most) file.fail(why_refused(cell, cells.types[cell], nodes.size()));
    for (const vtkTypeInt64 node : nodes) {
      if (node >= 0 && node < node_count) continue;
      file.fail(cat("cell ", cell, " refers to node ", node, ", but the nodes are 0 to ", node_count - 1));
    }
    if (cells.types[cell] == VTK_PIXEL) {
      cells.types[cell] = VTK_QUAD;
      std::swap(nodes[2], nodes[3]);
      pixels = true;
    }
  }
  if (pixels)
    warn(warned, Code::cells_converted, "pixel cells became quads, since a pixel cannot be anything but a rectangle");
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

}  // namespace

int polydata_list(int type) {
  if (type <= VTK_POLY_VERTEX) return 0;
  if (type <= VTK_POLY_LINE || type == VTK_LAGRANGE_CURVE || type == VTK_BEZIER_CURVE) return 1;
  return type == VTK_TRIANGLE_STRIP ? 3 : 2;
}

bool in_polydata_order(std::span<const unsigned char> types) {
  return std::is_sorted(types.begin(), types.end(), [](int a, int b) { return polydata_list(a) < polydata_list(b); });
}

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
  grid->GetFieldData()->ShallowCopy(dataset.GetFieldData());
  check_cells(*grid, file, warned);
  return grid;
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
  const Cells added(piece);
  vtkTypeInt64Array* connectivity = whole.GetCells()->GetConnectivityArray64();
  const vtkIdType start = connectivity->GetNumberOfValues();
  for (const vtkTypeInt64 node : added.connectivity) connectivity->InsertNextValue(first + node);
  for (const vtkTypeInt64 end : added.offsets.subspan(1)) {
    whole.GetCells()->GetOffsetsArray64()->InsertNextValue(start + end);
  }
}

}  // namespace planish::io
