"""VTK data sets, which include PyVista's meshes and ParaView's. Imported only when one is given."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkGenericCell, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import vtkAppendFilter

from ._errors import MeshError
from ._meshes import MeshAdapter, refuse_cell
from ._types import Array

_PIXEL = 8
# By VTK cell type: empty, vertex, vertices, line, polyline, triangle, strip, polygon, pixel, quad.
_DIMENSIONS = np.array([0, 0, 0, 1, 1, 2, -1, 2, 2, 2] + [-1] * 246, np.int8)


def _arrays(data: Any) -> dict[str, Array]:
    arrays = (data.GetArray(i) for i in range(data.GetNumberOfArrays()))
    return {a.GetName(): vtk_to_numpy(a) for a in arrays if a is not None and a.GetName() and not a.IsA("vtkBitArray")}


def _cells_of(mesh: Any) -> Any:
    """An unstructured grid with the mesh's cells, in their order."""
    if mesh.IsA("vtkUnstructuredGrid"):
        return mesh
    bare = mesh.NewInstance()
    bare.CopyStructure(mesh)
    append = vtkAppendFilter()
    append.AddInputData(bare)
    append.Update()
    return append.GetOutput()


def _cell_types(grid: vtkUnstructuredGrid) -> Array:
    try:
        return vtk_to_numpy(grid.GetCellTypes())
    except TypeError:  # before VTK 9.6
        return vtk_to_numpy(grid.GetCellTypesArray())


class VtkAdapter(MeshAdapter):
    def __init__(self, mesh: Any) -> None:
        super().__init__(mesh)
        if not mesh.IsA("vtkPointSet"):
            raise TypeError(f"a {mesh.GetClassName()} has no points to move; convert it to an unstructured grid")
        if mesh.GetNumberOfCells() == 0 or mesh.GetNumberOfPoints() == 0:
            raise MeshError("the mesh has no triangles or quads")
        grid = _cells_of(mesh)
        types = _cell_types(grid)
        self.dimensions = _DIMENSIONS[types]
        if (bad := np.flatnonzero(self.dimensions < 0)).size:
            cell = vtkGenericCell()
            cell.SetCellType(types[bad[0]])
            refuse_cell(bad[0], cell.GetRepresentativeCell().GetClassName())
        self.points = vtk_to_numpy(mesh.GetPoints().GetData())
        self.offsets = vtk_to_numpy(grid.GetCells().GetOffsetsArray()).astype(np.int64)
        self.connectivity = vtk_to_numpy(grid.GetCells().GetConnectivityArray()).copy()
        third = self.offsets[:-1][types == _PIXEL] + 2  # a pixel lists its corners row by row
        self.connectivity[np.r_[third, third + 1]] = self.connectivity[np.r_[third + 1, third]]
        self.point_data = _arrays(mesh.GetPointData())
        self.cell_data = _arrays(mesh.GetCellData())

    @staticmethod
    def copy(mesh: Any) -> Any:
        if hasattr(mesh, "copy"):  # PyVista keeps more than VTK knows of
            return mesh.copy(deep=True)
        result = mesh.NewInstance()
        result.DeepCopy(mesh)
        return result

    def update(self, point_data: dict[str, Array], cell_data: dict[str, Array]) -> None:
        for data, arrays in (self.mesh.GetPointData(), point_data), (self.mesh.GetCellData(), cell_data):
            for name, values in arrays.items():
                array = numpy_to_vtk(values, deep=True)
                array.SetName(name)
                data.AddArray(array)
        for name in self.point_data:
            self.mesh.GetPointData().GetArray(name).Modified()
        self.mesh.GetPoints().Modified()
