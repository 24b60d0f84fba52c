"""--flip."""

from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np
from harness import planish, report
from meshes import grid, saved


def sheared(**cell_data):
    mesh = grid(9)
    mesh.points[:, 0] += 0.5 * mesh.points[:, 1]
    mesh.cell_data = {name: [values] for name, values in cell_data.items()}
    return saved(mesh, Path("in.vtu"))


def test_flips_are_reported_and_shown(backend):
    line = ["smooth", sheared(), "-o", "out.vtu", "--flip", "--target=shape", "--backend", backend]
    said = report(*line, "--history", "run.pvd", "--every", 2, "--plot", "plot.svg")
    before, after = (meshio.read(name).cells[0].data for name in ("in.vtu", "out.vtu"))
    assert report("quality", "out.vtu")["before"]["mean"] == said["after"]["mean"] > said["before"]["mean"]
    assert said["after"]["max_valence"] == np.bincount(after.ravel()).max()
    text = planish(*line).stdout
    assert f"{said['change']['flips']} flipped edges" in text and "valence 6 -> " in text

    frames = [meshio.read(entry.get("file")) for entry in ElementTree.parse("run.pvd").iter("DataSet")]
    assert (frames[0].cells[0].data == before).all() and (frames[-1].cells[0].data == after).all()
    assert any(frame.cell_data["planish_flipped"][0].any() for frame in frames[:-1])
    for frame in frames:
        cells = frame.cells[0].data
        assert (frame.cell_data["planish_flipped"][0].ravel() == (cells != before).any(axis=1)).all()
        assert (frame.point_data["planish_valence"].ravel() == np.bincount(cells.ravel())).all()

    planish("smooth", "in.vtu", "-o", "out.vtu", "--target=shape", "--plot", "plain.svg")
    pictures = [ElementTree.parse(name).find(".//{*}svg") for name in ("plot.svg", "plain.svg")]
    assert ElementTree.tostring(pictures[0]) == ElementTree.tostring(pictures[1])  # both show the input


def test_reals_that_look_like_regions_are_not_averaged_in_silence():
    line = ["smooth", sheared(phase=np.repeat([1.0, 2.0], 64)), "-o", "out.vtu", "--flip"]
    assert "--flip averages" in planish(*line).stderr
    assert "--flip averages" not in planish(*line, "--carry", "phase").stderr


def test_an_array_that_numbers_the_cells_is_named_and_can_be_carried():
    line = ["smooth", sheared(number=np.arange(128)), "-o", "out.vtu", "--flip", "--target=shape"]
    said = report(*line)
    assert said["change"]["flips"] == 0
    (warning,) = (one["message"] for one in said["diagnostics"] if one["code"] == "flips_blocked")
    assert '"number"' in warning and "--carry" in warning
    assert report(*line, "--carry", "number")["change"]["flips"] > 0
    assert (meshio.read("out.vtu").cell_data["number"][0].ravel() == np.arange(128)).all()
