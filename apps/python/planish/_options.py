"""Written from smoothing/option_table.hpp by the build target `generate`."""

from typing import Literal, TypeAlias, TypedDict

ReportedMethod: TypeAlias = Literal["optimize", "laplacian", "midpoint"]
ReportedTarget: TypeAlias = Literal["shape", "input", "metric"]
ReportedBackend: TypeAlias = Literal["cpu", "cuda"]


class TableOptions(TypedDict, total=False):
    backend: Literal["auto", "cpu", "cuda"]
    threads: int
    device: int
    method: Literal["optimize", "laplacian", "midpoint"]
    target: Literal["auto", "shape", "input"]
    metric_scale: float | Literal["fit"]
    boundary: Literal["fixed", "slide"]
    corner_angle: float
    max_move: float
    lonlat: bool
    z_as_field: bool
    sweeps: int
    tolerance: float
    every: int
