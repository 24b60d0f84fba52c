"""The types of the options in smoothing/option_table.hpp. The build target `generate` writes them."""

# ruff: noqa: E501
from typing import Literal, TypeAlias, TypedDict

# begin generated options
ReportedBackend: TypeAlias = Literal["cpu", "cuda"]
ReportedMethod: TypeAlias = Literal["optimize", "laplacian", "midpoint"]
ReportedTarget: TypeAlias = Literal["shape", "input", "metric", "reference", "orthogonal"]
ReportedStop: TypeAlias = Literal["converged", "sweep_limit", "cancelled", "work_limit"]


class TableOptions(TypedDict, total=False):
    method: Literal["optimize", "laplacian", "midpoint"]
    """How a node is moved. Default: optimize."""
    target: Literal["auto", "shape", "input", "orthogonal"]
    """Without a metric: auto keeps layers, grading and angles, and makes other cells regular; input keeps more and moves less; shape makes every cell regular; orthogonal, which auto means for a UGRID file, is for solvers that use circumcentres. Default: auto."""
    metric_scale: float | Literal["fit"] | None
    """Multiply the edge lengths that the metric asks for by this, or fit them to the mesh's cell count. Left out, they are fitted if they ask for under half or over twice the cells."""
    lonlat: bool
    """Coordinates are degrees: measure shape on the sphere, and sizes in metres. Default: False."""
    z_as_field: bool
    """z is a height over the xy plane: measure the xy projection, and resample z where nodes move. Default: False."""
    boundary: Literal["fixed", "slide"]
    """Whether nodes slide along boundaries and region interfaces. Default: fixed."""
    corner_angle: float
    """A sliding boundary that turns by more degrees than this has a corner. Default: 30."""
    feature_angle: float
    """On a curved surface, an edge whose cells turn by more degrees than this acts as a boundary. Default: 30."""
    max_deviation: float
    """Keep a curved surface within this many edge lengths of the input's, local or mean, whichever is less. Default: 0.1."""
    max_move: float
    """Move no node farther than this many times its mean input edge length; 0 sets no limit. Default: 0."""
    only_below: float
    """Move only the nodes round cells that score under this against their target, as few as will do; 0 sets no limit. Default: 0."""
    flip: bool
    """Also flip edges between triangles, which gives cells other nodes. Default: False."""
    sweeps: int
    """The most sweeps to make, in each of which every node may move once. Default: 10000."""
    tolerance: float
    """Stop when the relative gain falls below this; 0 runs to the cap. Default: 0.001."""
    backend: Literal["auto", "cpu", "cuda"]
    """Where the work runs; auto takes the GPU when the job repays starting it. Default: auto."""
    threads: int
    """CPU threads; 0 takes all cores. Default: 0."""
    device: int
    """Which GPU. Default: 0."""
    every: int
    """Sweeps between frames, or reports of progress. Default: 10."""
    no_data: float | None
    """A field value that marks missing data, and is not interpolated. It replaces the usual ones: -99999, -9999, and 1e30 or more in size."""
    assess: bool
    """Also measure what a solver feels, and what changed. Default: False."""
    # end generated
