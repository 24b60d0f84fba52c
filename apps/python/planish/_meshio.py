"""meshio meshes."""

import copy
from typing import Any

import numpy as np

from ._meshes import FlatAdapter
from ._types import Array

# VTK's numbers for meshio's types.
_TYPES = {
    "vertex": 1,
    "line": 3,
    "triangle": 5,
    "polygon": 7,
    "quad": 9,
    "VTK_LAGRANGE_CURVE": 68,
    "VTK_LAGRANGE_TRIANGLE": 69,
    "VTK_LAGRANGE_QUADRILATERAL": 70,
    "VTK_BEZIER_CURVE": 75,
    "VTK_BEZIER_TRIANGLE": 76,
    "VTK_BEZIER_QUADRILATERAL": 77,
}
_OTHER_TYPE = 255
"""Refused, under meshio's name for it."""


def _join(blocks: list[Array]) -> Array:
    return np.concatenate([np.zeros(0, np.int64), *blocks], dtype=np.int64)


class MeshioAdapter(FlatAdapter):
    def __init__(self, mesh: Any) -> None:
        super().__init__(mesh)
        self._starts = np.cumsum([0, *(len(block) for block in mesh.cells)])
        blocks = [block for block in mesh.cells if len(block)]
        self.points = mesh.points
        self.types = _join([np.full(len(b), _TYPES.get(b.type, _OTHER_TYPE)) for b in blocks]).astype(np.uint8)
        rows = [block.data if block.type in _TYPES else np.zeros((len(block), 0), int) for block in blocks]
        self.connectivity = _join([nodes.ravel() for nodes in rows])
        self.offsets = np.cumsum(_join([[0], *(np.full(len(nodes), nodes.shape[1]) for nodes in rows)]))
        self.point_data = {name: np.asarray(values) for name, values in mesh.point_data.items()}
        self.cell_data = {
            name: np.concatenate([np.ravel(part) for part in parts]) for name, parts in mesh.cell_data.items() if parts
        }
        self.periodic_nodes = _join([np.ravel(link[3]).astype(np.int64) for link in mesh.gmsh_periodic or ()])

    @staticmethod
    def copy(mesh: Any) -> Any:
        result = copy.deepcopy(mesh)
        if result.points.dtype.kind in "iu":
            result.points = result.points.astype(np.float64)
        return result

    def type_name(self, cell: int) -> str:
        return str(self.mesh.cells[np.searchsorted(self._starts, cell, side="right") - 1].type)

    def update(self, point_data: dict[str, Array], cell_data: dict[str, Array]) -> None:
        self.mesh.point_data.update(point_data)
        self.mesh.cell_data.update({name: np.split(values, self._starts[1:-1]) for name, values in cell_data.items()})
