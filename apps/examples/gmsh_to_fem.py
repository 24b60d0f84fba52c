"""Meshes a plate with Gmsh, smooths it, and solves Poisson's equation on both meshes with scikit-fem.

pip install gmsh scikit-fem
"""

from typing import Any

import gmsh
import numpy as np
import skfem
from numpy.typing import NDArray
from scipy.sparse.linalg import eigsh
from skfem.models import laplace

import planish

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]


def make_mesh(gmsh_smoothing: int) -> tuple[Reals, Integers]:
    """A unit square with a hole, by Delaunay refinement and this many passes of Gmsh's own smoothing."""
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    gmsh.option.setNumber("Mesh.Algorithm", 5)
    gmsh.option.setNumber("Mesh.MeshSizeMax", 0.025)
    gmsh.option.setNumber("Mesh.Smoothing", gmsh_smoothing)
    shapes = gmsh.model.occ
    shapes.cut([(2, shapes.addRectangle(0, 0, 0, 1, 1))], [(2, shapes.addDisk(0.4, 0.5, 0, 0.2, 0.2))])
    shapes.synchronize()
    gmsh.model.mesh.generate(2)
    tags, coordinates, _ = gmsh.model.mesh.getNodes()
    _, corners = gmsh.model.mesh.getElementsByType(2)
    gmsh.finalize()
    order = np.argsort(tags)
    return coordinates.reshape(-1, 3)[order, :2], np.searchsorted(tags[order], corners).reshape(-1, 3)


def exact(x: Reals) -> Reals:
    """The solution of -laplace(u) = 2 pi^2 exact, when it is also the boundary value."""
    return np.asarray(np.sin(np.pi * x[0]) * np.sin(np.pi * x[1]))


def solve(points: Reals, triangles: Integers) -> tuple[float, float]:
    """The condition number of the stiffness matrix, and the L2 error of the solution."""
    basis = skfem.Basis(skfem.MeshTri(points.T.copy(), triangles.T.copy()), skfem.ElementTriP1(), intorder=4)
    load = skfem.LinearForm(lambda v, w: 2 * np.pi**2 * exact(w.x) * v).assemble(basis)
    system: Any = skfem.condense(laplace.assemble(basis), load, x=exact(points.T), D=basis.get_dofs())
    solution = skfem.solve(*system)
    error = skfem.Functional(lambda w: (w.u - exact(w.x)) ** 2).assemble(basis, u=solution)
    largest = eigsh(system[0], k=1, return_eigenvectors=False)[0]
    smallest = eigsh(system[0], k=1, sigma=0, return_eigenvectors=False)[0]
    return largest / smallest, np.sqrt(error)


def main() -> None:
    points, triangles = make_mesh(gmsh_smoothing=0)
    meshes = {
        "unsmoothed": (points, triangles),
        "Gmsh's default": make_mesh(gmsh_smoothing=1),
        "Planish": (planish.smooth(points, triangles).points, triangles),
    }
    print(f"{len(triangles)} triangles\n{'':16}worst cell  mean cell  condition number   L2 error")
    for name, mesh in meshes.items():
        quality = planish.quality(*mesh)
        condition, error = solve(*mesh)
        print(f"{name:16}{quality.worst:10.3f}{quality.mean:11.3f}{condition:18.1f}{error:11.3e}")


if __name__ == "__main__":
    main()
