"""Mesh files in the formats that need no VTK."""

import copy
import os
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._arrays import ArrayMesh, expect_shape
from ._errors import ArgumentError, Diagnostic
from ._meshes import Choices, MeshAdapter, Names, bind
from ._types import Array

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Mesh:
    """What `read` returns: a mesh with its file's constraints and fields, and all else that `write` needs.

    The points and the fields' values can be changed. The cells change only by `smooth` with `flip`.
    """

    __module__ = "planish"
    __slots__ = ("_metric_field", "_whole")

    def __init__(self, whole: _core.Mesh) -> None:
        if not isinstance(whole, _core.Mesh):
            raise TypeError("a planish.Mesh comes from planish.read; planish.smooth also takes points and cells")
        self._whole = whole
        # Where the metric is also a field, that is used, so that it follows resampling and edits.
        metric = whole.constants().get("metric", ())
        twins = (name for name, values in reversed(whole.fields().items()) if np.array_equal(values, metric))
        self._metric_field = next(twins, None)

    @property
    def points(self) -> Array:
        """x, y and z of each node, in the file's order."""
        return self._whole.points()

    @points.setter
    def points(self, value: Array) -> None:
        points, value = self.points, np.asarray(value)
        expect_shape("points", value, value.shape == points.shape, str(points.shape))
        np.copyto(points, value)

    @property
    def origin(self) -> tuple[float, float, float]:
        """What `points` are measured from. It is 0 unless a Selafin file gives one."""
        return self._whole.origin()

    @property
    def cells(self) -> Array:
        """Indices into `points`, of shape (cells, nodes of a cell). Flat if there are `offsets`. Read-only."""
        constants = self._whole.constants()
        if self.offsets is not None:
            return constants["connectivity"]
        return constants["connectivity"].reshape(-1, constants["offsets"][1] if "offsets" in constants else 3)

    @property
    def offsets(self) -> Array | None:
        """For cells of several sizes: where each cell starts, and then the total. Read-only."""
        offsets = self._whole.constants().get("offsets")
        return None if offsets is None or (np.diff(offsets) == offsets[1]).all() else offsets

    @property
    def order(self) -> int:
        """2 for cells of second order, and otherwise 1."""
        return self._whole.order

    @property
    def fields(self) -> Mapping[str, Array]:
        """The point fields that are resampled. Assign into them: none can be added or replaced."""
        return MappingProxyType({name.decode(): values for name, values in self._whole.fields().items()})

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """What reading noticed."""
        return self._whole.diagnostics()

    def __repr__(self) -> str:
        cells = len(self.cells) if self.offsets is None else len(self.offsets) - 1
        return f"<planish.Mesh of {len(self.points)} nodes and {cells} cells, with the fields {list(self.fields)}>"


class FileAdapter(MeshAdapter):
    mesh: Mesh

    @staticmethod
    def copy(mesh: Any) -> Any:
        return copy.deepcopy(mesh)

    def as_arrays(self, options: Mapping[str, Any], inplace: bool) -> ArrayMesh:
        options, whole = dict(options), self.mesh._whole
        named = [keyword for keyword in ("regions", "pinned", "metric") if isinstance(options.get(keyword), str)]
        named += ["pin"] if options.pop("pin", None) is not None else []
        if named or options.get("carry"):
            raise ArgumentError(f"arrays are chosen as a file is read: give {(*named, 'carry')[0]} to planish.read")
        if options.get("pinned") is not None and (own := whole.constants().get("pinned")) is not None:
            given = np.asarray(options["pinned"])
            expect_shape("pinned", given, given.shape == own.shape, f"{own.shape}, a flag a node")
            options["pinned"] = np.logical_or(given, own)
        if options.get("metric") is None and self.mesh._metric_field is not None:
            options["metric"] = whole.fields()[self.mesh._metric_field]
        return bind(whole, self.mesh.points, self.mesh.fields, options, inplace)


def _encode_path(path: Path) -> bytes:
    name = os.fsencode(path)
    if not name or b"\0" in name:
        raise ArgumentError(f"{path!r} cannot be the name of a file")
    return name


def read(
    path: Path,
    *,
    regions: str | None = None,
    pinned: str | None = None,
    metric: str | None = None,
    metric_file: Path | None = None,
    carry: Names = None,
    pin: Names = None,
    threads: int = 0,
    companions: Path | Iterable[Path] = (),
) -> Mesh:
    """Reads a file as the command does, in any format but VTK's, UGRID and Exodus II.

    Args:
        path: The content decides the format.
        regions, pinned, metric: The name of one of the file's arrays, or "none".
        metric_file: A Medit .sol or .solb file.
        carry: Arrays that are to stay as they are, or "all" for every field.
        pin: One or several names of point arrays, markers, physical groups or node strings, whose nodes stay.
        threads: The most to use; 0 takes all cores.
        companions: Files of values at the same nodes: .gr3, .ll, .ic, fort.13, .sol or .solb. Their values join the
            fields, and `write` puts each beside the mesh, under its own name.

    Raises:
        FileError: The message names the file, the place and the cause.
    """
    for keyword, name in ("regions", regions), ("pinned", pinned), ("metric", metric):
        if not isinstance(name, str | None):
            raise TypeError(f"{keyword} must be the name of an array of the file; planish.smooth takes an array")
    choices = Choices.of(regions, pinned, metric, carry, pin)
    if metric_file is not None:
        choices = choices._replace(metric_file=_encode_path(metric_file))
    several = [companions] if isinstance(companions, str | bytes | os.PathLike) else companions
    choices = choices._replace(companions=tuple(_encode_path(companion) for companion in several))
    return Mesh(_core.read(_encode_path(path), choices, threads))


def write(mesh: Mesh, path: Path, *, threads: int = 0) -> None:
    """Writes a mesh from `read` in its own format. Only the coordinates, values and cells that have changed differ.

    Triangle's other file, the resampled metric file and the companions go beside it. A file is replaced whole, or not
    at all. `threads` is as for `read`.

    Raises:
        FileError: The path cannot be written, or its format cannot hold the mesh.
        ArgumentError: A coordinate is not finite.
    """
    if not isinstance(mesh, Mesh):
        given = f"{type(mesh).__module__.partition('.')[0]}.{type(mesh).__name__}"
        raise TypeError(f"write takes a mesh from planish.read, and then a path; not a {given}")
    mesh._whole.write(_encode_path(path), threads)
