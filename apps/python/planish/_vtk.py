"""VTK data sets, which include PyVista's meshes and ParaView's. Imported only when one is given."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkGenericCell, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import vtkAppendFilter

from ._errors import MeshError
from ._meshes import FlatAdapter
from ._types import Array


def _numbers(array: Any) -> Array:
    if array.IsA("vtkBitArray"):
        bits, array = array, vtkUnsignedCharArray()
        array.DeepCopy(bits)
    return vtk_to_numpy(array)


def _arrays(data: Any) -> dict[str, Array]:
    arrays = (data.GetArray(i) for i in range(data.GetNumberOfArrays()))
    return {array.GetName(): _numbers(array) for array in arrays if array is not None and array.GetName()}


def _roles(data: Any) -> dict[str, str]:
    arrays = ((data.GetAbstractAttribute(role), role) for role in range(data.NUM_ATTRIBUTES))
    return {array.GetName(): data.GetAttributeTypeAsString(role) for array, role in arrays if array is not None}


def _cells_of(mesh: Any) -> Any:
    """An unstructured grid with the mesh's cells, in their order."""
    if mesh.IsA("vtkUnstructuredGrid"):
        return mesh
    bare = mesh.NewInstance()
    bare.CopyStructure(mesh)
    for data in bare.GetPointData(), bare.GetCellData():
        data.Initialize()  # or hidden cells would come out empty
    append = vtkAppendFilter()
    append.AddInputData(bare)
    append.Update()
    return append.GetOutput()


def _cell_types(grid: vtkUnstructuredGrid) -> Array:
    try:
        return vtk_to_numpy(grid.GetCellTypes())
    except TypeError:  # before VTK 9.6
        return vtk_to_numpy(grid.GetCellTypesArray())


class VtkAdapter(FlatAdapter):
    def __init__(self, mesh: Any) -> None:
        super().__init__(mesh)
        if not mesh.IsA("vtkPointSet"):
            raise TypeError(f"a {mesh.GetClassName()} has no points to move; convert it to an unstructured grid")
        if mesh.GetNumberOfCells() == 0 or mesh.GetNumberOfPoints() == 0:
            raise MeshError("the mesh has no triangles or quads")
        grid = _cells_of(mesh)
        self.points = vtk_to_numpy(mesh.GetPoints().GetData())
        self._own_types = _cell_types(grid)
        self.types = self._own_types.astype(np.uint8)
        self.offsets = vtk_to_numpy(grid.GetCells().GetOffsetsArray()).astype(np.int64)
        self.connectivity = vtk_to_numpy(grid.GetCells().GetConnectivityArray()).astype(np.int64)
        self.point_data = _arrays(mesh.GetPointData())
        self.cell_data = _arrays(mesh.GetCellData())
        self.field_data = _arrays(mesh.GetFieldData())
        self.point_roles = _roles(mesh.GetPointData())

    @staticmethod
    def copy(mesh: Any) -> Any:
        if hasattr(mesh, "copy"):  # PyVista keeps more than VTK knows of
            return mesh.copy(deep=True)
        result = mesh.NewInstance()
        result.DeepCopy(mesh)
        return result

    def type_name(self, cell: int) -> str:
        example = vtkGenericCell()
        example.SetCellType(self.types[cell])
        return str(example.GetRepresentativeCell().GetClassName()) if example.GetCellType() == self.types[cell] else ""

    def update(self, point_data: dict[str, Array], cell_data: dict[str, Array]) -> None:
        if not np.array_equal(self.types, self._own_types):
            cells = vtkCellArray()
            cells.SetData(*(numpy_to_vtkIdTypeArray(array, deep=True) for array in (self.offsets, self.connectivity)))
            self.mesh.SetCells(numpy_to_vtk(self.types, deep=True), cells)
        for data, arrays in (self.mesh.GetPointData(), point_data), (self.mesh.GetCellData(), cell_data):
            for name, values in arrays.items():
                array = numpy_to_vtk(values, deep=True)
                array.SetName(name)
                data.AddArray(array)
        for i in range(self.mesh.GetPointData().GetNumberOfArrays()):
            self.mesh.GetPointData().GetAbstractArray(i).Modified()
        self.mesh.GetPoints().Modified()
