"""planish.smooth and quality on meshio and PyVista meshes."""

from pathlib import Path

import meshio
import numpy as np
import pytest
import pyvista
from numpy.testing import assert_allclose, assert_array_equal

import planish

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(params=[lambda mesh: mesh, pyvista.from_meshio], ids=["meshio", "pyvista"])
def make(request, grid):
    """A mixed mesh after a vertex and a line, with regions that meet at the nodes 61 to 70."""

    def build(*more_cells):
        points, quads = grid(quads=True)
        cells = [("vertex", [[13]]), ("line", [[26, 27]]), ("quad", quads[:55]), ("triangle", grid()[1][110:])]
        cells += more_cells
        ramp = points @ [2, 3]
        point_data = {"ramp": ramp, "held": ramp.copy(), "fixed": 1.0 * (np.arange(144) == 100)}
        cell_data = {"gmsh:physical": [np.full(len(block), tag) for tag, (_, block) in enumerate(cells)]}
        mesh = request.param(meshio.Mesh(np.column_stack([points, np.zeros(144)]), cells, point_data, cell_data))
        mesh.point_data["id"] = np.arange(144)
        return mesh

    return build


def fixed_inside(result):
    inside = ((result.points[:, :2] > 0) & (result.points[:, :2] < 1)).all(axis=1)
    return np.flatnonzero(inside & (result.colors < 0)).tolist()


def test_a_mesh_comes_back_whole_and_the_input_stays(make):
    mesh = make()
    result = planish.smooth(mesh, carry="held")
    assert type(result.mesh) is type(mesh)
    assert_array_equal(mesh.points, make().points)
    assert_array_equal(mesh.point_data["ramp"], make().point_data["ramp"])
    assert "planish_quality" not in mesh.cell_data

    assert result.report.after.mean > result.report.before.mean
    assert fixed_inside(result) == [13, 26, 27, *range(61, 71), 100]
    assert_array_equal(result.mesh.points, result.points)
    arrays = result.mesh.point_data
    assert_allclose(arrays["ramp"], result.points @ [2, 3, 0], atol=1e-12)
    for name in "held", "id", "fixed":
        assert_array_equal(arrays[name], mesh.point_data[name])
    assert_array_equal(arrays["planish_displacement"], result.points - mesh.points)
    assert_array_equal(np.hstack(result.mesh.cell_data["planish_quality"]), [np.nan, np.nan, *result.quality])


def test_in_place(make):
    mesh = make()
    assert planish.smooth(mesh, inplace=True).mesh is mesh
    assert_array_equal(mesh.points, planish.smooth(make()).points)


def test_arrays_can_be_chosen_or_turned_off(make):
    assert fixed_inside(planish.smooth(make(), regions="none", pinned="none")) == [13, 26, 27]
    assert fixed_inside(planish.smooth(make(), regions="none", pinned=np.arange(144) == 90)) == [13, 26, 27, 90]
    assert planish.smooth(make(), pinned="id").report.free_nodes == 0


def test_quality_counts_cells_as_the_mesh_does(make):
    measured = planish.quality(make())
    assert measured.min_cell == measured.values.argmin() + 2


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ([("tetra", [[0, 1, 2, 3]])], {}, "(?i)cell 189 is a .*tetra"),
        ([("triangle6", [range(6)])], {}, "cell 189 is of another order .*(triangle6|vtkQuadraticTriangle)"),
        ([("polygon", [range(65)])], {}, "cell 189 is a polygon .*65 sides"),
        ([("vertex", [[144]])], {}, "cell 189 refers to node 144"),
        ([("triangle", [[0, 1, 144]])], {}, "cell 189"),
        ([], {"metric": "size"}, 'no point array "size"; the mesh has "ramp"'),
        ([], {"carry": ["size"]}, 'no point array "size"'),
        ([], {"regions": [1, 2]}, "a value a cell"),
        ([], {"lines": [[0, 1]]}, "lines cannot be given"),
        ([], {"cells": [[0, 1, 2]]}, "cells cannot be given"),
    ],
)
def test_faults_are_named_and_change_nothing(make, cells, options, message):
    mesh = make(*cells)
    with pytest.raises(planish.Error, match=message):
        planish.smooth(mesh, inplace=True, **options)
    assert_array_equal(mesh.points, make().points)
    assert "planish_color" not in mesh.point_data


def test_a_named_metric():
    mesh = meshio.read(DATA / "metric.vtu")
    expected = planish.smooth(mesh.points, mesh.cells[0].data, metric=mesh.point_data["metric"], sweeps=5)
    assert_array_equal(planish.smooth(mesh, metric="metric", sweeps=5).points, expected.points)


def test_periodic_nodes_do_not_slide(grid):
    points, cells = grid()
    points[[12, 23], 1] += 0.03
    mesh = meshio.Mesh(points, [("triangle", cells)])
    assert (planish.smooth(mesh, boundary="slide").points[12] != points[12]).any()
    mesh.gmsh_periodic = [[1, (1, 2), None, np.array([[12, 23]])]]
    assert_array_equal(planish.smooth(mesh, boundary="slide").points[[12, 23]], points[[12, 23]])


def test_regions_may_be_words_and_an_array_that_is_short_is_named(grid):
    points, cells = grid()
    tags = np.arange(len(cells)) // 110
    mesh = meshio.Mesh(points, [("triangle", cells)], cell_data={"steel": [np.array(["a", "b", "c"])[tags]]})
    assert_array_equal(planish.smooth(mesh, regions="steel").points, planish.smooth(points, cells, regions=tags).points)
    mesh.point_data["fixed"] = np.ones(5)
    with pytest.raises(planish.ArgumentError, match="'fixed' has shape"):
        planish.smooth(mesh)


def test_other_vtk_data_sets(grid):
    points, quads = grid(quads=True)
    points = np.column_stack([points, np.zeros(144)])
    expected = planish.smooth(points, quads).points
    structured = pyvista.StructuredGrid()
    structured.points, structured.dimensions = points, (12, 12, 1)
    for mesh in pyvista.PolyData.from_regular_faces(points, quads), structured:
        assert_array_equal(planish.smooth(mesh).mesh.points, expected)

    image = pyvista.ImageData(dimensions=(4, 4, 1))
    assert planish.quality(image.cast_to_unstructured_grid()).min == 1
    with pytest.raises(TypeError, match="unstructured grid"):
        planish.smooth(image)
