"""What the functions take and return."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeAlias

from ._errors import Diagnostic
from ._options import ReportedBackend, ReportedMethod, ReportedStop, ReportedTarget, TableOptions

Array: TypeAlias = Any
"""A NumPy, CuPy or PyTorch array. Results are of the same kind as the points."""


class Options(TableOptions, total=False):
    """The keywords of `smooth`, `quality` and `Smoother`.

    With a meshio or VTK mesh, `regions`, `pinned` and `metric` may name one of its arrays, or be "none". A file's
    are named to `read`.
    """

    offsets: Array
    """For a flat `cells`: where each cell starts, and then the total."""
    order: int
    """With 1, a cell of five or more nodes is a polygon. With 2, each cell lists its corners, the middles of the edges
    that start at them, and perhaps its centre. It must be given if all cells have 6, 8 or 9 nodes."""
    regions: Array | str
    """A tag a cell. Nodes between regions are fixed, or slide."""
    pinned: Array | str
    """A flag a node. A pinned node never moves."""
    lines: Array
    """Pairs of nodes. They are fixed, but may slide where the line lies on a boundary or an interface."""
    line_tags: Array
    """A tag a line. A node where the tag changes does not slide."""
    metric: Array | str
    """A node's wanted edge length, or its tensor of 3 (m11, m12, m22), 4, 6 or 9 components."""
    adapt: Array | str
    """A field to resolve, or the name of one. The metric is built from its second derivatives."""
    reference: Any
    """The points at rest. The free nodes follow the fixed ones from there, and fields travel with their nodes. With a
    mesh, also the mesh at rest, or the name of a point array that holds the places at rest."""
    fields: Mapping[str, Array]
    """Point fields to resample at the new positions. One called "depth" is the bed."""
    max_change: Mapping[str, float]
    """The most by which each of these fields, as a piecewise-linear surface, may change at an input node. "depth" is
    the bed of any coastal file."""
    labels: Array
    """A tag a cell. With `flip`, edges between two labels stay, though their nodes move."""
    cell_fields: Mapping[str, Array]
    """With `flip`, each is remapped so that it keeps its integral."""
    carry: str | list[str] | tuple[str, ...]
    """A mesh's arrays that are to stay as they are, or "all" for every field."""
    on_progress: Callable[[int, float], object] | None
    """Called every `every` sweeps with the sweeps done and the fraction of the work. Return False to stop there."""


@dataclass(frozen=True)
class Quality:
    """Cell quality is 1 for an ideal cell, 0 for a flat one and negative when inverted."""

    min: float
    """Over all cells."""
    worst: float
    """Over the cells that have a free node."""
    p1: float
    """The first percentile."""
    mean: float
    inverted: int
    min_angle: float
    """In degrees."""
    max_angle: float
    histogram: tuple[int, ...] = field(repr=False)
    """Twenty equal bins from 0 to 1. Inverted cells count in the first."""
    min_cell: int = field(repr=False)
    min_location: tuple[float, float, float] = field(repr=False)
    inverted_cells: tuple[int, ...] = field(repr=False)
    """The first ten."""

    _: KW_ONLY
    left_out: int = 0
    """Cells that are valid but have no quality: it is NaN, and they are in no figure."""
    surface: bool = False
    """The mesh is a curved surface."""
    min_edge: float | None = None
    """This and the figures after it are None without `assess`."""
    max_area_ratio: float | None = None
    """Of two cells that share an edge."""
    max_non_orthogonality: float | None = None
    """In degrees, between an edge's normal and the line that joins the centroids."""
    max_valence: int | None = None
    """The most cells at a node."""
    target_worst: float | None = None
    """As `worst`, but of each cell against its own target."""
    target_mean: float | None = None
    target_min_cell: int | None = field(repr=False, default=None)
    """The cell that is farthest from its target."""
    target_min_location: tuple[float, float, float] | None = field(repr=False, default=None)
    min_time_step: float | None = None
    """With a bed too: the least of an edge's length over sqrt(g depth). Infinite if all nodes are dry."""
    max_cosine: float | None = None
    """This and the next two need only the target "orthogonal". Of |cos| between each inner edge and the line that
    joins its cells' circumcentres."""
    mean_cosine: float | None = None
    skewed_edges: int | None = None
    """Those where it is over 0.02."""


@dataclass(frozen=True)
class CellQuality(Quality):
    """What `quality` returns."""

    values: Array = field(repr=False, compare=False)
    """The quality of each cell."""
    target_values: Array | None = field(repr=False, compare=False, default=None)
    """With `assess`, the same against each cell's own target."""
    diagnostics: tuple[Diagnostic, ...] = field(compare=False, default=())


@dataclass(frozen=True)
class Change:
    """What smoothing did to the mesh, or how the result differs from a reference."""

    move: float
    """The largest, in units of the node's mean input edge length."""
    size: float
    """The factor by which the local cell size changed, at the 99th percentile of the nodes."""
    layer_height: float | None
    """The largest factor by which a kept layer's height at a wall changed, if there is such a layer."""
    flips: int
    fields: dict[str, float] = field(hash=False)
    """The relative change of each resampled field's integral."""
    deviation: float = 0.0
    """The greatest distance from a curved input surface, in the units of `max_deviation`."""
    depth: float | None = None
    """With a bed: its greatest change at an input node."""
    volume: float | None = None
    """The relative change of the water's, up to the datum."""
    wet_dry: int | None = None
    """The nodes that were wet and are dry, or the reverse."""


@dataclass(frozen=True)
class Seconds:
    """Where the time went."""

    transfer: float
    setup: float
    smooth: float


@dataclass(frozen=True)
class Report:
    """What a call did. Cells that stay inverted are a result, not an error: see `after.inverted`."""

    nodes: int
    cells: int
    free_nodes: int
    colors: int
    backend: ReportedBackend
    method: ReportedMethod
    target: ReportedTarget
    sweeps: int
    stop: ReportedStop
    before: Quality
    after: Quality
    seconds: Seconds
    warnings: tuple[str, ...]
    """The messages of `diagnostics`."""
    diagnostics: tuple[Diagnostic, ...] = ()
    change: Change | None = None
    """None without `assess`."""
    flips: int = 0
    """The edges that the input lacks."""


@dataclass(frozen=True, eq=False)
class Result:
    """What `smooth` returns."""

    points: Array = field(repr=False)
    report: Report
    quality: Array = field(repr=False)
    """The quality of each cell."""
    quality_before: Array = field(repr=False)
    colors: Array = field(repr=False)
    """The colour of each node; -1 on fixed nodes."""
    fields: dict[str, Array] = field(repr=False)
    """The resampled point fields."""
    mesh: Any = field(repr=False, default=None)
    """The smoothed mesh, when a whole mesh was given."""
    target_quality: Array | None = field(repr=False, default=None)
    """With `assess`, the quality of each cell against its own target."""
    target_quality_before: Array | None = field(repr=False, default=None)
    adapted_metric: Array | None = field(repr=False, default=None)
    """With `adapt`, the metric at each node of the result: xx, yy, zz, xy, yz and xz."""
    cells: Array = field(repr=False, default=None)
    """The cells, laid out as they were given. Only `flip` changes them."""
    cell_fields: dict[str, Array] = field(repr=False, default_factory=dict)


@dataclass(frozen=True)
class Device:
    """A GPU, with its memory in bytes and its compute capability."""

    index: int
    name: str
    memory: int
    major: int
    minor: int


@dataclass(frozen=True)
class Hardware:
    """What this machine offers."""

    threads: int
    simd: str
    devices: tuple[Device, ...]
    no_device_reason: str
