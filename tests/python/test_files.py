"""planish.read and planish.write."""

import copy
import os
import pickle
from pathlib import Path

import meshio
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from test_selafin import XY, selafin

import planish

SAMPLES = Path(__file__).parents[1] / "io" / "samples"
FORMATS = ["plate-2.2.msh", "plate-4.1-big.msh", "plate.mesh", "plate-1.meshb", "plate-4.meshb", "plate.su2"]
FORMATS += ["plate.14", "plate.2dm", "plate.ele"]


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_companions_come_out_as_from_the_command(command, tmp_path):
    flags = tmp_path / "flags.sol"
    flags.write_text("Dimension 2 SolAtVertices 12 1 1 " + "0 1 " * 6 + "End\n")
    for folder in "theirs", "ours":
        (tmp_path / folder).mkdir()
    command(SAMPLES / "model.slf", tmp_path / "theirs/model.slf", "--companion", flags)
    mesh = planish.smooth(planish.read(SAMPLES / "model.slf", companions=flags)).mesh
    planish.write(mesh, tmp_path / "ours/model.slf")
    assert files_in(tmp_path / "ours") == files_in(tmp_path / "theirs")
    assert (set(mesh.fields["flags.sol"]), mesh.origin) == ({0, 1}, (0, 0, 0))


@pytest.mark.parametrize(
    ("name", "reading", "smoothing"),
    [
        *((name, {}, {"boundary": boundary}) for name in FORMATS for boundary in ("fixed", "slide")),
        *((name, {"regions": "none", "pinned": "none"}, {"boundary": "slide"}) for name in FORMATS),
        ("plate.14", {"carry": "depth"}, {"lonlat": True}),
        ("plate.mesh", {"metric_file": SAMPLES / "size.sol", "regions": "none"}, {}),
        ("plate.su2", {"metric_file": SAMPLES / "tensor.solb"}, {"metric_scale": "fit"}),
    ],
)
def test_the_commands_bytes_and_diagnostics(command, tmp_path, name, reading, smoothing):
    flags = []
    for keyword, value in (reading | smoothing).items():
        flags += ["--" + keyword.replace("pinned", "pin").replace("_", "-"), *([] if value is True else [value])]
    for folder in "theirs", "ours":
        (tmp_path / folder).mkdir()
    report = command(SAMPLES / name, tmp_path / "theirs" / name, *flags)
    mesh = planish.read(SAMPLES / name, **reading)
    result = planish.smooth(mesh, **smoothing)
    planish.write(result.mesh, tmp_path / "ours" / name)
    assert files_in(tmp_path / "ours") == files_in(tmp_path / "theirs")
    assert (result.report.free_nodes, result.report.after.min_cell) == (
        report["free_nodes"],
        report["after"]["min_cell"],
    )
    assert len(result.report.diagnostics) == len(report["warnings"])
    assert all(map(str.startswith, report["warnings"], (note.finding for note in result.report.diagnostics)))
    assert planish.quality(mesh, **smoothing).mean == report["before"]["mean"]


def test_the_input_stays_unless_it_is_smoothed_in_place():
    mesh = planish.read(SAMPLES / "plate.14")
    before = copy.deepcopy(mesh)
    result = planish.smooth(mesh)
    assert (result.mesh.points != before.points).any()
    assert (result.mesh.fields["depth"] != before.fields["depth"]).any()
    assert_array_equal(mesh.points, before.points)
    assert_array_equal(mesh.fields["depth"], before.fields["depth"])
    assert planish.smooth(mesh, inplace=True).mesh is mesh
    assert_array_equal(mesh.points, result.points)
    assert_array_equal(mesh.fields["depth"], result.fields["depth"])


def test_arrays_have_the_shapes_that_smooth_takes(tmp_path, grid):
    points, quads = grid(3, quads=True)
    triangles = grid(3)[1]
    for blocks, shape, offsets in [
        ([("triangle", triangles)], (8, 3), None),
        ([("quad", quads)], (4, 4), None),
        ([("triangle", triangles[:4]), ("quad", quads[2:])], (20,), [0, 3, 6, 9, 12, 16, 20]),
    ]:
        meshio.write(tmp_path / "in.mesh", meshio.Mesh(points, blocks))
        mesh = planish.read(tmp_path / "in.mesh")
        assert mesh.cells.shape == shape
        assert_array_equal(mesh.offsets, offsets)
        assert_array_equal(mesh.cells.ravel(), np.hstack([cells.ravel() for _, cells in blocks]))
        assert_array_equal(
            planish.smooth(mesh.points, mesh.cells, offsets=mesh.offsets).points, planish.smooth(mesh).points
        )
    kept = planish.read(tmp_path / "in.mesh").points  # outlives its mesh
    assert_array_equal(kept, np.column_stack([points, np.zeros(9)]))


def test_edits_are_written(tmp_path):
    mesh = planish.read(SAMPLES / "plate.14")
    expected = mesh.points * 2 + [1, 2, 0]
    mesh.points *= 2
    mesh.points = mesh.points + np.array([1, 0, 0])
    mesh.points[:, 1] += 2
    mesh.fields["depth"][3] = -0.1
    planish.write(mesh, tmp_path / "out.14")
    again = planish.read(tmp_path / "out.14")
    assert_array_equal(again.points, expected)
    assert again.fields["depth"][3] == -0.1


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        (lambda mesh: mesh.cells.fill(0), ValueError),
        (lambda mesh: mesh.cells.setflags(write=True), ValueError),
        (lambda mesh: setattr(mesh, "cells", mesh.cells[1:]), AttributeError),
        (lambda mesh: setattr(mesh, "regions", [1]), AttributeError),
        (lambda mesh: setattr(mesh, "points", mesh.points[1:]), planish.ArgumentError),
        (lambda mesh: mesh.fields.update(u=mesh.points), AttributeError),
        (lambda mesh: mesh.points[5].fill(np.nan), planish.ArgumentError),
        (lambda mesh: mesh.points[5].fill(1), planish.FileError),  # the format has no z
    ],
)
def test_other_edits_are_refused(tmp_path, edit, error):
    mesh = planish.read(SAMPLES / "plate.14")
    with pytest.raises(error):
        edit(mesh)
        planish.write(mesh, tmp_path / "out.14")
    assert not files_in(tmp_path)


def test_arrays_go_to_smooth_and_names_to_read():
    mesh = planish.read(SAMPLES / "plate-2.2.msh", regions="none")
    free = np.flatnonzero(planish.smooth(mesh, boundary="slide").colors >= 0)
    pinned = planish.smooth(mesh, boundary="slide", pinned=np.arange(12) == free[0])
    assert_array_equal(np.flatnonzero(pinned.colors >= 0), free[1:])
    assert planish.smooth(mesh, metric=np.ones(12)).report.target == "metric"
    assert planish.smooth(mesh, regions=np.arange(12)).report.free_nodes == 0
    for keyword in "regions", "pinned", "metric", "carry":
        with pytest.raises(planish.ArgumentError, match=f"give {keyword} to planish.read"):
            planish.smooth(mesh, **{keyword: "none"})
    with pytest.raises(TypeError, match="pinned must be the name"):
        planish.read(SAMPLES / "plate.14", pinned=np.zeros(12))


def test_the_metric_follows_its_field(tmp_path):
    mesh = planish.read(SAMPLES / "plate.14")
    mesh.fields["depth"][:] = 1 + mesh.points[:, 0] ** 2
    planish.write(mesh, tmp_path / "in.14")
    smoothed = planish.smooth(planish.read(tmp_path / "in.14", metric="depth")).mesh
    assert (smoothed.fields["depth"] != mesh.fields["depth"]).any()
    planish.write(smoothed, tmp_path / "out.14")
    assert planish.quality(smoothed) == planish.quality(planish.read(tmp_path / "out.14", metric="depth"))


def test_what_reading_noticed(tmp_path):
    (tmp_path / "cut.mesh").write_text((SAMPLES / "plate.mesh").read_text().replace("End", ""))
    mesh = planish.read(tmp_path / "cut.mesh")
    assert [note.code for note in mesh.diagnostics] == ["maybe_truncated"]
    assert planish.smooth(mesh).report.diagnostics[:1] == mesh.diagnostics

    mesh = planish.read(SAMPLES / "plate.14")
    mesh.points += [10, 50, 0]
    planish.write(mesh, tmp_path / "sea.14")
    mesh = planish.read(tmp_path / "sea.14")
    assert "lonlat=True" in planish.smooth(mesh).report.warnings[0]
    assert not planish.smooth(mesh, lonlat=True).report.warnings


def test_threads(tmp_path):
    mesh = planish.read(SAMPLES / "plate.su2", threads=1)
    planish.write(mesh, tmp_path / "out.su2", threads=2)
    assert (tmp_path / "out.su2").read_bytes() == (SAMPLES / "plate.su2").read_bytes()
    with pytest.raises(planish.ArgumentError, match="threads"):
        planish.read(SAMPLES / "plate.su2", threads=-1)
    with pytest.raises(planish.ArgumentError, match="threads"):
        planish.write(mesh, tmp_path / "out.su2", threads=-1)


def test_any_kind_of_path(tmp_path):
    mesh = planish.read(str(SAMPLES / "plate.su2"))
    for path in tmp_path / "é.su2", os.fsencode(tmp_path) + b"/\xff.su2", tmp_path / os.fsdecode(b"\xfe.su2"):
        planish.write(mesh, path)
        assert_array_equal(planish.read(path).points, mesh.points)
    assert set(files_in(tmp_path).values()) == {(SAMPLES / "plate.su2").read_bytes()}
    with pytest.raises(planish.ArgumentError, match="name of a file"):
        planish.write(mesh, tmp_path / "a.su2\0b")
    with pytest.raises(TypeError):
        planish.read(3)


def test_faults_name_the_file_and_the_cause(tmp_path):
    (tmp_path / "bad.su2").write_text((SAMPLES / "plate.su2").read_text().replace("5 0 1 5", "5 0 1 12"))
    mesh = planish.read(SAMPLES / "plate.su2")
    for call, message in [
        (lambda: planish.read(tmp_path / "bad.su2"), "bad.su2: line 4: there is no node 12"),
        (lambda: planish.read(os.fsencode(tmp_path) + b"/\xff.msh"), "msh: No such file"),
        (lambda: planish.read(SAMPLES / "plate.14", metric="h"), 'plate.14: there is no point array "h"'),
        (lambda: planish.write(mesh, tmp_path / "out.msh"), r"its own format, SU2 \(.su2\)$"),
        (lambda: planish.write(mesh, tmp_path / "absent" / "out.su2"), "absent does not exist"),
    ]:
        with pytest.raises(planish.FileError, match=message) as caught:
            call()
        assert isinstance(caught.value, OSError)
        assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    with pytest.raises(TypeError, match=r"a mesh from planish\.read"):
        planish.write(meshio.read(SAMPLES / "plate.vtu"), tmp_path / "out.su2")
    assert [*files_in(tmp_path)] == ["bad.su2"]


def test_vtk_files_are_refused_with_what_to_do(tmp_path):
    for call, message in [
        (lambda: planish.read(SAMPLES / "plate.vtu"), "the file is VTK XML"),
        (lambda: planish.read(SAMPLES / "plate-4.2.vtk"), "the file is legacy VTK"),
        (lambda: planish.write(planish.read(SAMPLES / "plate.su2"), tmp_path / "out.vtu"), "would be a VTK file"),
    ]:
        with pytest.raises(planish.FileError, match=message + ".*use meshio or PyVista") as caught:
            call()
        assert caught.value.code == "needs_vtk"
    assert not files_in(tmp_path)


def test_a_reference_may_be_stored_from_another_origin(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mesh = planish.read(selafin(real="f8"))
    rest = planish.read(selafin(real="f8", xy=XY - [16, 0], parameters={2: 16}))
    assert planish.smooth(mesh, reference=rest, assess=True).report.change.move < 1e-12
