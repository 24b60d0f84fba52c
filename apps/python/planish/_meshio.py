"""meshio meshes."""

import copy
from typing import Any

import numpy as np

from ._meshes import MeshAdapter, refuse_cell
from ._types import Array

_DIMENSIONS = {"vertex": 0, "line": 1, "triangle": 2, "quad": 2, "polygon": 2}


def _join(blocks: list[Array]) -> Array:
    return np.concatenate([np.zeros(0, np.int64), *blocks], dtype=np.int64)


class MeshioAdapter(MeshAdapter):
    def __init__(self, mesh: Any) -> None:
        super().__init__(mesh)
        blocks = mesh.cells
        self._starts = np.cumsum([0, *(len(block) for block in blocks)])
        for block, start in zip(blocks, self._starts, strict=False):
            if len(block) and block.type not in _DIMENSIONS:
                refuse_cell(start, block.type)
        blocks = [block for block in blocks if len(block)]
        self.points = mesh.points
        self.connectivity = _join([block.data.ravel() for block in blocks])
        self.offsets = np.cumsum(_join([[0], *(np.full(len(block), block.data.shape[1]) for block in blocks)]))
        self.dimensions = _join([np.full(len(block), _DIMENSIONS[block.type]) for block in blocks])
        self.point_data = {name: np.asarray(values) for name, values in mesh.point_data.items()}
        self.cell_data = {
            name: np.concatenate([np.ravel(part) for part in parts]) for name, parts in mesh.cell_data.items() if parts
        }
        self.paired = _join([np.ravel(link[3]).astype(np.int64) for link in mesh.gmsh_periodic or ()])

    @staticmethod
    def copy(mesh: Any) -> Any:
        result = copy.deepcopy(mesh)
        if result.points.dtype.kind in "iu":
            result.points = result.points.astype(np.float64)
        return result

    def update(self, point_data: dict[str, Array], cell_data: dict[str, Array]) -> None:
        self.mesh.point_data.update(point_data)
        self.mesh.cell_data.update({name: np.split(values, self._starts[1:-1]) for name, values in cell_data.items()})
