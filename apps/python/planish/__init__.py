"""Planish moves the nodes of an unstructured 2D mesh so that its cells get better.

>>> result = planish.smooth(points, cells)
>>> result.points, result.report.after.worst
"""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any

from . import _core
from ._arrays import ArrayMesh
from ._errors import ArgumentError, DeviceError, Diagnostic, Error, FileError, MeshError
from ._files import FileAdapter, Mesh, read, write
from ._meshes import MeshAdapter, Names
from ._meshio import MeshioAdapter
from ._types import Array, CellQuality, Change, Device, Hardware, Options, Quality, Report, Result, Seconds

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "ArgumentError",
    "CellQuality",
    "Change",
    "Device",
    "DeviceError",
    "Diagnostic",
    "Error",
    "FileError",
    "Hardware",
    "Mesh",
    "MeshError",
    "Options",
    "Quality",
    "Report",
    "Result",
    "Seconds",
    "Smoother",
    "hardware",
    "quality",
    "read",
    "smooth",
    "write",
]
__version__ = _core.version()


def _adapter_for(points: Any, cells: Array, pin: Names = None) -> type[MeshAdapter] | None:
    """How to read `points` if it is a whole mesh."""
    adapter: type[MeshAdapter]
    if isinstance(points, Mesh):
        adapter = FileAdapter
    elif hasattr(points, "GetClassName"):
        from ._vtk import VtkAdapter

        adapter = VtkAdapter
    elif hasattr(points, "gmsh_periodic"):
        adapter = MeshioAdapter
    elif pin is not None:
        raise ArgumentError("pin names a part of a mesh; with arrays, give flags as pinned")
    else:
        return None
    if cells is not None:
        raise ArgumentError("cells cannot be given with a mesh, which has its own")
    return adapter


def _prepared(options: Options) -> dict[str, Any]:
    """The keywords, with a reference that is a whole mesh read as one."""
    reference = options.get("reference")
    if adapter := _adapter_for(reference, None):
        return {**options, "reference": adapter(reference).as_arrays({}, inplace=False)}
    return dict(options)


def smooth(
    points: Any, cells: Array = None, *, inplace: bool = False, pin: Names = None, **options: Unpack[Options]
) -> Result:
    """Smooths a mesh in a plane or on a curved surface.

    Args:
        points: An array of shape (nodes, 2) or (nodes, 3), or a whole mesh from `read`, meshio, PyVista or VTK. CuPy
            and PyTorch arrays on a GPU are smoothed there, on the current stream.
        cells: Node indices from 0, of shape (cells, nodes of a cell). A mixed mesh is a list of cells, or a flat array
            with `offsets`. Cells of second order need `order=2`.
        inplace: Change the points and fields that were given, and with `flip` the cells, and not copies of them.
        pin: With a meshio or VTK mesh, one or several names of point arrays, markers, physical groups or sets.
        options: See `Options`.

    Raises:
        TypeError, ArgumentError, MeshError, DeviceError: The input is then as it was, and so it is after Ctrl-C.
    """
    if adapter := _adapter_for(points, cells, pin):
        keywords = {**_prepared(options), "pin": pin}
        return adapter.smooth_in_place(points, keywords) if inplace else adapter(adapter.copy(points)).smooth(keywords)
    return ArrayMesh(points, cells, _prepared(options), inplace).smooth()


def quality(points: Any, cells: Array = None, *, pin: Names = None, **options: Unpack[Options]) -> CellQuality:
    """Measures a mesh, given as for `smooth`, and moves nothing."""
    if adapter := _adapter_for(points, cells, pin):
        return adapter(points).as_arrays({**_prepared(options), "pin": pin}, inplace=False).quality()
    return ArrayMesh(points, cells, _prepared(options), inplace=False).quality()


class Smoother:
    """Keeps adjacency, colours and device buffers for a mesh whose points change between calls.

    It takes arrays and options as `smooth` does. The cells, regions, pins and lines are read once. The points, metric,
    reference and fields are read at each call, so update those same arrays between calls. With `flip`, each call
    writes the cells, and the next starts from those.
    """

    def __init__(self, points: Array, cells: Array, **options: Unpack[Options]) -> None:
        if _adapter_for(points, None):
            raise TypeError("a Smoother takes arrays of points and cells, not a mesh")
        self._busy = threading.Lock()
        self._mesh = ArrayMesh(points, cells, _prepared(options), inplace=True)
        self._mesh.prepare()

    def smooth(self) -> Report:
        """Smooths the points, and resamples the fields, in place."""
        if self._busy.locked():
            raise RuntimeError("this Smoother is already running")
        with self._busy:
            return self._mesh.repeat()


def hardware() -> Hardware:
    """The CPU threads and the GPUs that Planish can use."""
    found = _core.hardware()
    return Hardware(devices=tuple(Device(*device) for device in found.pop("devices")), **found)
