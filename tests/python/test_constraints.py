"""What holds nodes in a file holds them in a meshio or VTK mesh too: sets, blocks, markers, models and ghosts."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import meshio
import numpy as np
import pytest
import pyvista
from numpy.testing import assert_allclose, assert_array_equal

import planish

CASES = Path(__file__).parents[1] / "io/cases"
Grid = Callable[..., tuple[Any, Any]]
Command = Callable[..., dict[str, Any]]


def fixed(result: planish.Result) -> set[int]:
    return set(np.flatnonzero(result.colors < 0).tolist())


def codes(result: planish.Result) -> list[str]:
    return [diagnostic.code for diagnostic in result.report.diagnostics]


def through_vtk(path: Path) -> Any:
    """The mesh as ParaView gets it from a file that meshio has converted."""
    mesh = meshio.read(path)
    mesh.cell_sets = {}
    return pyvista.from_meshio(mesh)


def test_a_fibre_keeps_its_area() -> None:
    def area(mesh: meshio.Mesh) -> float:
        x, y = mesh.points[mesh.cells[0].data, :2].T
        return float((x * np.roll(y, 1, 0) - y * np.roll(x, 1, 0)).sum() / 2)

    with_sets = meshio.read(CASES / "inclusion.inp")
    with_blocks = meshio.Mesh(with_sets.points, with_sets.cells)
    for mesh in with_sets, with_blocks:
        assert area(planish.smooth(mesh, target="shape").mesh) == pytest.approx(area(mesh), rel=1e-12)
        assert area(planish.smooth(mesh, target="shape", regions="none").mesh) != pytest.approx(area(mesh), rel=0.01)


def test_sets_may_overlap_and_nest(grid: Grid) -> None:
    points, quads = grid(quads=True)
    sets = {"a": [np.arange(55)], "b": [np.arange(33, 88)], "all": [np.arange(121)]}
    mesh = meshio.Mesh(points, [("quad", quads)], cell_sets=sets | {"both": [sets["a"], sets["b"]]})
    regions = np.digitize(np.arange(121), [33, 55, 88])
    assert fixed(planish.smooth(mesh)) == fixed(planish.smooth(points, quads, regions=regions))
    assert fixed(planish.smooth(mesh, pin="both")) >= set(range(108))


def test_a_change_of_type_starts_a_region_only_in_exodus(grid: Grid) -> None:
    points, quads = grid(quads=True)
    mesh = meshio.Mesh(points, [("quad", quads[:55]), ("triangle", grid()[1][110:])])
    plain = fixed(planish.smooth(mesh))
    mesh.info = []
    assert fixed(planish.smooth(mesh)) - plain == set(range(61, 71))
    mesh.info, mesh.cell_sets = None, {"misplaced": [np.arange(132), np.arange(132)]}
    assert fixed(planish.smooth(mesh)) - plain == set(range(61, 71))
    with pytest.raises(planish.MeshError, match="'misplaced' refers to cells that block 0 lacks"):
        planish.smooth(mesh, pin="misplaced")


@pytest.mark.parametrize(
    ("name", "read"),
    [
        *(
            (name, read)
            for name in (
                "su2_marker_junction.su2",
                "su2_per1_per2.su2",
                "gmsh_embedded_curve.msh",
                "gmsh_curve_in_two_groups_4.1.msh",
            )
            for read in (planish.read, meshio.read, through_vtk)
        ),
        ("gmsh22_reversed_second_group.msh", meshio.read),
        ("material.vtk", meshio.read),
        ("blanked_obstacle.vts", pyvista.read),
        ("ghost_pieces/piece0.vtu", pyvista.read),
        ("ghost_pieces/piece0.vtu", meshio.read),
        ("GlobalIds_float64.vtk", pyvista.read),
        ("roles_tangents.vtu", pyvista.read),
    ],
)
def test_every_way_in_gives_the_commands_result(
    command: Command, tmp_path: Path, name: str, read: Callable[[Path], Any]
) -> None:
    report = command(CASES / name, tmp_path / "out.vtu", "--boundary=slide")
    expected = pyvista.read(tmp_path / "out.vtu")
    result = planish.smooth(read(CASES / name), boundary="slide")
    assert result.report.cells == report["cells"]
    assert codes(result) == [diagnostic["code"] for diagnostic in report["diagnostics"]]
    assert_array_equal(result.colors, expected["planish_color"])
    assert_array_equal(result.points[:, :2], expected.points[:, :2])
    if read is pyvista.read:
        for array in pyvista.read(CASES / name).point_data:
            assert_array_equal(result.mesh.point_data[array], expected.point_data[array])


def test_a_node_between_su2_markers_does_not_slide() -> None:
    mesh = meshio.read(CASES / "su2_marker_junction.su2")
    mesh.points[3, 0] += 0.3  # the two markers of this side are no longer copies
    assert fixed(planish.smooth(mesh, boundary="slide")) & set(range(7)) == {0, 3, 6}


def test_normals_keep_their_length_and_ids_their_values() -> None:
    mesh = pyvista.read(CASES / "roles_tangents.vtu")
    smoothed = planish.smooth(mesh).mesh
    for name in "n", "tg":
        assert (smoothed[name] != mesh[name]).any()
        assert_allclose(np.linalg.norm(smoothed[name], axis=1), 1, rtol=1e-14)
    assert_array_equal(planish.smooth(pyvista.read(CASES / "GlobalIds_float64.vtk")).mesh["id"], np.arange(49))


def test_periodic_markers_are_named_only_where_nodes_slide() -> None:
    mesh = planish.read(CASES / "su2_per1_per2.su2")
    assert "periodic_pinned" in codes(planish.smooth(mesh, boundary="slide"))
    assert "periodic_pinned" not in codes(planish.smooth(mesh))


def test_pins_by_name(tmp_path: Path) -> None:
    path = CASES / "gmsh_curve_in_two_groups_4.1.msh"
    meshio.write(old := tmp_path / "old.msh", meshio.read(path), file_format="gmsh22", binary=False)
    plain = fixed(planish.smooth(planish.read(path), boundary="slide"))
    assert fixed(planish.smooth(planish.read(path, pin="heater"), boundary="slide")) - plain == {5, 6}
    mesh = meshio.read(path)
    assert fixed(planish.smooth(mesh, pin="heater", boundary="slide")) - plain == {5, 6}
    mesh.point_sets = {"probe": np.array([30]), "astray": np.array([43])}
    assert fixed(planish.smooth(mesh, pin=["heater", "probe"], boundary="slide")) - plain == {5, 6, 30}
    for pin in "walls", 2:
        assert fixed(planish.smooth(meshio.read(old), pin=pin, boundary="slide")) == set(range(19))

    with pytest.raises(planish.ArgumentError, match=r'"heter".*the mesh has "walls", "heater", "probe"'):
        planish.smooth(mesh, pin="heter")
    with pytest.raises(planish.MeshError, match='the set "astray" refers to node 43'):
        planish.smooth(mesh, pin="astray")
    with pytest.raises(TypeError, match="pin must be a name"):
        planish.smooth(mesh, pin=np.zeros(43, bool))
    with pytest.raises(planish.ArgumentError, match=r"give pin to planish\.read"):
        planish.smooth(planish.read(path), pin="heater")
    with pytest.raises(planish.ArgumentError, match="give flags as pinned"):
        planish.smooth(mesh.points, mesh.cells[-1].data, pin="heater")


def test_a_physical_group_is_found_whatever_its_sign_and_the_regions(grid) -> None:
    points, cells = grid()
    bottom, top = (np.column_stack([row[:-1], row[1:]]) for row in (np.arange(12), np.arange(132, 144)))
    tags = {"gmsh:physical": (2, -1, 9), "gmsh:geometrical": (1, 3, 1)}
    blocks = [("line", bottom), ("line", top), ("triangle", cells)]
    cell_data = {name: [np.full(len(b), tag) for tag, (_, b) in zip(tags[name], blocks, strict=True)] for name in tags}
    everything = [None, None, np.arange(len(cells))]
    for cell_sets in {}, {"steel": everything, "all": everything}:
        mesh = meshio.Mesh(points, blocks, cell_data=cell_data, field_data={"lid": np.array([1, 1])})
        mesh.cell_sets = cell_sets
        for pin in "lid", 1:
            held = fixed(planish.smooth(mesh, pin=pin, boundary="slide"))
            assert set(top.flat) <= held and 5 not in held


def test_a_gmsh_mesh_whose_lines_were_taken_out() -> None:
    whole = meshio.read(CASES / "gmsh_curve_in_two_groups_4.1.msh")
    mesh = meshio.read(CASES / "gmsh_curve_in_two_groups_4.1.msh")
    mesh.cells, mesh.cell_data = mesh.cells[-1:], {name: parts[-1:] for name, parts in mesh.cell_data.items()}
    assert_array_equal(planish.smooth(mesh).points, planish.smooth(whole).points)


def test_names_alone_make_neither_ids_nor_regions(grid) -> None:
    points, cells = grid()
    mesh = meshio.Mesh(points, [("triangle", cells)], {"I_d": 1.5 * points[:, 0]}, {"ZoneID": [np.arange(len(cells))]})
    result = planish.smooth(mesh)
    assert_array_equal(result.points, planish.smooth(points, cells).points)
    assert_allclose(result.mesh.point_data["I_d"], 1.5 * result.points[:, 0])
