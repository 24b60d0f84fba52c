"""A mesh that follows a moving front, and the error that this saves: moving_front.py [PICTURE.png]"""

import sys

import numpy as np
from numpy.typing import NDArray

import planish

Array = NDArray[np.float64]
Cells = NDArray[np.int64]
SIDE = 51


def square() -> tuple[Array, Cells]:
    x, y = np.meshgrid(np.linspace(0, 1, SIDE), np.linspace(0, 1, SIDE))
    first = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)[:-1, :-1].reshape(-1, 1)
    return np.c_[x.ravel(), y.ravel()], np.r_[np.add(first, [0, 1, SIDE + 1]), np.add(first, [0, SIDE + 1, SIDE])]


def solution(points: Array, time: float) -> Array:
    """Stands in for a solver: a wavy front, 0.04 wide, that rises through the square."""
    return np.tanh(50 * (points[..., 1] - 0.3 - 0.4 * time - 0.15 * np.sin(2 * np.pi * points[..., 0])))


def error(points: Array, cells: Cells, time: float) -> float:
    """The L2 error of linear interpolation, sampled at 36 points of each triangle."""
    weights = np.array([(i + 1 / 3, j + 1 / 3, 8 - i - j - 2 / 3) for i in range(8) for j in range(8 - i)]) / 8
    corners = points[cells]
    miss = solution(weights @ corners, time) - solution(corners, time) @ weights.T
    areas = np.linalg.det(corners[:, 1:] - corners[:, :1]) / 2
    return float(np.sqrt(areas @ (miss**2).mean(axis=1)))


def draw(path: str, frames: list[Array], cells: Cells) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4), layout="tight")
    for axes, points in zip(figure.subplots(1, len(frames)), frames, strict=True):
        axes.triplot(points[:, 0], points[:, 1], cells, color="k", linewidth=0.25)
        axes.set(xlim=(0, 1), ylim=(0, 1), aspect=1, xticks=[], yticks=[])
    figure.savefig(path, dpi=90)


def main() -> None:
    uniform, cells = square()
    points = uniform.copy()
    u = np.empty(len(points))
    smoother = planish.Smoother(points, cells, fields={"u": u}, adapt="u", boundary="slide", sweeps=60)
    frames = []
    print("step  uniform   adapted   ratio")
    for step in range(41):
        time = step / 40
        u[:] = solution(points, time)
        report = smoother.smooth()
        if report.after.inverted:
            raise SystemExit(f"step {step} leaves {report.after.inverted} cells inverted")
        if step % 10 == 0:
            fixed, adapted = error(uniform, cells, time), error(points, cells, time)
            print(f"{step:4}  {fixed:.2e}  {adapted:.2e}  {fixed / adapted:5.1f}")
            frames.append(points.copy())
    if len(sys.argv) > 1:
        draw(sys.argv[1], frames[::2], cells)


if __name__ == "__main__":
    main()
