#!/usr/bin/env python3
"""Writes the sample meshes beside this script. Needs numpy, scipy and meshio.

plate.vtu   a plate with three holes, triangulated from scattered points
metric.vtu  an even square whose point array `metric` asks for thin cells along a circular front
mixed.vtu   a pipe wall of quads in a block of triangles, with `region` and `temperature` arrays
estuary/    a SCHISM grid of a channel that winds round an island, with three companions
"""

from itertools import pairwise
from pathlib import Path

import meshio
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Circle = tuple[float, float, float]  # centre x, centre y, radius


def polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def rim(circle: Circle, count: int) -> Floats:
    return np.asarray(polar(circle[2], np.arange(count) * 2 * np.pi / count) + circle[:2])


def outline(half_width: float, half_height: float, spacing: float) -> Floats:
    """Evenly spaced points around a rectangle centred on the origin."""
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * [half_width, half_height]
    return np.vstack(
        [np.linspace(a, b, round(np.hypot(*(b - a)) / spacing), endpoint=False) for a, b in pairwise(corners)]
    )


def clearance(points: Floats, holes: list[Circle]) -> Floats:
    """The distance to the nearest hole, negative inside one."""
    return np.asarray(np.min([np.hypot(*(points - (x, y)).T) - radius for x, y, radius in holes], axis=0))


def lattice(half_width: float, half_height: float, spacing: float) -> Floats:
    """The points of a triangular lattice that lie well inside a rectangle centred on the origin."""
    rows = round(2 * half_height / (spacing * np.sqrt(0.75)))
    column, row = np.meshgrid(np.arange(round(2 * half_width / spacing)), np.arange(1, rows))
    points = np.column_stack([((column + row % 2 / 2) * spacing).ravel(), (row * 2 * half_height / rows).ravel()])
    points -= (half_width, half_height)
    return np.asarray(points[np.abs(points[:, 0]) < half_width - 0.6 * spacing])


def triangulate(points: Floats, holes: list[Circle]) -> Indices:
    triangles = Delaunay(points).simplices.astype(np.int64)
    if holes:
        triangles = triangles[clearance(points[triangles].mean(axis=1), holes) > 0]
    return np.asarray(triangles)


def least_corner(points: Floats, cells: Indices) -> float:
    """The smallest cross product of the two edges at any corner."""
    ahead, behind = (points[np.roll(cells, step, axis=1)] - points[cells] for step in (-1, 1))
    return float(np.min(ahead[..., 0] * behind[..., 1] - ahead[..., 1] * behind[..., 0], initial=np.inf))


def roughen(points: Floats, blocks: list[Indices], free: range, spacing: float) -> None:
    """Moves each free node at random, but never so far that a cell inverts."""
    random = np.random.default_rng(1)
    for node in free:
        old = points[node].copy()
        points[node] += random.uniform(-0.45, 0.45, 2) * spacing
        if min(least_corner(points, cells[(cells == node).any(axis=1)]) for cells in blocks) < 0.08 * spacing**2:
            points[node] = old


def perforated(half_width: float, half_height: float, holes: list[Circle], spacing: float) -> tuple[Floats, Indices]:
    """A rough triangulation of a rectangle with holes. The points on the holes' rims come first."""
    rims = [rim(hole, round(2 * np.pi * hole[2] / spacing)) for hole in holes]
    boundary = np.vstack([*rims, outline(half_width, half_height, spacing)])
    inside = lattice(half_width, half_height, spacing)
    points = np.vstack([boundary, inside[clearance(inside, holes) > 0.5 * spacing]])
    triangles = triangulate(points, holes)
    roughen(points, [triangles], range(len(boundary), len(points)), spacing)
    return points, triangles


def in_space(points: Floats) -> Floats:
    return np.column_stack([points, np.zeros(len(points))])


def plate() -> meshio.Mesh:
    points, triangles = perforated(1.5, 1, [(-0.65, 0.1, 0.45), (0.75, 0.42, 0.26), (0.55, -0.45, 0.22)], 0.075)
    return meshio.Mesh(in_space(points), [("triangle", triangles)])


def metric() -> meshio.Mesh:
    spacing = 1 / 32
    points = np.vstack([outline(0.5, 0.5, spacing), lattice(0.5, 0.5, spacing)])
    nx, ny = polar(1, np.arctan2(points[:, 1], points[:, 0])).T
    nearness = np.exp(-(((np.hypot(*points.T) - 0.27) / 0.045) ** 2))
    along = (0.85 / spacing) ** 2
    extra = along * ((1 + 2.2 * nearness) ** 2 - 1)
    tensor = np.column_stack([along + extra * nx**2, extra * nx * ny, along + extra * ny**2])
    return meshio.Mesh(in_space(points), [("triangle", triangulate(points, []))], point_data={"metric": tensor})


def mixed() -> meshio.Mesh:
    spacing, radius, layers = 0.07, 0.6, 5
    points, triangles = perforated(1, 1, [(0, 0, radius)], spacing)
    count, first = round(2 * np.pi * radius / spacing), len(points)
    points = np.vstack([points, *(rim((0, 0, radius * 0.89**layer), count) for layer in range(1, layers + 1))])
    rings = np.vstack([np.arange(count), first + np.arange(layers * count).reshape(layers, count)])
    turned = np.roll(rings, -1, axis=1)
    quads = np.stack([rings[:-1], turned[:-1], turned[1:], rings[1:]], axis=-1).reshape(-1, 4)
    roughen(points, [quads], range(first, len(points) - count), 0.7 * spacing)
    return meshio.Mesh(
        in_space(points),
        [("triangle", triangles), ("quad", quads)],
        point_data={"temperature": 300 - 60 * np.log(np.hypot(*points.T))},
        cell_data={"region": [np.full(len(triangles), 1, np.int32), np.full(len(quads), 2, np.int32)]},
    )


def write_gr3(path: Path, points: Floats, values: Floats, triangles: Indices) -> None:
    lines = [path.name, f"{len(triangles)} {len(points)}"]
    lines += [f"{i} {x:.10g} {y:.10g} {value:.5g}" for i, (x, y, value) in enumerate(np.c_[points, values], 1)]
    lines += [f"{i} 3 {a} {b} {c}" for i, (a, b, c) in enumerate(triangles + 1, 1)]
    path.write_text("\n".join(lines) + "\n")


def write_estuary(folder: Path) -> None:
    island = (0.2, -0.35, 0.2)
    points, triangles = perforated(1.5, 1, [island], 0.14)
    x, y = points.T
    channel = 9 * np.exp(-(((y - 0.25 - 0.2 * np.sin(2 * x)) / 0.3) ** 2))
    depth = channel + 1.5 - 1.3 * x - 3 * np.exp(-clearance(points, [island]) / 0.15)
    metres = 2000 * points + (430_000, 5_100_000)
    degrees = (-123.9, 46.05) + 2000 * points / (77_300, 111_200)
    folder.mkdir(exist_ok=True)
    write_gr3(folder / "hgrid.gr3", metres, depth, triangles)
    write_gr3(folder / "hgrid.ll", degrees, depth, triangles)
    write_gr3(folder / "drag.gr3", metres, 0.002 + 0.003 * np.exp(-np.maximum(depth, 0) / 3), triangles)
    write_gr3(folder / "adv.gr3", metres, 1.0 * (depth > 2), triangles)


if __name__ == "__main__":
    write_estuary(Path(__file__).with_name("estuary"))
    for make in (plate, metric, mixed):
        make().write(Path(__file__).with_name(f"{make.__name__}.vtu"))
