"""Meshes two plates with Gmsh, smooths them, and solves on each mesh with scikit-fem.

pip install gmsh scikit-fem
"""

from collections.abc import Callable
from typing import Any

import gmsh
import numpy as np
import skfem
from numpy.typing import NDArray
from scipy.sparse.linalg import eigsh
from skfem.models import laplace
from skfem.models.elasticity import lame_parameters, linear_elasticity

import planish

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
Mesh = tuple[Reals, Integers]

HOLE = 0.5  # the radius of the graded plate's hole
POISSON_RATIO = 0.3


def make_mesh(
    square: tuple[float, float],
    hole: tuple[float, float, float],
    size: Callable[[float, float], float],
    **options: int,
) -> Mesh:
    """A square from one coordinate to another, with a hole (x, y, radius). The options are Gmsh's for meshing."""
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    for name, value in options.items():
        gmsh.option.setNumber(f"Mesh.{name}", value)
    (low, high), (x, y, radius), shapes = square, hole, gmsh.model.occ
    plate = shapes.addRectangle(low, low, 0, high - low, high - low)
    shapes.cut([(2, plate)], [(2, shapes.addDisk(x, y, 0, radius, radius))])
    shapes.synchronize()
    gmsh.model.mesh.setSizeCallback(lambda _dim, _tag, x, y, _z, _size: size(x, y))
    gmsh.model.mesh.generate(2)
    tags, coordinates, _ = gmsh.model.mesh.getNodes()
    sides = 4 if options.get("RecombineAll") else 3
    _, corners = gmsh.model.mesh.getElementsByType(sides - 1)
    gmsh.finalize()
    order = np.argsort(tags)
    return coordinates.reshape(-1, 3)[order, :2], np.searchsorted(tags[order], corners).reshape(-1, sides)


def even_triangles(gmsh_smoothing: int) -> Mesh:
    """By Delaunay refinement and this many passes of Gmsh's own smoothing."""
    return make_mesh((0, 1), (0.4, 0.5, 0.2), lambda _x, _y: 0.025, Algorithm=5, Smoothing=gmsh_smoothing)


def graded_quads() -> Mesh:
    """Twenty times finer at the hole than far from it."""

    def size(x: float, y: float) -> float:
        return min(0.9, 0.045 + 0.27 * (float(np.hypot(x, y)) - HOLE))

    return make_mesh((-4, 4), (0, 0, HOLE), size, RecombineAll=1, SubdivisionAlgorithm=1, MeshSizeExtendFromBoundary=0)


def condition_and_error(basis: Any, system: Any, exact: Callable[[Reals], Reals]) -> tuple[float, float]:
    """The condition number of the stiffness matrix, and the L2 error of the solution."""

    def squared_miss(w: Any) -> Reals:
        return np.asarray(((w.u - exact(w.x)) ** 2).reshape(-1, *w.x.shape[1:]).sum(axis=0))

    error = skfem.Functional(squared_miss).assemble(basis, u=skfem.solve(*system))
    largest = eigsh(system[0], k=1, return_eigenvectors=False)[0]
    smallest = eigsh(system[0], k=1, sigma=0, return_eigenvectors=False)[0]
    return largest / smallest, np.sqrt(error)


def bump(x: Reals) -> Reals:
    """The solution of -laplace(u) = 2 pi^2 bump, when it is also the boundary value."""
    return np.asarray(np.sin(np.pi * x[0]) * np.sin(np.pi * x[1]))


def solve_poisson(points: Reals, triangles: Integers) -> tuple[float, float]:
    basis = skfem.Basis(skfem.MeshTri(points.T.copy(), triangles.T.copy()), skfem.ElementTriP1(), intorder=4)
    load = skfem.LinearForm(lambda v, w: 2 * np.pi**2 * bump(w.x) * v).assemble(basis)
    system = skfem.condense(laplace.assemble(basis), load, x=bump(points.T), D=basis.get_dofs())
    return condition_and_error(basis, system, bump)


def kirsch(x: Reals) -> Reals:
    """Kirsch's displacement round a free hole, in plane strain, under a tension along x equal to Young's modulus."""
    r, t, kappa = np.hypot(*x) / HOLE, np.arctan2(x[1], x[0]), 3 - 4 * POISSON_RATIO
    along = (r + 2 / r) * (kappa + 1) * np.cos(t) + 2 * (1 / r - 1 / r**3) * np.cos(3 * t)
    across = (r * (kappa - 3) + 2 / r * (1 - kappa)) * np.sin(t) + 2 * (1 / r - 1 / r**3) * np.sin(3 * t)
    return np.asarray(HOLE * (1 + POISSON_RATIO) / 4 * np.array([along, across]))


def solve_elasticity(points: Reals, quads: Integers) -> tuple[float, float]:
    element = skfem.ElementVector(skfem.ElementQuad1())
    basis = skfem.Basis(skfem.MeshQuad(points.T.copy(), quads.T.copy()), element, intorder=4)
    stiffness = linear_elasticity(*lame_parameters(1, POISSON_RATIO)).assemble(basis)
    outer = basis.get_dofs(lambda x: np.abs(x).max(axis=0) > 4 - 1e-9)
    system = skfem.condense(stiffness, np.zeros(basis.N), x=kirsch(points.T).T.ravel(), D=outer)
    return condition_and_error(basis, system, kirsch)


def compare(title: str, meshes: dict[str, Mesh], solve: Callable[[Reals, Integers], tuple[float, float]]) -> None:
    print(f"{title}\n{'':16}worst cell  mean cell  condition number   L2 error")
    for name, mesh in meshes.items():
        quality = planish.quality(*mesh)
        condition, error = solve(*mesh)
        print(f"{name:16}{quality.worst:10.3f}{quality.mean:11.3f}{condition:18.1f}{error:11.3e}")


def main() -> None:
    points, cells = even_triangles(gmsh_smoothing=0)
    meshes = {
        "unsmoothed": (points, cells),
        "Gmsh's default": even_triangles(gmsh_smoothing=1),
        "Planish": (planish.smooth(points, cells).points, cells),
    }
    compare(f"Poisson's equation on {len(cells)} triangles", meshes, solve_poisson)

    points, cells = graded_quads()
    meshes = {
        "Gmsh's default": (points, cells),
        "Planish": (planish.smooth(points, cells).points, cells),
        "target shape": (planish.smooth(points, cells, target="shape").points, cells),
    }
    compare(f"\nElasticity on {len(cells)} graded quads", meshes, solve_elasticity)


if __name__ == "__main__":
    main()
