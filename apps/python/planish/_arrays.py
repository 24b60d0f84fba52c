"""Checks the caller's arrays, converts them to what the library takes, and runs it."""

from collections.abc import Mapping
from itertools import chain, pairwise
from typing import Any

import numpy as np

from . import _core
from ._errors import ArgumentError, Diagnostic
from ._spaces import Shape, Space, dtype_of, space_of
from ._types import Array, CellQuality, Change, Quality, Report, Result, Seconds

_INTEGERS = ("int", "uint")
_REALS = ("float", "bfloat", *_INTEGERS)
_METRIC_SHAPES = ((), (1,), (3,), (4,), (6,), (9,), (2, 2), (3, 3))
_SECOND_ORDER_SIZES = (6, 8, 9)
_DEPTH = 2
"""FieldKind::depth. Only that of an elevation is greater."""


def expect_shape(name: str, array: Array, fits: bool, wanted: str) -> None:
    if not fits:
        raise ArgumentError(f"{name} has shape {tuple(array.shape)}; expected {wanted}")


def _flatten(cells: Any, keywords: dict[str, Any]) -> Any:
    """Turns a list of cells of different lengths into flat connectivity and offsets."""
    if not isinstance(cells, list | tuple) or not all(hasattr(cell, "__len__") for cell in cells):
        return cells
    lengths = [len(cell) for cell in cells]
    if len(set(lengths)) < 2 or keywords.get("offsets") is not None:
        return cells
    keywords["offsets"] = np.cumsum([0, *lengths])
    return list(chain.from_iterable(cells))


def _could_be_second_order(cells: Array, offsets: Array | None) -> bool:
    if offsets is None:
        return cells.shape[1] in _SECOND_ORDER_SIZES
    if not 0 < min(_SECOND_ORDER_SIZES) * (len(offsets) - 1) <= len(cells):
        return False
    sizes = offsets[1:] - offsets[:-1]
    return sum(int((sizes == size).sum()) for size in _SECOND_ORDER_SIZES) == len(sizes)


def _order_of(order: Any, cells: Array, offsets: Array | None) -> int:
    if order is None:
        if _could_be_second_order(cells, offsets):
            raise ArgumentError("cells of 6, 8 or 9 nodes need order=2 if they are of second order, or 1 if polygons")
        return 1
    if isinstance(order, bool) or not isinstance(order, int | np.integer):
        raise TypeError(f"order must be an integer, not {order!r}")
    if order not in (1, 2):
        raise ArgumentError(f"order is {order}, not 1 or 2")
    return int(order)


class ArrayMesh:
    """One mesh given as arrays, with its options. `whole` is the mesh that they come from, if any."""

    def __init__(
        self, points: Any, cells: Any, keywords: Mapping[str, Any], inplace: bool, whole: _core.Mesh | None = None
    ):
        self._keywords = dict(keywords)
        self._space: Space = space_of(points)
        self._inplace = inplace
        self._whole = whole
        self._inputs: list[tuple[str, Any, Array]] = []  # a caller's array, and the copy that stands in for it
        self._outputs: list[tuple[Array, Array]] = []  # those of them that the library changes
        self._on_progress = self._keywords.pop("on_progress", None)
        if self._on_progress is not None and not callable(self._on_progress):
            raise TypeError(f"on_progress must be callable, not {self._on_progress!r}")
        if cells is None:
            raise TypeError("cells is missing; give points and cells, or a mesh (planish.read opens a file)")
        self._given_points = points
        self._given_cells = _flatten(cells, self._keywords)
        self._unflattened_cells = cells
        self._given_fields = self._take_mapping("fields")
        self._given_cell_fields = self._take_mapping("cell_fields")
        self._limits = self._take_mapping("max_change", "numbers")

    def _take_mapping(self, keyword: str, values: str = "arrays") -> Mapping[str, Any]:
        fields = self._keywords.pop(keyword, None)
        if not isinstance(fields, Mapping | None):
            raise TypeError(f"{keyword} must map names to {values}")
        return fields or {}

    def _adopt(self, name: str, value: Any, kinds: tuple[str, ...], what: str) -> Array:
        try:
            array = self._space.adopt(value, name)
        except ValueError as error:
            raise ArgumentError(f"{name} is not an array: {error}") from None
        if not dtype_of(array).startswith(kinds) and 0 not in array.shape:
            raise TypeError(f"{name} must be an array of {what}, not {type(value).__name__} of {dtype_of(array)}")
        return array

    def _integers(self, name: str, value: Any) -> Array:
        array = self._adopt(name, value, _INTEGERS, "integers")
        return self._space.convert(array, "int32" if dtype_of(array) == "int32" else "int64")

    def _reals(self, name: str, value: Any, changed: bool) -> tuple[Array, str]:
        """A float64 array for the library, and the type that the caller gets it back in."""
        array = self._adopt(name, value, _REALS, "real numbers")
        dtype = dtype_of(array)
        if changed and self._inplace:
            if dtype not in ("float32", "float64"):
                raise TypeError(f"{name} must be float32 or float64 to be changed in place, not {dtype}")
            if not self._space.writable(value):
                raise ArgumentError(f"{name} is read-only, or not an array that can be changed in place")
        copy = not self._space.writable(value) if self._inplace else changed
        work = self._space.convert(array, "float64", copy)
        if work is not array and self._inplace:
            self._inputs.append((name, value, work))
            if changed:
                self._outputs.append((array, work))
        return work, "float32" if dtype == "float32" else "float64"

    def _field(self, name: str, value: Any, rows: int, changed: bool) -> tuple[Array, str]:
        field, dtype = self._reals(name, value, changed)
        expect_shape(name, field, tuple(field.shape[:1]) == (rows,) and 0 not in field.shape[1:], f"({rows}, ...)")
        return field, dtype

    def _field_named(self, field: Any) -> Any:
        if np.ma.isMaskedArray(field):
            raise TypeError("adapt cannot be a masked array; mark missing values with NaN, as its filled(np.nan) does")
        if not isinstance(field, str):
            return field
        if field not in self._given_fields:
            raise ArgumentError(f"there is no field {field!r} to adapt to; the fields are {list(self._given_fields)}")
        return self._given_fields[field]

    def _resting_points(self, reference: Any) -> Any:
        if not isinstance(reference, ArrayMesh):
            return reference
        if self._whole is None or reference._whole is None:
            raise TypeError("with arrays, reference must be the array of the points at rest, not a mesh")
        _core.check_reference(self._whole, reference._whole)
        shift = np.subtract(reference._whole.origin(), self._whole.origin())
        points = reference._given_points
        return points + shift[: points.shape[1]] if shift.any() else points

    def _bind_cells(self) -> dict[str, Array]:
        """Sets the number of cells, and returns the integer arrays."""
        arrays = {
            name: self._integers(name, value)
            for name in ("offsets", "regions", "labels", "lines", "line_tags")
            if (value := self._keywords.pop(name, None)) is not None
        }
        cells = arrays["connectivity"] = self._integers("cells", self._given_cells)
        if (offsets := arrays.get("offsets")) is not None:
            expect_shape("cells", cells, cells.ndim == 1, "a flat array, as there are offsets")
            expect_shape("offsets", offsets, offsets.ndim == 1 and len(offsets) > 0, "(cells + 1,)")
            self._cells = len(offsets) - 1
        else:
            expect_shape("cells", cells, cells.ndim == 2 and cells.shape[1] >= 3, "(cells, 3 or more), or offsets")
            self._cells = len(cells)
        for name in "regions", "labels":
            if (tags := arrays.get(name)) is not None:
                expect_shape(name, tags, tags.shape == (self._cells,), f"({self._cells},), a tag a cell")
        if (lines := arrays.get("lines")) is not None:
            expect_shape("lines", lines, tuple(lines.shape[1:]) == (2,) or lines.shape == (0,), "(lines, 2)")
        if (tags := arrays.get("line_tags")) is not None:
            count = 0 if lines is None else len(lines)
            expect_shape("line_tags", tags, tags.shape == (count,), f"({count},), a tag a line")
        return arrays

    def _bind_flips(self, arrays: dict[str, Array]) -> dict[str, Any]:
        """Sets the new cells and the cell fields, and returns them as the library takes them."""
        given, work = self._space.adopt(self._given_cells, "cells"), arrays["connectivity"]
        if not self._inplace:
            work = self._space.convert(work, dtype_of(work), copy=True)
        elif not self._space.writable(self._given_cells):
            raise ArgumentError("cells is read-only, or not an array, so edges cannot be flipped in place")
        elif work is not given:
            self._outputs.append((given, work))
        self._flipped = work, dtype_of(given), arrays.get("offsets", ())
        self._cell_fields = {
            name: self._field(f"cell field {name!r}", value, self._cells, changed=True)
            for name, value in self._given_cell_fields.items()
        }
        return {"new_connectivity": work, "cell_fields": [field for field, _ in self._cell_fields.values()]}

    def _cell_results(self) -> dict[str, Any]:
        if self._inplace or not self._keywords.get("flip"):
            return {"cells": self._unflattened_cells, "cell_fields": dict(self._given_cell_fields)}
        work, dtype, offsets = self._flipped
        cells = self._space.convert(work, dtype)
        if self._given_cells is not self._unflattened_cells:
            cells = [cells[start:end] for start, end in pairwise(map(int, offsets))]
        fields = {name: self._space.convert(*field) for name, field in self._cell_fields.items()}
        return {"cells": cells, "cell_fields": fields}

    def _bind_nodes(self, moving: bool) -> dict[str, Array]:
        """Sets the points and the fields, and returns the other arrays that have a value a node."""
        self._points = points, _ = self._reals("points", self._given_points, moving)
        expect_shape("points", points, tuple(points.shape[1:]) in ((2,), (3,)), "(nodes, 2) or (nodes, 3)")
        nodes = len(points)
        arrays = {"points": points}
        if (pinned := self._keywords.pop("pinned", None)) is not None:
            pinned = self._adopt("pinned", pinned, ("bool", *_REALS), "flags")
            expect_shape("pinned", pinned, pinned.shape == (nodes,), f"({nodes},), a flag a node")
            arrays["pinned"] = self._space.convert(pinned != 0, "uint8")
        if (metric := self._keywords.pop("metric", None)) is not None:
            metric = arrays["metric"] = self._reals("metric", metric, changed=False)[0]
            fits = tuple(metric.shape[:1]) == (nodes,) and tuple(metric.shape[1:]) in _METRIC_SHAPES
            expect_shape("metric", metric, fits, f"{nodes} lengths, or tensors of 3, 4, 6 or 9 components")
        if (reference := self._keywords.pop("reference", None)) is not None:
            if reference is self._given_points and self._inplace:
                raise ArgumentError("the reference is the array of points itself; it must be a copy that stays at rest")
            rest = arrays["reference"] = self._reals("reference", self._resting_points(reference), changed=False)[0]
            expect_shape("reference", rest, rest.shape == points.shape, f"{tuple(points.shape)}, as the points have")
        if (adapt := self._keywords.pop("adapt", None)) is not None:
            arrays["adapt"] = self._field("adapt", self._field_named(adapt), nodes, changed=False)[0]
        self._fields = {}
        for name, value in self._given_fields.items() if moving else ():
            self._fields[name] = self._field(f"field {name!r}", value, nodes, changed=True)
        return arrays

    def _described_fields(self, moving: bool) -> list[tuple[Array, float, int, float]]:
        """The fields with their fill values, kinds and limits."""
        of_mesh = {} if self._whole is None else _core.field_traits(self._whole)
        traits = {}
        for name, value in self._given_fields.items():
            by_name = np.nan, _DEPTH if name == "depth" and np.prod(np.shape(value)[1:]) == 1 else 0
            traits[name] = of_mesh.get(str(name).encode(errors="surrogateescape"), by_name)
        bed = next((name for name, (_, kind) in traits.items() if kind >= _DEPTH), None)
        if not moving:
            if bed is None or not self._keywords.get("assess"):
                return []
            values = self._field(f"field {bed!r}", self._given_fields[bed], len(self._points[0]), changed=False)[0]
            return [(values, *traits[bed], 0.0)]
        limits: dict[str, float] = {}
        for name, limit in self._limits.items():
            field = bed if name == "depth" and name not in traits else name
            if field is None or field not in traits:
                raise ArgumentError(f"there is no field {name!r} whose change to limit; the fields are {list(traits)}")
            if not 0 < limit < np.inf:
                raise ArgumentError(f"max_change of {name!r} is {limit}, but must be a finite number above 0")
            limits[field] = min(float(limit), limits.get(field, np.inf))
        return [(values, *traits[name], limits.get(name, 0.0)) for name, (values, _) in self._fields.items()]

    def _bind(self, moving: bool, outputs: tuple[str, ...] = ()) -> dict[str, Array]:
        """Hands the arrays to the library, and returns the output arrays of these names and their target twins."""
        arrays = self._bind_nodes(moving) | self._bind_cells()
        arrays["order"] = _order_of(self._keywords.pop("order", None), arrays["connectivity"], arrays.get("offsets"))
        if moving and self._keywords.get("flip"):
            arrays |= self._bind_flips(arrays)
        if self._keywords.pop("carry", None):
            raise ArgumentError("carry is for a meshio or VTK mesh; with arrays, only `fields` are resampled")
        points, dtype = self._points
        single = dtype == "float32"
        if self._whole is not None:
            arrays |= {name: ids for name, ids in self._whole.constants().items() if name in ("node_ids", "cell_ids")}
            single |= self._whole.single_precision
        if self._keywords.get("assess"):
            outputs += tuple(f"target_{name}" for name in outputs if name.startswith("quality"))
        if "adapt" in arrays and "colors" in outputs:
            outputs += ("adapted_metric",)
        shapes: dict[str, tuple[Shape, str]] = {
            "colors": (len(points), "int32"),
            "adapted_metric": ((len(points), 6), "float64"),
        }
        made = {name: self._space.empty(*shapes.get(name, (self._cells, "float64"))) for name in outputs}
        fields = self._described_fields(moving)
        self._native = _core.BoundArrays(arrays | made, fields, self._keywords, single, self._space)
        return made

    def _after_reading(self, diagnostics: tuple[Diagnostic, ...], *, moving: bool) -> tuple[Diagnostic, ...]:
        """These, after what reading the mesh noticed."""
        earlier = () if self._whole is None else self._whole.diagnostics()
        moot = {
            "looks_like_degrees": self._keywords.get("lonlat"),
            "periodic_pinned": self._keywords.get("boundary") != "slide",  # the markers would have stayed anyway
            "companion_file": not moving,
            "companion_cells": not (moving and self._keywords.get("flip")),
        }
        return (*(diagnostic for diagnostic in earlier if not moot.get(diagnostic.code)), *diagnostics)

    def _run(self) -> Report:
        report = self._native.smooth(self._on_progress)
        for original, work in self._outputs:
            original[...] = work
        before, after, seconds = report.pop("before"), report.pop("after"), report.pop("seconds")
        if (change := report["change"]) is not None:
            report["change"] = Change(**change | {"fields": dict(zip(self._fields, change["fields"], strict=True))})
        report["diagnostics"] = self._after_reading(report["diagnostics"], moving=True)
        report["warnings"] = tuple(diagnostic.message for diagnostic in report["diagnostics"])
        return Report(before=Quality(**before), after=Quality(**after), seconds=Seconds(*seconds), **report)

    def smooth(self) -> Result:
        with self._space.active():
            outputs = self._bind(moving=True, outputs=("quality", "quality_before", "colors"))
            report = self._run()
            outputs |= self._cell_results()
            if self._inplace:
                return Result(self._given_points, report, fields=dict(self._given_fields), **outputs)
            fields = {name: self._space.convert(*field) for name, field in self._fields.items()}
            return Result(self._space.convert(*self._points), report, fields=fields, **outputs)

    def quality(self) -> CellQuality:
        with self._space.active():
            outputs = self._bind(moving=False, outputs=("quality",))
            figures = self._native.quality()
            figures["diagnostics"] = self._after_reading(figures["diagnostics"], moving=False)
            return CellQuality(**figures, values=outputs["quality"], target_values=outputs.get("target_quality"))

    def prepare(self) -> None:
        with self._space.active():
            self._bind(moving=True)
            self._native.prepare()

    def repeat(self) -> Report:
        """Smooths what the caller's arrays hold now, after `prepare`."""
        with self._space.active():
            for name, value, work in self._inputs:
                work[...] = self._space.adopt(value, name)
            return self._run()
