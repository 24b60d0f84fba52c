"""Curved surfaces, tilted planes, polygons and cells of second order."""

import meshio
import numpy as np
import pytest
import pyvista
from meshes import polygons, second_order, sphere, tilted
from numpy.testing import assert_array_equal

import planish


@pytest.mark.parametrize(("make", "order"), [(sphere, 1), (tilted, 1), (polygons, 1), (second_order, 2)])
def test_each_way_in_gives_the_commands_bits(command, tmp_path, make, order):
    mesh = make()
    mesh.write(tmp_path / "in.vtu")
    report = command(tmp_path / "in.vtu", tmp_path / "out.vtu")
    expected = meshio.read(tmp_path / "out.vtu")
    assert (expected.points != mesh.points).any()

    points, cells = mesh.points, mesh.cells[0].data
    flat = {"cells": cells.ravel(), "offsets": np.arange(len(cells) + 1) * cells.shape[1]}
    for result in (
        planish.smooth(points, cells, order=order, assess=True),
        planish.smooth(points, **flat, order=order, assess=True),
        planish.smooth(mesh, assess=True),
        planish.smooth(pyvista.read(tmp_path / "in.vtu"), assess=True),
    ):
        assert_array_equal(result.points, expected.points)
        assert_array_equal(np.nan_to_num(result.quality, nan=1), expected.cell_data["planish_quality"][0])
        after = result.report.after
        assert (after.surface, after.left_out) == (report["after"]["surface"], report["after"]["left_out"])
        assert result.report.change.deviation == report["change"]["deviation"]

    planish.Smoother(points, cells, order=order).smooth()
    assert_array_equal(points, expected.points)


@pytest.mark.parametrize(("make", "name"), [(sphere, "in.off"), (polygons, "in.obj"), (second_order, "in.msh")])
def test_a_file_gives_the_commands_bytes(command, tmp_path, make, name):
    source, given = tmp_path / name, make()
    given.write(source, file_format="gmsh22" if name.endswith("msh") else None)
    command(source, expected := source.with_stem("command"))
    mesh = planish.read(source)
    assert mesh.offsets is None and mesh.order == (2 if make is second_order else 1)
    assert_array_equal(mesh.cells, given.cells[0].data)
    planish.write(planish.smooth(mesh).mesh, ours := source.with_stem("python"))
    assert ours.read_bytes() == expected.read_bytes()


def test_a_triangle_and_a_pentagon_are_not_two_quads(tmp_path):
    (tmp_path / "in.off").write_text("OFF\n6 2 0\n0 0 0\n2 0 0\n3 1 0\n1 2 0\n-1 1 0\n1 -1 0\n5 0 1 2 3 4\n3 0 5 1\n")
    assert planish.read(tmp_path / "in.off").offsets.tolist() == [0, 5, 8]


def test_polygonal_data_keeps_its_type():
    mesh = sphere()
    result = planish.smooth(pyvista.PolyData.from_regular_faces(mesh.points, mesh.cells[0].data), flip=True)
    assert isinstance(result.mesh, pyvista.PolyData) and result.report.after.surface
    assert_array_equal(result.mesh.points, planish.smooth(mesh, flip=True).points)


def test_a_group_of_curved_lines_is_no_group_of_faces():
    mesh = second_order()
    cells = mesh.cells[0].data
    tags = [np.array([1]), np.ones(len(cells), int)]
    blocks = [("line3", cells[12:13, [0, 1, 3]]), ("triangle6", cells)]
    mesh = meshio.Mesh(mesh.points, blocks, cell_data={"gmsh:physical": tags}, field_data={"rib": np.array([1, 1])})
    result = planish.smooth(mesh, pin="rib")
    assert (result.colors[cells[12, [0, 1, 3]]] == -1).all() and result.report.free_nodes > 0


def test_the_order_is_never_guessed():
    mesh = second_order()
    points, cells = mesh.points, mesh.cells[0].data
    for given in {"cells": cells}, {"cells": cells.ravel(), "offsets": 6 * np.arange(len(cells) + 1)}:
        with pytest.raises(planish.ArgumentError, match="need order=2"):
            planish.smooth(points, **given)
    with pytest.raises(planish.ArgumentError, match="order is 3"):
        planish.smooth(points, cells, order=3)
    with pytest.raises(TypeError, match="order must be an integer"):
        planish.smooth(points, cells, order="2")
    with pytest.raises(planish.ArgumentError, match="order cannot be given with a mesh"):
        planish.smooth(mesh, order=2)


def test_a_bed_has_a_limit_and_figures(grid, command, tmp_path):
    points, cells = grid()
    depth = 5 * np.sin(9 * points[:, 0]) + 3
    mesh = meshio.Mesh(np.c_[points, 0 * depth], [("triangle", cells)], point_data={"depth": depth})
    mesh.write(tmp_path / "in.vtu")
    report = command(tmp_path / "in.vtu", tmp_path / "out.vtu", "--max-change", "depth=0.05", "--target", "orthogonal")
    options = {"max_change": {"depth": 0.05}, "target": "orthogonal", "assess": True}
    for result in planish.smooth(points, cells, fields={"depth": depth}, **options), planish.smooth(mesh, **options):
        assert_array_equal(result.points[:, :2], meshio.read(tmp_path / "out.vtu").points[:, :2])
        assert 0 < result.report.change.depth == report["change"]["depth"] <= 0.05
        assert result.report.after.mean_cosine == report["after"]["mean_cosine"]
    assert planish.quality(mesh, assess=True).min_time_step == report["before"]["min_time_step"]
    assert planish.smooth(points, cells, assess=True).report.change.depth is None
    for limits, cause in ({"bed": 1}, "no field 'bed'"), ({"depth": 0}, "above 0"):
        with pytest.raises(planish.ArgumentError, match=cause):
            planish.smooth(mesh, max_change=limits)
