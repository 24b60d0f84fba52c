"""Whole meshes. Which of their cells and arrays play which part is decided by the library, as for the command."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _core
from ._arrays import ArrayMesh, expect_shape
from ._errors import ArgumentError, MeshError
from ._types import Array, Result

Names: TypeAlias = str | int | Iterable[str | int] | None
"""One name or several. A number stands for a tag."""


_STRIP = 6
"""VTK's number for a strip of triangles."""
_CURVES = (4, 21, 68)
"""VTK's numbers for the lines that may have more than two nodes."""


def _encode(name: object) -> bytes:
    return name if isinstance(name, bytes) else str(name).encode(errors="surrogateescape")


def _decode(name: bytes) -> str:
    return name.decode(errors="surrogateescape")


def _encode_all(keyword: str, names: Names) -> list[bytes]:
    several = (
        []
        if names is None
        else [*names]
        if isinstance(names, Iterable) and not isinstance(names, str | bytes)
        else [names]
    )
    if not all(isinstance(name, str | bytes | int | np.integer) and not isinstance(name, bool) for name in several):
        raise TypeError(f"{keyword} must be a name or several names")
    return [_encode(name) for name in several if name != ""]


class Choices(NamedTuple):
    """The arrays that the caller names. An empty name leaves the choice to the library."""

    regions: bytes
    pinned: bytes
    metric: bytes
    carry: list[bytes]
    pins: list[bytes]
    metric_file: bytes = b""
    companions: tuple[bytes, ...] = ()

    @classmethod
    def of(cls, regions: str | None, pinned: str | None, metric: str | None, carry: Names, pin: Names) -> "Choices":
        metric = None if metric == "none" else metric
        lists = _encode_all("carry", carry or None), _encode_all("pin", pin)
        return cls(_encode(regions or ""), _encode(pinned or ""), _encode(metric or ""), *lists)


class NamedSet(NamedTuple):
    """A marker, group or set, whose nodes are found only if it is pinned."""

    name: bytes
    values: Callable[[], Array]


@dataclass
class NamedArray:
    """An array of a mesh, which the library converts only if it chooses it."""

    name: bytes
    array: Array
    rows: int
    role: str = ""
    """As VTK XML calls it."""

    @property
    def components(self) -> int:
        return max(int(self.array.size) // self.rows, 1)

    @property
    def floating(self) -> bool:
        return bool(self.array.dtype.kind == "f")

    def values(self) -> Array:
        name, array = self.name.decode(errors="replace"), self.array
        expect_shape(f"the array {name!r}", array, array.size == self.rows * self.components, f"({self.rows}, ...)")
        if array.dtype.kind not in "biuf":  # such as the names of materials
            array = np.unique(array.astype(str), return_inverse=True)[1]
        return np.ascontiguousarray(array, np.float64 if self.floating else np.int64)


class MeshAdapter(ABC):
    """How `smooth` and `quality` get at one kind of mesh."""

    def __init__(self, mesh: Any) -> None:
        self.mesh = mesh

    @staticmethod
    @abstractmethod
    def copy(mesh: Any) -> Any:
        """A mesh that shares no array with this one."""

    @abstractmethod
    def as_arrays(self, options: Mapping[str, Any], inplace: bool) -> ArrayMesh:
        """The mesh's own points and fields, with its constraints."""

    def smooth(self, options: Mapping[str, Any]) -> Result:
        """Smooths the mesh itself."""
        return replace(self.as_arrays(options, inplace=True).smooth(), mesh=self.mesh)

    @classmethod
    def smooth_in_place(cls, mesh: Any, options: Mapping[str, Any]) -> Result:
        """Smooths a mesh that is the caller's, and may share arrays with others."""
        return cls(mesh).smooth(options)


def bind(
    whole: _core.Mesh, points: Array, fields: Mapping[str, Array], options: Mapping[str, Any], inplace: bool
) -> ArrayMesh:
    """These points and fields with the cells of a mesh, and those of its constraints that the options do not give."""
    for name in ("offsets", "order", "lines", "line_tags", "fields", "labels", "cell_fields"):
        if options.get(name) is not None:
            raise ArgumentError(f"{name} cannot be given with a mesh, which has its own")
    own = whole.constants()
    if "connectivity" not in own:
        raise MeshError("the mesh has no triangles or quads")
    keywords = {**options, "fields": fields, "order": whole.order}
    for name in ("offsets", "regions", "labels", "pinned", "lines", "line_tags", "metric"):
        if keywords.get(name) is None:
            keywords[name] = own.get(name)
    cells = own["connectivity"]
    if options.get("flip"):
        cells = whole.connectivity()
        keywords["cell_fields"] = {_decode(name): values for name, values in whole.cell_fields().items()}
    return ArrayMesh(points, cells if "offsets" in own else cells.reshape(-1, 3), keywords, inplace, whole)


def _take_choice(keyword: str, options: dict[str, Any], arrays: dict[bytes, Array], rows: int, what: str) -> str | None:
    """Removes a keyword, and returns the name that it gives. An array joins the mesh's, under a new name."""
    choice = options.pop(keyword, None)
    if choice is None or isinstance(choice, str):
        return choice
    values = arrays[_encode(name := f"{keyword}=")] = np.asarray(choice)
    expect_shape(keyword, values, values.shape in ((rows,), (rows, 1)), f"({rows},), a value a {what}")
    return name


class FlatAdapter(MeshAdapter):
    """A mesh of another library, as flat cells and named arrays. The points and point arrays share its memory."""

    points: Array
    types: Array
    """VTK's number for the type of each cell, as uint8."""
    offsets: Array
    connectivity: Array
    """This and `types` are copies, in which the library turns pixels into quads. It and `offsets` are int64."""
    point_data: Mapping[str, Array]
    cell_data: Mapping[str, Array]
    field_data: Mapping[str, Array]
    point_roles: Mapping[str, str] = MappingProxyType({})
    """The role of each point array that has one."""
    periodic_nodes: Array = ()
    repeats: Array = False
    """A flag for each cell that only repeats another, and is passed over."""
    own_regions: str = ""
    """The cell array that comes before the usual names."""

    def nodes_of(self, chosen: Array) -> Array:
        """The nodes of the cells that have a flag."""
        return self.connectivity[np.repeat(chosen, np.diff(self.offsets))]

    def dimensions(self) -> Array:
        """0 for a vertex, 1 for a line and 2 for a face."""
        return np.where(np.isin(self.types, _CURVES), 1, np.minimum(np.diff(self.offsets), 3) - 1)

    def _cells_once(self) -> tuple[Array, Array, Array]:
        """The types, offsets and connectivity, with an empty cell in the place of each repeat."""
        if not np.any(self.repeats):
            return self.types, self.offsets, self.connectivity
        kept = ~self.repeats
        return self.types * kept, np.r_[0, np.cumsum(np.diff(self.offsets) * kept)], self.nodes_of(kept)

    def sets(self) -> Iterator[tuple[str, Callable[[], Array]]]:
        """What can be pinned by name. meshio keeps the tag and the dimension of Gmsh's groups as field data."""
        if (tags := self.cell_data.get("gmsh:physical")) is None:
            return

        def group(tag: int, dimension: int) -> Array:
            # The sign is an orientation.
            return self.nodes_of((np.abs(tags) == tag) & (self.dimensions() == dimension))

        for name, values in self.field_data.items():
            if np.shape(values) == (2,):
                yield name, partial(group, *values)

    def cell_words(self) -> Mapping[str, Array]:
        """The arrays of strings that `cell_data` lacks."""
        return {}

    @abstractmethod
    def update_cells(self, fields: Mapping[str, Array]) -> None:
        """Gives the mesh the present `connectivity`, and these values, a row a cell, for some of its cell arrays."""

    def _take_flips(self, result: Result) -> None:
        sizes, own = np.diff(self.offsets), self._whole.constants()
        faces = own.get("cell_ids", np.arange(len(result.quality)))
        if np.any(self.types == _STRIP):  # nothing was flipped
            return
        is_face = np.zeros(len(sizes), bool)
        is_face[faces] = True
        old = self.connectivity.copy()
        self.connectivity[np.repeat(is_face, sizes)] = own["connectivity"]
        # A repeat follows the cell before it, in its own order of the nodes.
        repeated = np.broadcast_to(self.repeats, sizes.shape)
        first = np.maximum.accumulate(np.where(repeated, 0, np.arange(len(sizes))))
        again = np.flatnonzero(repeated & (sizes == 3))
        corners, originals = (self.offsets[cells, None] + np.arange(3) for cells in (again, first[again]))
        order = (old[corners][:, :, None] == old[originals][:, None, :]).argmax(axis=2)
        self.connectivity[corners] = np.take_along_axis(self.connectivity[originals], order, axis=1)
        fields = {}
        for name, values in result.cell_fields.items():
            rows = np.array(self.cell_data[name]).reshape(len(sizes), -1)
            rows[faces] = values.reshape(len(faces), -1)
            fields[name] = rows[first]
        self.update_cells(fields)

    @abstractmethod
    def type_name(self, cell: int) -> str:
        """What the mesh's library calls this cell's type; empty if it has no such type."""

    @abstractmethod
    def update(self, point_data: dict[str, Array], cell_data: dict[str, Array]) -> None:
        """Adds or replaces arrays, and tells the mesh that its points have changed."""

    def as_arrays(self, options: Mapping[str, Any], inplace: bool) -> ArrayMesh:
        options, points = dict(options), np.asarray(self.points)
        expect_shape("points", points, points.shape[1:] in ((2,), (3,)), "(nodes, 2) or (nodes, 3)")
        nodes, cells = len(points), len(self.types)
        if nodes == 0 or cells == 0:
            raise MeshError("the mesh has no triangles or quads")
        for keyword in "adapt", "reference":
            if isinstance(name := options.get(keyword), str):
                if name not in self.point_data:
                    raise ArgumentError(f"there is no point array {name!r}; the mesh has {list(self.point_data)}")
                options[keyword] = self.point_data[name]
        of_points = {_encode(name): a for name, a in self.point_data.items() if a.size and a.dtype.kind in "biuf"}
        of_cells = {_encode(name): array for name, array in self.cell_data.items()}
        choices = Choices.of(
            _take_choice("regions", options, of_cells, cells, "cell"),
            _take_choice("pinned", options, of_points, nodes, "node"),
            options.pop("metric") if isinstance(options.get("metric"), str) else None,
            options.pop("carry", None),
            options.pop("pin", None),
        )
        roles = {_encode(name): role for name, role in self.point_roles.items()}
        flips = bool(options.get("flip"))
        xyz = np.zeros((nodes, 3))
        xyz[:, : points.shape[1]] = points
        self._whole = _core.from_cells(
            xyz,
            *self._cells_once(),
            self.type_name,
            np.asarray(self.periodic_nodes, np.int64),
            [NamedArray(name, array, cells) for name, array in of_cells.items()],
            [NamedArray(name, array, nodes, roles.get(name, "")) for name, array in of_points.items()],
            [NamedSet(_encode(name), members) for name, members in self.sets() if name],
            self.own_regions,
            choices,
            [NamedArray(_encode(name), array, cells) for name, array in (self.cell_words() if flips else {}).items()],
            flips,
        )
        chosen = self._whole.fields()
        fields = {
            name: array
            for name, array in self.point_data.items()
            if _encode(name) in chosen and array.dtype.type in (np.float32, np.float64)  # no others change in place
        }
        return bind(self._whole, self.points, fields, options, inplace)

    def smooth(self, options: Mapping[str, Any]) -> Result:
        """Also adds the arrays that the command's VTK output has."""
        start = self.points.astype(np.float64)
        directions = {
            name: np.array(array, np.float64, order="C")
            for name, array in self.point_data.items()
            if array.shape[1:] == (3,) and _core.holds_directions(_encode(name), self.point_roles.get(name, ""))
        }
        result = super().smooth(options)
        for name in directions.keys() & result.fields.keys():
            vectors = np.array(self.point_data[name], np.float64, order="C")
            _core.keep_unit_length(vectors, directions[name])
            self.point_data[name][...] = vectors
        if options.get("flip"):
            self._take_flips(result)
        qualities = {"planish_quality": result.quality, "planish_quality_before": result.quality_before}
        metric = {} if result.adapted_metric is None else {"planish_metric": result.adapted_metric}
        self.update(
            {"planish_displacement": self.points - start, "planish_color": result.colors, **metric},
            {name: self._whole.quality_by_cell(values, len(self.types), np.nan) for name, values in qualities.items()},
        )
        return result
