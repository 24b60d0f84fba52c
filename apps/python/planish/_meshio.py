"""meshio meshes."""

import copy
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ._errors import MeshError
from ._meshes import FlatAdapter
from ._types import Array

# VTK's numbers for meshio's types.
_TYPES = {
    "vertex": 1,
    "line": 3,
    "triangle": 5,
    "polygon": 7,
    "quad": 9,
    "line3": 21,
    "triangle6": 22,
    "quad8": 23,
    "quad9": 28,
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


def _parts(cell_set: Any) -> Iterator[tuple[int, Array]]:
    """The indices of a set's cells, with their block. A set that is made of other sets lists those."""
    for block, part in enumerate(cell_set):
        if isinstance(part, list) and part and not np.isscalar(part[0]):
            yield from _parts(part)
        elif part is not None and len(part):
            yield block, np.asarray(part, np.int64)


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
        self.field_data = mesh.field_data
        self._cell_sets = {name: parts for name, parts in mesh.cell_sets.items() if name != "gmsh:bounding_entities"}
        if {"gmsh:physical", "gmsh:geometrical"} <= self.cell_data.keys():
            self._use_overlapping_groups()
        elif (regions := self._sets_and_blocks()).any():
            self.cell_data.setdefault("cell_sets", regions)

    def _members(self, name: str) -> Array:
        """A flag for each cell of the mesh."""
        flags, sizes = np.zeros(len(self.types), bool), np.diff(self._starts)
        for block, cells in _parts(self._cell_sets[name]):
            if block >= len(sizes) or cells.min() < 0 or cells.max() >= sizes[block]:
                raise MeshError(f"the cell set {name!r} refers to cells that block {block} lacks")
            flags[self._starts[block] + cells] = True
        return flags

    def _members_of_all(self) -> Iterator[Array | None]:
        """None for a set that does not fit the cells, as when blocks have been taken out of the mesh."""
        for name in self._cell_sets:
            try:
                yield self._members(name)
            except MeshError:
                yield None

    def _sets_and_blocks(self) -> Array:
        """A tag a cell, which cells share only if they are in the same sets, and in one block where that counts."""
        kinds = [
            (block.type, np.shape(block.data)[1:])
            for block in self.mesh.cells
            if block.type in _TYPES and block.dim == 2
        ]
        # Most readers start a block wherever the type changes, which says nothing. Only Exodus's gives a list as info.
        by_block = isinstance(self.mesh.info, list) or any(a == b for a, b in pairwise(kinds))
        tags = np.zeros(len(self.types), np.int64)
        for flags in self._members_of_all():
            if flags is None:  # meshio misplaces the sets that Abaqus names with a block
                by_block = True
            else:
                tags[flags] = tags.max(initial=0) + 1 + np.unique(tags[flags], return_inverse=True)[1]
        blocks = np.repeat(np.arange(len(self.mesh.cells)), np.diff(self._starts))
        return tags * len(self.mesh.cells) + blocks if by_block else tags

    def _use_overlapping_groups(self) -> None:
        """Where a surface is in several physical groups, the surfaces are the regions. MSH 2 then repeats its cells."""
        groups, surfaces = (self.cell_data[name] for name in ("gmsh:physical", "gmsh:geometrical"))
        sizes, repeats = np.diff(self.offsets), np.zeros(len(self.types), bool)
        faces = self.dimensions() == 2
        follows = 1 + np.flatnonzero((np.diff(groups) != 0) & (np.diff(surfaces) == 0) & (np.diff(sizes) == 0))
        follows = follows[faces[follows]]
        for size in np.unique(sizes[follows]):
            cells = follows[sizes[follows] == size]
            corners = self.offsets[cells, None] + np.arange(size)
            own, before = (np.sort(self.connectivity[at]) for at in (corners, corners - size))
            repeats[cells] = (own == before).all(axis=1)
        memberships = sum(flags & faces for flags in self._members_of_all() if flags is not None)
        if repeats.any() or np.any(memberships > 1):
            self.own_regions = "gmsh:geometrical"
        self.repeats = repeats

    def sets(self) -> Iterator[tuple[str, Callable[[], Array]]]:
        def cell_set(name: str) -> Array:
            return self.nodes_of(self._members(name))

        yield from super().sets()
        yield from (
            (name, partial(np.ascontiguousarray, nodes, np.int64)) for name, nodes in self.mesh.point_sets.items()
        )
        yield from ((name, partial(cell_set, name)) for name in self._cell_sets)

    @staticmethod
    def copy(mesh: Any) -> Any:
        result = copy.deepcopy(mesh)
        if result.points.dtype.kind in "iu":
            result.points = result.points.astype(np.float64)
        return result

    def type_name(self, cell: int) -> str:
        return str(self.mesh.cells[np.searchsorted(self._starts, cell, side="right") - 1].type)

    def update_cells(self, fields: Mapping[str, Array]) -> None:
        for block, nodes in zip(
            self.mesh.cells, np.split(self.connectivity, self.offsets[self._starts[1:-1]]), strict=True
        ):
            if len(block):
                block.data = nodes.reshape(block.data.shape).astype(block.data.dtype)
        for name, rows in fields.items():
            parts = zip(self.mesh.cell_data[name], np.split(rows, self._starts[1:-1]), strict=True)
            self.mesh.cell_data[name] = [new.reshape(np.shape(old)) for old, new in parts]

    def update(self, point_data: dict[str, Array], cell_data: dict[str, Array]) -> None:
        self.mesh.point_data.update(point_data)
        self.mesh.cell_data.update({name: np.split(values, self._starts[1:-1]) for name, values in cell_data.items()})
