"""One cycle of an aerofoil that pitches by 30 degrees, with its wall layer: pitching_aerofoil.py [PICTURE.png]"""

import sys

import numpy as np
from numpy.typing import NDArray

import planish

Array = NDArray[np.float64]
AROUND, RINGS = 160, 130


def o_grid() -> tuple[Array, NDArray[np.int64]]:
    """Quads round a Joukowski aerofoil of chord 1, which thin out to 1:1000 at the wall. Its nodes come first."""
    step = 2 * np.pi / AROUND
    log_radii = np.r_[0, np.cumsum(step * np.minimum(1, 1e-3 * 1.25 ** np.arange(RINGS - 1)))]
    circle = 1.13 * np.exp(log_radii[:, None] + 1j * step * np.arange(AROUND)).ravel() - 0.1
    nodes = (circle + 1 / circle) / 4 + 0.5
    inner = np.arange(AROUND * (RINGS - 1))
    ahead = inner - inner % AROUND + (inner + 1) % AROUND
    return np.c_[nodes.real, nodes.imag], np.c_[inner, inner + AROUND, ahead + AROUND, ahead]


def pitched(points: Array, degrees: float) -> Array:
    """Turned about the quarter chord. At 0 degrees, nothing is even rounded."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points + (points - [0.25, 0]) @ np.array([[cosine - 1, -sine], [sine, cosine - 1]]))


def first_heights(points: Array) -> Array:
    return np.asarray(np.linalg.norm(points[AROUND : 2 * AROUND] - points[:AROUND], axis=1))


def draw(path: str, points: Array, cells: NDArray[np.int64]) -> None:
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4), layout="tight")
    nose = points[AROUND // 2]
    views = (nose, 5), (np.add(nose, [0.5, -0.2]), 0.8), (nose, 0.04)
    for axes, (centre, reach) in zip(figure.subplots(1, 3), views, strict=True):
        axes.add_collection(PolyCollection(list(points[cells]), facecolors="none", edgecolors="k", linewidths=0.25))
        axes.set(xlim=centre[0] + [-reach, reach], ylim=centre[1] + [-reach, reach], aspect=1, xticks=[], yticks=[])
    figure.savefig(path, dpi=90)


def main() -> None:
    rest, cells = o_grid()
    points = rest.copy()
    wall = slice(AROUND)
    smoother = planish.Smoother(points, cells, reference=rest, assess=True)
    likeness, height_change = 1.0, 0.0
    for step in range(1, 101):
        degrees = round(30 * np.sin(2 * np.pi * step / 100), 9)
        points[wall] = pitched(rest[wall], degrees)
        report = smoother.smooth()
        if report.after.inverted:
            raise SystemExit(f"step {step} leaves {report.after.inverted} cells inverted")
        likeness = min(likeness, report.after.target_worst or 0)
        height_change = max(height_change, np.abs(first_heights(points) / first_heights(rest) - 1).max())
        if degrees == 30 and len(sys.argv) > 1:
            draw(sys.argv[1], points, cells)
    print(f"the worst cell against its resting self: {likeness:.3f}")
    print(f"the greatest change of a first cell's height: {height_change:.1e}")
    print(f"nodes that are not back where they began: {(points != rest).any(axis=1).sum()}")


if __name__ == "__main__":
    main()
