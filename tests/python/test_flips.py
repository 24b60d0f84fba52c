"""flip, with arrays and with each kind of mesh."""

import meshio
import numpy as np
import pytest
import pyvista
from numpy.testing import assert_allclose, assert_array_equal

import planish


@pytest.fixture
def sheared(grid):
    """Every diagonal runs the long way."""
    points, cells = grid()
    return np.c_[points[:, 0] + 0.5 * points[:, 1], points[:, 1], 0 * points[:, 0]], cells


def areas(points, cells):
    a, b, c = points[cells].transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2] / 2


@pytest.mark.parametrize("dtype", ["int32", "int64", "uint16"])
def test_the_new_cells_come_back_and_the_given_ones_stay(sheared, dtype):
    points, cells = sheared
    cells, density = cells.astype(dtype), np.arange(len(cells), dtype=np.float32)
    old = cells.copy()
    cells.flags.writeable = density.flags.writeable = False
    result = planish.smooth(points, cells, flip=True, target="shape", cell_fields={"rho": density})
    assert result.report.flips > 50
    assert (result.cells.dtype, result.cells.shape, result.cell_fields["rho"].dtype) == (dtype, old.shape, "float32")
    assert_array_equal(cells, old)
    assert_array_equal(planish.quality(result.points, result.cells).values, result.quality)
    assert_allclose(areas(result.points, result.cells) @ result.cell_fields["rho"], areas(points, cells) @ density)

    with pytest.raises(planish.ArgumentError, match="cells is read-only"):
        planish.smooth(points, cells, flip=True, inplace=True)
    assert planish.smooth(points, cells, inplace=True).cells is cells
    assert planish.smooth(points.copy(), old, flip=True, target="shape", inplace=True).cells is old
    assert (old != cells).any()


def test_a_list_of_mixed_cells_comes_back_as_a_list():
    points = [[-2, 0], [0, -1], [2, 0], [0, 1], [3, 1], [1, 2]]
    cells = planish.smooth(points, [[0, 1, 2], [0, 2, 3], [2, 4, 5, 3]], flip=True, target="shape").cells
    assert sorted(sorted(cell) for cell in cells) == [[0, 1, 3], [1, 2, 3], [2, 3, 4, 5]]


def test_a_smoother_keeps_the_callers_cells_up_to_date(sheared):
    points, cells = sheared
    smoother = planish.Smoother(points, cells, flip=True, target="shape")
    for _ in range(2):
        report = smoother.smooth()
        assert report.flips > 0
        assert planish.quality(points, cells).mean == report.after.mean
        points[:, 0] += points[:, 1]


def test_meshes_of_every_kind_agree_with_the_command(sheared, command, tmp_path):
    points, cells = sheared
    number = np.arange(len(cells))
    data = {"stripe": [[0], number // 44], "flux": [[[0.0, 0.0]], np.c_[number, -number] / 3], "id": [[0], number]}
    mesh = meshio.Mesh(points, [("line", [[13, 26]]), ("triangle", cells)], cell_data=data)
    mesh.write(tmp_path / "in.vtu")
    assert (
        command(tmp_path / "in.vtu", tmp_path / "out.vtu", "--flip", "--target=shape", "--carry=id")["change"]["flips"]
        > 50
    )
    expected = meshio.read(tmp_path / "out.vtu")

    result = planish.smooth(mesh, flip=True, target="shape", carry="id").mesh
    assert_array_equal(result.cells[1].data, expected.cells[1].data)
    assert_array_equal(result.cell_data["flux"][1], expected.cell_data["flux"][1])
    assert_array_equal(mesh.cells[1].data, cells)
    grid = pyvista.read(tmp_path / "in.vtu")
    surface = pyvista.PolyData(points, faces=np.c_[3 + 0 * number, cells], lines=[2, 13, 26])
    surface.cell_data.update(grid.cell_data)
    surface["stripe"] = surface["stripe"].astype(str)
    for given in grid, surface:
        result = planish.smooth(given, flip=True, target="shape", carry="id").mesh.cast_to_unstructured_grid()
        assert_array_equal(result.cells_dict[5], expected.cells[1].data)
        assert_array_equal(result["flux"][1:], expected.cell_data["flux"][1])
        assert_array_equal(given.cast_to_unstructured_grid().cells_dict[5], cells)

    blocked = planish.smooth(mesh, flip=True, target="shape").report
    assert blocked.flips == 0
    assert "flips_blocked" in [diagnostic.code for diagnostic in blocked.diagnostics]


def test_in_place_flips_spare_a_mesh_that_shares_arrays(sheared):
    points, cells = sheared
    surface = pyvista.PolyData.from_regular_faces(points.copy(), cells, deep=True)
    expected = planish.smooth(points, cells, flip=True, target="shape")
    for mesh in surface, surface.cast_to_unstructured_grid():
        twin = mesh.copy(deep=False)
        assert planish.smooth(twin, flip=True, target="shape", inplace=True).mesh is twin
        for one, (nodes, triangles) in (mesh, sheared), (twin, (expected.points, expected.cells)):
            assert_array_equal(one.points, nodes)
            assert_array_equal(one.cast_to_unstructured_grid().cells_dict[5], triangles)


def test_a_cell_that_is_listed_twice_is_flipped_twice(sheared):
    points, cells = sheared
    twice = np.c_[cells, cells[:, ::-1]].reshape(-1, 3)
    tags = {"gmsh:physical": [np.tile([1, 2], len(cells))], "gmsh:geometrical": [np.ones(len(twice), int)]}
    result = planish.smooth(meshio.Mesh(points, [("triangle", twice)], cell_data=tags), flip=True, target="shape")
    assert result.report.flips > 50
    assert_array_equal(result.mesh.cells[0].data, np.c_[result.cells, result.cells[:, ::-1]].reshape(-1, 3))


def test_a_file_is_flipped_and_written_back(sheared, command, tmp_path):
    meshio.Mesh(sheared[0][:, :2], [("triangle", sheared[1])]).write(tmp_path / "in.mesh")
    mesh = planish.read(tmp_path / "in.mesh")
    planish.write(planish.smooth(mesh, flip=True, target="shape").mesh, tmp_path / "ours.mesh")
    assert_array_equal(mesh.cells, sheared[1])
    assert command(tmp_path / "in.mesh", tmp_path / "out.mesh", "--flip", "--target=shape")["change"]["flips"] > 50
    assert (tmp_path / "ours.mesh").read_bytes() == (tmp_path / "out.mesh").read_bytes()
