"""planish-mpi, against the command on the same mesh in one piece."""

import json
import xml.etree.ElementTree as xml
from pathlib import Path

import meshes
import meshio
import numpy as np
import pytest
from harness import COMMAND, METRIC, PLATE, planish, report


def spread(ranks, *words, status=0):
    return planish("-n", ranks, f"{COMMAND}-mpi", *words, status=status, command=Path("mpiexec"))


def pieces_of(name):
    return [piece.get("Source") for piece in xml.parse(name).iter("Piece")]


def check_same_as_whole(ranks, *options):
    found = json.loads(spread(ranks, "smooth", "in.pvtu", "-o", "out.pvtu", "--json", *options).stdout)
    alone = report("smooth", "whole.vtu", "-o", "alone.vtu", *options)
    assert [key for key in alone if alone[key] != found[key]] == ["input", "output", "seconds"]
    whole = meshio.read("alone.vtu")
    for name in pieces_of("out.pvtu"):
        if 'NumberOfPoints="0"' in Path(name).read_text():
            continue
        piece = meshio.read(name)
        ids = piece.point_data["GlobalIds"]
        assert np.array_equal(piece.points, whole.points[ids])
        assert all(np.array_equal(piece.point_data[name], values[ids]) for name, values in whole.point_data.items())
    return found


def with_solution(mesh):
    mesh.point_data["speed"] = np.sin(mesh.points[:, 0])
    return mesh


@pytest.mark.parametrize(("ranks", "pieces", "ghosts"), [(1, 3, False), (2, 5, True), (5, 3, True)])
def test_any_number_of_ranks_gives_the_bits_of_one_process(ranks, pieces, ghosts, backend):
    meshes.in_pieces(with_solution(meshio.read(PLATE)), pieces, ghosts=ghosts)
    found = check_same_as_whole(ranks, "--backend", backend)
    assert found["after"]["worst"] > found["before"]["worst"]
    assert pieces_of("out.pvtu") == [f"out_{k}.vtu" for k in range(pieces)]
    declared = {array.get("Name"): array.get("type") for array in xml.parse("out.pvtu").iter("PDataArray")}
    assert {"GlobalIds": "Int64", "planish_quality": "Float64", "planish_color": "Int32"}.items() <= declared.items()


def test_a_metric():
    meshes.in_pieces(meshio.read(METRIC), 4)
    check_same_as_whole(2, "--metric", "metric", "--sweeps", 40)


def test_regions_that_only_the_whole_mesh_shows():
    mesh = meshes.grid(9)
    right = mesh.points[mesh.cells[0].data, 0].mean(1) > 4
    mesh.cell_data = {"region": [np.ones(len(right), np.int32)], "material": [right.astype(np.int32)]}
    meshes.in_pieces(mesh, 2)
    assert check_same_as_whole(2)["regions_from"] == "material"


def test_the_summary_of_a_layer_and_a_copy_with_qualities():
    meshes.in_pieces(meshio.read(meshes.wall_layer(Path("layer.vtu"), 0.2)), 3)
    found = spread(2, "quality", "in.pvtu", "-o", "q.pvtu", "--require", "min>=0.9", status=4)
    assert found.stdout.splitlines()[1:] == planish("quality", "whole.vtu").stdout.splitlines()[1:]
    assert "target" in found.stdout and "planish: missed:" in found.stderr
    assert "planish_quality" in meshio.read("q_2.vtu").cell_data


def test_in_place_with_an_empty_piece_and_the_lists_own_data():
    meshes.in_pieces(meshes.grid(8), 2)
    Path("void.vtu").write_text(
        '<VTKFile type="UnstructuredGrid"><UnstructuredGrid><Piece NumberOfPoints="0" NumberOfCells="0"/>'
        "</UnstructuredGrid></VTKFile>"
    )
    array = '<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">2.5</DataArray>'
    time = f"<FieldData>{array}</FieldData>"
    listed = Path("in.pvtu").read_text()
    Path("in.pvtu").write_text(listed.replace("<Piece", f'{time}<Piece Source="void.vtu"/><Piece', 1))
    check_same_as_whole(3)
    assert xml.parse("out.pvtu").find(".//FieldData/DataArray").text == "2.5"
    spread(2, "smooth", "in.pvtu", "-o", "in.pvtu", "-q")
    assert pieces_of("in.pvtu") == ["void.vtu", "piece0.vtu", "piece1.vtu"]
    assert Path("piece1.vtu").read_bytes() == Path("out_2.vtu").read_bytes()


def test_a_role_that_only_the_list_gives_and_a_piece_of_ghosts_alone():
    meshes.in_pieces(meshes.grid(8), 2, ghosts=True)
    for source, name in [(0, "piece0.vtu"), (1, "piece1.vtu"), (1, "ghosts.vtu")][::-1]:
        piece = meshio.read(f"piece{source}.vtu")
        piece.point_data["gid"] = piece.point_data.pop("GlobalIds")
        piece.cell_data["vtkGhostType"][0] = piece.cell_data["vtkGhostType"][0] | np.uint8(name == "ghosts.vtu")
        piece.write(name)
    more = '<PPointData GlobalIds="gid"/><Piece Source="ghosts.vtu"/><Piece'
    Path("in.pvtu").write_text(Path("in.pvtu").read_text().replace("<Piece", more, 1))
    spread(2, "smooth", "in.pvtu", "-o", "out.pvtu")
    ghosts, owners = meshio.read("out_0.vtu"), meshio.read("out_2.vtu")
    assert np.array_equal(ghosts.points, owners.points) and ghosts.cell_data.keys() == owners.cell_data.keys()
    assert json.loads(spread(1, "quality", "out.pvtu", "--json").stdout)["nodes"] == 64


def changed(change):
    def spoil():
        mesh = meshio.read("piece2.vtu")
        change(mesh)
        mesh.write("piece2.vtu")

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda: Path("piece2.vtu").unlink(), 'piece2.vtu", which is missing'),
        (changed(lambda mesh: mesh.point_data.pop("GlobalIds")), "piece2.vtu: the piece has no point array GlobalIds"),
        (changed(lambda mesh: mesh.point_data["GlobalIds"].__isub__(1)), "the global ids disagree"),
        (changed(lambda mesh: mesh.point_data.update(p=mesh.points[:, 0])), "piece2.vtu has the fields"),
        (lambda: Path("out_2.vtu").mkdir(), "out_2.vtu"),
        (lambda: Path("in.pvtu").write_bytes(PLATE.read_bytes()), "give a .pvtu file"),
    ],
)
def test_a_fault_of_one_piece_is_told_once_and_nothing_is_written(spoil, cause):
    meshes.in_pieces(meshes.grid(8), 3)
    spoil()
    before = sorted(Path().iterdir())
    told = spread(2, "smooth", "in.pvtu", "-o", "out.pvtu", status=1).stderr
    assert told.count("planish: error:") == 1 and cause in told
    assert sorted(Path().iterdir()) == before


def test_another_list_does_not_replace_the_inputs_pieces():
    meshes.in_pieces(meshes.grid(8), 2)
    spread(1, "smooth", "in.pvtu", "-o", "out.pvtu")
    Path("out.pvtu").rename("next.pvtu")
    assert "it is a piece of next.pvtu" in spread(1, "smooth", "next.pvtu", "-o", "out.pvtu", status=1).stderr


@pytest.mark.parametrize("option", [["--flip"], ["--boundary", "slide"], ["--plot", "a.svg"]])
def test_other_options_are_refused_by_name(option):
    told = spread(1, "smooth", "in.pvtu", "-o", "out.pvtu", "--method", "optimize", *option, status=2).stderr
    assert f"{option[0]} cannot be combined with MPI" in told
    assert option[0] not in spread(1, "smooth", "--help").stdout
