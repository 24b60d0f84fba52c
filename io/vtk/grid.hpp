// Between VTK's datasets and Mesh. Every dataset is held as an unstructured grid with double points and 64-bit cells.
#pragma once

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <span>
#include <string>
#include <vector>

#include "io/source.hpp"
#include "io/vtk/screen.hpp"

namespace planish::io {

using Grid = vtkSmartPointer<vtkUnstructuredGrid>;

/// Never changed after reading, so that threads can write from it at once.
struct VtkData {
  Grid grid;
  bool polydata = false;
  std::string title;
};

template <class Array>
auto values_of(Array* array) {
  return std::span(array->GetPointer(0), static_cast<std::size_t>(array->GetNumberOfValues()));
}

/// The cells of a grid as plain arrays.
struct Cells {
  explicit Cells(vtkUnstructuredGrid& grid)
      : types(values_of(grid.GetCellTypesArray())),
        offsets(values_of(grid.GetCells()->GetOffsetsArray64())),
        connectivity(values_of(grid.GetCells()->GetConnectivityArray64())) {}

  [[nodiscard]] auto nodes(std::size_t cell) const {
    return connectivity.subspan(offsets[cell], offsets[cell + 1] - offsets[cell]);
  }

  std::span<unsigned char> types;
  std::span<vtkTypeInt64> offsets;
  std::span<vtkTypeInt64> connectivity;
};

inline std::span<double> points_of(vtkUnstructuredGrid& grid) {
  return values_of(vtkDoubleArray::FastDownCast(grid.GetPoints()->GetData()));
}

/// Which of polydata's lists holds a cell type: 0 vertices, 1 lines, 2 polygons, 3 strips.
int polydata_list(int type);
bool in_polydata_order(std::span<const unsigned char> types);

/// Gives a grid these cells, which it shares.
void set_cells(vtkUnstructuredGrid& grid, vtkUnsignedCharArray* types, vtkTypeInt64Array* offsets,
               vtkTypeInt64Array* connectivity);

/// Any dataset as a grid. Refuses bad indices and cells that cannot be smoothed.
Grid to_grid(vtkDataSet& dataset, const InputFile& file, Mesh& warned);

/// Adds a piece's points, cells and arrays to the whole.
void append_piece(vtkUnstructuredGrid& whole, vtkUnstructuredGrid& piece, const InputFile& file);

/// Fills the mesh with the grid's triangles and quads, its constraints and the arrays that the options choose.
void extract_mesh(vtkUnstructuredGrid& grid, const InputFile& file, const ReadOptions& options, Mesh& mesh);

/// A grid of its own with the mesh's points and fields, everything else from its source, and the planish_* arrays.
Grid assemble_grid(const Mesh& mesh, bool extra_arrays);

}  // namespace planish::io
