"""Small meshes for the tests, made as they are needed."""

from itertools import pairwise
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


def sphere(side: int = 6) -> meshio.Mesh:
    """A cube's six jittered grids, joined and blown up to radius 1."""
    face = grid(side)
    square = 2 * face.points / (side - 1) - 1
    points = np.vstack([sign * np.roll(square, turn, axis=1) for turn in range(3) for sign in (1, -1)])
    cells = np.vstack([face.cells[0].data[:, :: (-1) ** (k + 1)] + k * len(square) for k in range(6)])
    points, merged = np.unique(points.round(12) + 0.0, axis=0, return_inverse=True)
    return meshio.Mesh(points / np.linalg.norm(points, axis=1, keepdims=True), [("triangle", merged.ravel()[cells])])


def tilted(side: int = 6) -> meshio.Mesh:
    """The grid, turned about x by 37 degrees."""
    mesh = grid(side)
    mesh.points = mesh.points @ np.array([[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]])
    return mesh


def second_order(side: int = 6) -> meshio.Mesh:
    """The grid with six-node triangles, bent into a quarter of a ring by a map that keeps angles."""
    mesh = grid(side)
    corners = mesh.cells[0].data
    sides = np.sort(np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2))
    edges, middles = np.unique(sides, axis=0, return_inverse=True)
    x, y, z = np.vstack([mesh.points, mesh.points[edges].mean(axis=1)]).T / (side - 1)
    bent = np.exp(np.pi / 2 * (x + 1j * y))
    points = np.column_stack([bent.real, bent.imag, z])
    return meshio.Mesh(points, [("triangle6", np.hstack([corners, len(mesh.points) + middles.reshape(-1, 3)]))])


def polygons() -> meshio.Mesh:
    """Hexagons in five rows of four. The first has a reflex corner, so it is left out."""
    points = grid(10, jitter=0.1).points[:60]
    column, row = np.arange(60) % 10, np.arange(60) // 10
    points[:, 1] = 1.7 * points[:, 1] - 0.3 * (-1.0) ** (column + row + 1)
    points[1, 1] = 0.6
    low = np.array([[10 * row + 2 * k + row % 2] for row in range(5) for k in range(4)])
    return meshio.Mesh(points, [("polygon", np.add(low, [0, 1, 2, 12, 11, 10]))])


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


def wall_layer(path: Path, noise: float = 0.0) -> Path:
    """Quads, 1 wide, whose heights grow from 0.001 at the wall y = 0. `noise` is a share of the local height."""
    columns, heights = 21, 0.001 * 1.3 ** np.arange(27)
    points = np.zeros((len(heights) + 1, columns, 3))
    points[..., 0], points[..., 1] = np.meshgrid(np.arange(columns), np.r_[0, heights.cumsum()])
    shake = np.random.default_rng(1).uniform(-noise, noise, points[1:-1, 1:-1, 1].shape)
    points[1:-1, 1:-1, 1] += shake * heights[:-1, None]
    low = np.arange(points[..., 0].size).reshape(-1, columns)[:-1, :-1].reshape(-1, 1)
    return saved(meshio.Mesh(points.reshape(-1, 3), [("quad", np.add(low, [0, 1, columns + 1, columns]))]), path)


def with_fields(path: Path, count: int) -> Path:
    """Nine nodes, with the arrays f0, f1 and so on."""
    mesh = grid(3)
    mesh.point_data = {f"f{k}": 1 + k + mesh.points[:, 0] ** 2 for k in range(count)}
    mesh.write(path, binary=False)
    return path


def coastal(mesh: meshio.Mesh, path: Path, after_counts: str = "") -> Path:
    """As ADCIRC and SCHISM write it, 5 deep."""
    nodes = "".join(f"{i + 1} {x} {y} 5\n" for i, (x, y, _) in enumerate(mesh.points))
    cells = "".join(f"{i + 1} 3 {a} {b} {c}\n" for i, (a, b, c) in enumerate(mesh.cells[0].data + 1))
    path.write_text(f"bay\n{len(mesh.cells[0])} {len(mesh.points)}{after_counts}\n{nodes}{cells}")
    return path


def su2_channel(path: Path) -> Path:
    """A 6 x 6 grid with the markers wall (y = 0), per1 (x = 0) and per2 (x = 5)."""
    mesh, nodes = grid(6), np.arange(36).reshape(6, 6)
    mesh.points[1:5, 0] += 0.3
    text = "NDIME= 2\nNELEM= 50\n" + "".join(f"5 {a} {b} {c}\n" for a, b, c in mesh.cells[0].data)
    text += "NPOIN= 36\n" + "".join(f"{x} {y}\n" for x, y, _ in mesh.points) + "NMARK= 3\n"
    for name, side in [("wall", nodes[0]), ("per1", nodes[:, 0]), ("per2", nodes[:, 5])]:
        text += f"MARKER_TAG= {name}\nMARKER_ELEMS= 5\n" + "".join(f"3 {a} {b}\n" for a, b in pairwise(side))
    path.write_text(text)
    return path


def triangle_pair(stem: str) -> tuple[Path, Path]:
    mesh, nodes, cells = grid(4), Path(f"{stem}.node"), Path(f"{stem}.ele")
    nodes.write_text("16 2 0 0\n" + "".join(f"{i} {x} {y}\n" for i, (x, y, _) in enumerate(mesh.points)))
    cells.write_text("18 3 0\n" + "".join(f"{i} {a} {b} {c}\n" for i, (a, b, c) in enumerate(mesh.cells[0].data)))
    return nodes, cells


def in_pieces(mesh: meshio.Mesh, count: int, ghosts: bool = False) -> None:
    """Writes whole.vtu, and in.pvtu with the same in strips. With `ghosts`, each has the cells that touch it too."""
    kind, cells = mesh.cells[0].type, mesh.cells[0].data
    cell_data = {name: blocks[:1] for name, blocks in mesh.cell_data.items()}
    meshio.Mesh(mesh.points, [(kind, cells)], mesh.point_data, cell_data).write("whole.vtu")
    for k, own in enumerate(np.array_split(np.argsort(mesh.points[cells, 0].mean(1)), count)):
        chosen = np.flatnonzero(np.isin(cells, cells[own]).any(1)) if ghosts else own
        nodes, local = np.unique(cells[chosen], return_inverse=True)
        of_nodes = {name: values[nodes] for name, values in mesh.point_data.items()} | {"GlobalIds": nodes}
        of_cells = {name: [blocks[0][chosen]] for name, blocks in cell_data.items()} | {"GlobalIds": [chosen]}
        if ghosts:
            of_nodes["vtkGhostType"] = (~np.isin(nodes, cells[own])).astype(np.uint8)
            of_cells["vtkGhostType"] = [(~np.isin(chosen, own)).astype(np.uint8)]
        piece = meshio.Mesh(mesh.points[nodes], [(kind, local.reshape(len(chosen), -1))], of_nodes, of_cells)
        piece.write(f"piece{k}.vtu")
    listed = "".join(f'<Piece Source="piece{k}.vtu"/>' for k in range(count))
    Path("in.pvtu").write_text(
        f'<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid>{listed}</PUnstructuredGrid></VTKFile>'
    )
