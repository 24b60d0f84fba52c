"""VTK data sets, which include PyVista's meshes and ParaView's. Imported only when one is given."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import (
    VTK_POLYGON,
    VTK_QUAD,
    VTK_TRIANGLE,
    vtkCellArray,
    vtkGenericCell,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersCore import vtkAppendFilter

from ._errors import MeshError
from ._meshes import FlatAdapter
from ._types import Array, Result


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


def _cell_array(offsets: Array, connectivity: Array) -> vtkCellArray:
    cells = vtkCellArray()
    cells.SetData(*(numpy_to_vtkIdTypeArray(array, deep=True) for array in (offsets, connectivity)))
    return cells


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

    @classmethod
    def smooth_in_place(cls, mesh: Any, options: Mapping[str, Any]) -> Result:
        """Flips give the mesh arrays of its own: another that shared its points or its cells alone would be tangled."""
        if not options.get("flip"):
            return super().smooth_in_place(mesh, options)
        result = cls(cls.copy(mesh)).smooth(options)
        mesh.ShallowCopy(result.mesh)
        return replace(result, mesh=mesh)

    def type_name(self, cell: int) -> str:
        example = vtkGenericCell()
        example.SetCellType(self.types[cell])
        return str(example.GetRepresentativeCell().GetClassName()) if example.GetCellType() == self.types[cell] else ""

    def cell_words(self) -> Mapping[str, Array]:
        data = self.mesh.GetCellData()
        arrays = (data.GetAbstractArray(i) for i in range(data.GetNumberOfArrays()))
        return {
            array.GetName(): np.array([array.GetValue(i) for i in range(array.GetNumberOfValues())])
            for array in arrays
            if array.IsA("vtkStringArray") and array.GetName()
        }

    def _set_cells(self) -> None:
        """Of a structured grid, which has only quads, none can have changed."""
        if self.mesh.IsA("vtkUnstructuredGrid"):
            self.mesh.SetCells(numpy_to_vtk(self.types, deep=True), _cell_array(self.offsets, self.connectivity))
        elif self.mesh.IsA("vtkPolyData"):
            polygons = np.isin(self.types, (VTK_TRIANGLE, VTK_QUAD, VTK_POLYGON))
            self.mesh.SetPolys(_cell_array(np.r_[0, np.diff(self.offsets)[polygons].cumsum()], self.nodes_of(polygons)))
            self.mesh.DeleteCells()  # only its index of them

    def update_cells(self, fields: Mapping[str, Array]) -> None:
        self._set_cells()
        for name, rows in fields.items():
            self.cell_data[name][...] = rows.reshape(self.cell_data[name].shape)
            self.mesh.GetCellData().GetArray(name).Modified()

    def update(self, point_data: dict[str, Array], cell_data: dict[str, Array]) -> None:
        if not np.array_equal(self.types, self._own_types):
            self._set_cells()
        for data, arrays in (self.mesh.GetPointData(), point_data), (self.mesh.GetCellData(), cell_data):
            for name, values in arrays.items():
                array = numpy_to_vtk(values, deep=True)
                array.SetName(name)
                data.AddArray(array)
        for i in range(self.mesh.GetPointData().GetNumberOfArrays()):
            self.mesh.GetPointData().GetAbstractArray(i).Modified()
        self.mesh.GetPoints().Modified()
