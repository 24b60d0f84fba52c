"""Times `planish smooth` against MeshKernel's orthogonalisation on one core. Needs meshkernel and xugrid.

python apps/benchmark/orthogonal.py build/bin/planish [NODES]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

import meshkernel
import numpy as np
import xugrid
from numpy.typing import NDArray

REPEATS = 3
METRES = 100


def grids(side: int) -> Iterator[tuple[str, NDArray[np.float64], NDArray[np.int64]]]:
    lattice = np.indices((side, side), float).reshape(2, -1).T
    inner = ((lattice > 0) & (lattice < side - 1)).all(axis=1, keepdims=True)
    noise = inner * np.random.default_rng(0).uniform(-1, 1, lattice.shape)
    quads = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1) + np.array([0, side, side + 1, 1])
    halves = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    x, y = np.pi * lattice.T / (side - 1)
    wave = np.outer(0.05 * side * np.sin(2 * x) * np.sin(y), (0, 1))
    yield "quads", lattice + 0.2 * noise, quads
    yield "triangles", (lattice + 0.25 * noise) @ np.array([[1, 0], [-0.5, 0.75**0.5]]), halves
    yield "halved squares", lattice + 0.2 * noise, halves
    yield "sheared quads", lattice + 0.05 * noise + wave, quads


def kernel_of(path: Path) -> meshkernel.MeshKernel:
    grid = xugrid.load_dataset(path).grids[0]
    kernel = meshkernel.MeshKernel()
    edges = grid.edge_node_connectivity.astype(np.int32).ravel()
    kernel.mesh2d_set(meshkernel.Mesh2d(grid.node_x, grid.node_y, edges))
    return kernel


def cosines(kernel: meshkernel.MeshKernel) -> str:
    values = kernel.mesh2d_get_orthogonality().values
    return f"worst {values.max():.4f}, mean {values[values >= 0].mean():.4f}"


def compare(command: str, source: Path, result: Path) -> None:
    theirs, ours, whole = [], [], []
    for _ in range(REPEATS):
        kernel = kernel_of(source)
        start = time.perf_counter()
        kernel.mesh2d_compute_orthogonalization(
            meshkernel.ProjectToLandBoundaryOption.DO_NOT_PROJECT_TO_LANDBOUNDARY,
            meshkernel.OrthogonalizationParameters(),
            meshkernel.GeometryList(),
            meshkernel.GeometryList(),
        )
        theirs.append(time.perf_counter() - start)
        line = [command, "smooth", source, "-o", result, "--backend", "cpu", "--threads", "1", "--json"]
        seconds = json.loads(subprocess.run(list(map(str, line)), capture_output=True, check=True).stdout)["seconds"]
        ours.append(seconds["setup"] + seconds["smooth"])
        whole.append(seconds["total"])
    print(f"  input       {cosines(kernel_of(source))}")
    print(f"  MeshKernel  {cosines(kernel)}, {statistics.median(theirs):.2f} s")
    print(f"  Planish     {cosines(kernel_of(result))}, {statistics.median(ours):.2f} s", end="")
    print(f" ({statistics.median(whole):.2f} s with the files)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.nc"), Path(folder, "out.nc")
        for name, points, cells in grids(round(float((*sys.argv, "1e5")[2]) ** 0.5) + 1):
            print(f"{name}: {len(points)} nodes")
            xugrid.Ugrid2d(*METRES * points.T, -1, cells).to_dataset().to_netcdf(source)
            compare(sys.argv[1], source, result)
