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

#include "io/flat.hpp"
#include "io/source.hpp"
#include "io/vtk/screen.hpp"

namespace planish::io {

using Grid = vtkSmartPointer<vtkUnstructuredGrid>;

/// Never changed after reading, so that threads can write from it at once.
struct VtkData {
  Grid grid;
  bool polydata = false;
  std::string title;
  /// The roles of a newer VTK than ours, which its arrays cannot hold.
  Roles unknown_point_roles;
  Roles unknown_cell_roles;
};

/// The last role of the array at this index, as XML calls it, or nothing.
std::string role_of(vtkDataSetAttributes& arrays, int index);

template <class Array>
auto values_of(Array* array) {
  return std::span(array->GetPointer(0), static_cast<std::size_t>(array->GetNumberOfValues()));
}

inline FlatCells flat_cells(vtkUnstructuredGrid& grid) {
  return {values_of(grid.GetCellTypesArray()), values_of(grid.GetCells()->GetOffsetsArray64()),
          values_of(grid.GetCells()->GetConnectivityArray64())};
}

inline std::span<double> points_of(vtkUnstructuredGrid& grid) {
  return values_of(vtkDoubleArray::FastDownCast(grid.GetPoints()->GetData()));
}

bool in_polydata_order(std::span<const unsigned char> types);

/// Gives a grid these cells, which it shares.
void set_cells(vtkUnstructuredGrid& grid, vtkUnsignedCharArray* types, vtkTypeInt64Array* offsets,
               vtkTypeInt64Array* connectivity);

/// Any dataset as a grid, without its field data. Refuses bad indices and cells that cannot be smoothed.
Grid to_grid(vtkDataSet& dataset, const InputFile& file, Mesh& warned);

/// Adds a piece's points, cells and arrays to the whole.
void append_piece(vtkUnstructuredGrid& whole, vtkUnstructuredGrid& piece, const InputFile& file);

/// Adds the arrays that the whole lacks. Warns if it has one with other values.
void merge_field_data(vtkFieldData& whole, vtkFieldData& part, Mesh& warned);

/// Fills the mesh with the grid's faces, its constraints and the arrays that the options choose.
void extract_mesh(const VtkData& data, const InputFile& file, const Reading& reading, Mesh& mesh);

/// The mesh's points and fields, everything else from its source, and the planish_* arrays. Refers to the mesh.
Grid assemble_grid(const Mesh& mesh, bool extra_arrays);

}  // namespace planish::io
