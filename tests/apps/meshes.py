"""Small meshes for the tests, made as they are needed."""

from pathlib import Path

import meshio
import numpy as np
from harness import PLATE


def grid(side: int, jitter: float = 0.2) -> meshio.Mesh:
    """A square of side x side nodes, one unit apart, whose inner nodes are moved at random."""
    points = np.zeros((side, side, 3))
    points[..., 0], points[..., 1] = np.meshgrid(np.arange(side), np.arange(side))
    points[1:-1, 1:-1, :2] += np.random.default_rng(1).uniform(-jitter, jitter, (side - 2, side - 2, 2))
    low = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([np.add(low, [0, 1, side + 1]), np.add(low, [0, side + 1, side])])
    return meshio.Mesh(points.reshape(-1, 3), [("triangle", triangles)])


def saved(mesh: meshio.Mesh, path: Path) -> Path:
    mesh.write(path)
    return path


def beyond_repair(path: Path) -> Path:
    """A grid whose middle node is pinned outside its ring, so that cells stay inverted."""
    mesh = grid(3)
    mesh.points[4, :2] = 3.5, 1
    mesh.point_data["fixed"] = np.ones(9, np.int32)
    return saved(mesh, path)


def medit_with_metric(folder: Path) -> tuple[Path, Path]:
    """The plate as a Medit file, and a .sol whose edge lengths grow along x."""
    mesh = meshio.read(PLATE)
    nodes = "".join(f"{x!r} {y!r} 0\n" for x, y, _ in mesh.points.tolist())
    cells = "".join(f"{a} {b} {c} 1\n" for a, b, c in mesh.cells[0].data + 1)
    sizes = "".join(f"{0.075 + 0.01 * x}\n" for x in mesh.points[:, 0])
    head, count = "MeshVersionFormatted 2\nDimension 2\n", len(mesh.points)
    (folder / "plate.mesh").write_text(f"{head}Vertices\n{count}\n{nodes}Triangles\n{len(mesh.cells[0])}\n{cells}End\n")
    (folder / "plate.sol").write_text(f"{head}SolAtVertices\n{count}\n1 1\n{sizes}End\n")
    return folder / "plate.mesh", folder / "plate.sol"
