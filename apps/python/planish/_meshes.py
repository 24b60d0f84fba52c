"""What meshio and VTK meshes share: which of their cells and arrays play which part, by the command's rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from ._arrays import ArrayMesh
from ._errors import ArgumentError, MeshError
from ._types import Array, Result

REGION_ARRAYS = ("region", "gmsh:physical", "gmsh:geometrical", "medit:ref", "CellEntityIds", "MaterialIDs", "mat_id")
_ADDED_POINT_ARRAYS = ("planish_displacement", "planish_color")


def refuse_cell(cell: int, kind: str) -> NoReturn:
    raise MeshError(f"cell {cell} is a {kind}; only first-order triangles and quads can be smoothed")


def _choose(keyword: str, choice: Any, arrays: Mapping[str, Array], usual: tuple[str, ...]) -> tuple[str | None, Array]:
    """The name and the values of the array that a keyword asks for."""
    if choice is None:
        choice = next((name for name in usual if name in arrays), "none")
    if not isinstance(choice, str):
        return None, np.asarray(choice)
    if choice == "none":
        return None, None
    if choice not in arrays:
        raise ArgumentError(f"{keyword}: the mesh has no array {choice!r}; it has {', '.join(arrays) or 'none'}")
    return choice, arrays[choice]


def _scalars(keyword: str, values: Array, count: int, what: str) -> Array:
    if values.shape not in ((count,), (count, 1)):
        raise ArgumentError(f"{keyword} has shape {values.shape}; expected ({count},), a value a {what}")
    return values.reshape(count)


class MeshAdapter(ABC):
    """A mesh object as flat arrays. The point arrays share the mesh's memory."""

    points: Array
    connectivity: Array
    offsets: Array
    dimensions: Array
    """Of each cell: 0 for vertices, 1 for lines and polylines, 2 for polygons."""
    point_data: Mapping[str, Array]
    cell_data: Mapping[str, Array]
    paired: Array = ()
    """Periodic nodes."""

    def __init__(self, mesh: Any) -> None:
        self.mesh = mesh

    @staticmethod
    @abstractmethod
    def copy(mesh: Any) -> Any:
        """A mesh that shares no array with this one."""

    @abstractmethod
    def update(self, point_data: dict[str, Array], cell_data: dict[str, Array]) -> None:
        """Adds or replaces arrays, and tells the mesh that its points have changed."""

    def _fields(self, carry: Any, mask: str | None) -> dict[str, Array]:
        names = [carry] if isinstance(carry, str) else list(carry or ())
        if "all" in names:
            return {}
        for name in names:
            _choose("carry", name, self.point_data, ())
        kept = {*names, mask, "fixed", *_ADDED_POINT_ARRAYS}
        floats = (np.float32, np.float64)
        return {k: v for k, v in self.point_data.items() if k not in kept and v.dtype.type in floats and v.size}

    def _constraints(self, pinned: Array, regions: Array) -> dict[str, Array]:
        """Pins, regions and lines, from the chosen arrays and the cells of lower dimension."""
        nodes, cells = len(self.points), len(self.dimensions)
        flags = np.zeros(nodes, bool) if pinned is None else _scalars("pinned", pinned, nodes, "node") != 0
        flags[np.asarray(self.paired, np.int64)] = True
        other = np.flatnonzero(self.dimensions < 2)
        sizes = np.diff(self.offsets)[other]
        owner = np.repeat(other, sizes)
        node = self.connectivity[np.repeat(self.dimensions < 2, np.diff(self.offsets))]
        if (bad := np.flatnonzero((node < 0) | (node >= nodes))).size:
            raise MeshError(f"cell {owner[bad[0]]} refers to node {node[bad[0]]}, but the mesh has {nodes} nodes")
        flags[node[self.dimensions[owner] == 0]] = True
        starts = np.flatnonzero((owner[:-1] == owner[1:]) & (self.dimensions[owner[1:]] == 1))
        found = {"pinned": flags, "lines": np.column_stack([node[starts], node[starts + 1]])}
        if regions is not None:
            tags = _scalars("regions", regions, cells, "cell")
            if tags.dtype.kind not in "iu":
                tags = np.unique(tags, return_inverse=True)[1]
            found |= {"regions": tags[self.dimensions == 2], "line_tags": tags[owner[starts]]}
        return found

    def as_arrays(self, options: Mapping[str, Any], inplace: bool) -> ArrayMesh:
        for name in ("offsets", "lines", "line_tags", "fields"):
            if options.get(name) is not None:
                raise ArgumentError(f"{name} cannot be given with a mesh, which has its own")
        faces = np.flatnonzero(self.dimensions == 2)
        sizes = np.diff(self.offsets)
        if (bad := faces[(sizes[faces] < 3) | (sizes[faces] > 4)]).size:
            refuse_cell(bad[0], f"polygon of {sizes[bad[0]]} sides")
        mask, pinned = _choose("pinned", options.get("pinned"), self.point_data, ("fixed",))
        regions = _choose("regions", options.get("regions"), self.cell_data, REGION_ARRAYS)[1]
        keywords = {
            **options,
            "regions": None,
            **self._constraints(pinned, regions),
            "offsets": np.concatenate([[0], np.cumsum(sizes[faces])]),
            "metric": _choose("metric", options.get("metric"), self.point_data, ())[1],
            "fields": self._fields(options.get("carry"), mask),
            "carry": None,
        }
        cells = self.connectivity[np.repeat(self.dimensions == 2, sizes)]
        return ArrayMesh(self.points, cells, keywords, inplace, cell_ids=faces.astype(np.int64))

    def smooth(self, options: Mapping[str, Any]) -> Result:
        """Smooths the mesh itself, and adds the arrays that the command's VTK output has."""
        start = self.points.astype(np.float64)
        result = self.as_arrays(options, inplace=True).smooth()
        cell_data = {}
        for name, values in ("planish_quality", result.quality), ("planish_quality_before", result.quality_before):
            cell_data[name] = np.full(len(self.dimensions), np.nan)
            cell_data[name][self.dimensions == 2] = values
        self.update(dict(zip(_ADDED_POINT_ARRAYS, (self.points - start, result.colors), strict=True)), cell_data)
        return replace(result, mesh=self.mesh)
