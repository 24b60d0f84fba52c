"""Runs the plugin, the side-by-side script and a history in a real ParaView, and keeps the screenshots.

ParaView is PLANISH_PVPYTHON, or else the `pvpython` on the path. PLANISH_BUILD names a finished build.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import meshes
import meshio
import numpy as np
import pytest
from PIL import Image

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("PLANISH_BUILD", SOURCE / "build")).resolve()
SHOTS = BUILD / "screenshots"
PVPYTHON = os.environ.get("PLANISH_PVPYTHON") or shutil.which("pvpython")

pytestmark = pytest.mark.skipif(not PVPYTHON, reason="no ParaView: set PLANISH_PVPYTHON")


def pvpython(script, *arguments):
    SHOTS.mkdir(exist_ok=True)
    # Without -noreset, the server restarts between ParaView's connections and drops one now and then.
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1600x1200x24 -noreset"] if shutil.which("xvfb-run") else []
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [BUILD / "python", Path(__file__).parent]))}
    done = subprocess.run([*screen, PVPYTHON, script, *arguments], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def smooth(*arguments, source=SOURCE / "data/plate.vtu"):
    command = [BUILD / "bin/planish", "smooth", source, "--json", *arguments]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def warm_pixels(path):
    """How many pixels of each half of a screenshot have the colours of poor cells."""
    red, _, blue = np.asarray(Image.open(path).convert("RGB"), int).T
    return [int(half.sum()) for half in np.array_split(red - blue > 100, 2)]


def test_the_plugin(tmp_path):
    smooth("-o", tmp_path / "out.vtu")
    done = pvpython(Path(__file__).with_name("run_plugin.py"), tmp_path / "out.npy", SHOTS / "plugin.png")
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), meshio.read(tmp_path / "out.vtu").points)
    assert 'Planish Smooth: there is no point array "absent"' in done.stderr
    assert "cannot change their number; try Metric Scale 'fit'" in done.stderr
    assert "lengths in metres; clear Lon Lat, or Metric Array and Adapt Array" in done.stderr
    before, after = warm_pixels(SHOTS / "plugin.png")
    assert before > 2 * after


@pytest.mark.parametrize(
    ("kind", "panel", "flags"),
    [
        ("sphere", {"FeatureAngle": 40, "MaxDeviation": 0.05}, ["--feature-angle=40", "--max-deviation=0.05"]),
        ("second_order", {}, []),
        ("polygons", {}, []),
    ],
)
def test_the_plugin_on_other_kinds_of_mesh(tmp_path, kind, panel, flags):
    source, shot = tmp_path / "in.vtu", SHOTS / f"{kind}.png"
    getattr(meshes, kind)().write(source)
    smooth("-o", tmp_path / "out.vtu", *flags, source=source)
    script = Path(__file__).with_name("run_on_file.py")
    done = pvpython(script, source, json.dumps(panel), tmp_path / "out.npy", shot)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), meshio.read(tmp_path / "out.vtu").points)
    assert ("the NaN colour" in done.stderr) == (kind == "polygons")
    width, height = (picture := Image.open(shot)).size
    before, after = (picture.crop((left, 30, left + width // 2, height * 0.6)) for left in (0, width // 2))
    assert before.getcolors(100) is None and after.getcolors(100) is None, "a view is blank"
    assert np.mean(np.asarray(before) != np.asarray(after)) > 0.05


def test_side_by_side(tmp_path):
    smooth("-o", tmp_path / "out.vtu")
    shot, state = SHOTS / "side-by-side.png", tmp_path / "view.pvsm"
    pvpython(SOURCE / "apps/paraview/side_by_side.py", tmp_path / "out.vtu", "--screenshot", shot, "--state", state)
    before, after = warm_pixels(shot)
    assert before > 2 * after
    assert "planish_quality_before" in state.read_text()


def test_a_history_plays(tmp_path):
    report = smooth("-o", tmp_path / "out.vtu", "--history", tmp_path / "run.pvd", "--every", "2")
    worst = json.loads(pvpython(Path(__file__).with_name("play_history.py"), tmp_path / "run.pvd", SHOTS).stdout)
    assert len(worst) > 2
    assert (worst[0], worst[-1]) == pytest.approx((report["before"]["min"], report["after"]["min"]))
    assert Image.open(SHOTS / "history-first.png").tobytes() != Image.open(SHOTS / "history-last.png").tobytes()


def test_the_pieces_of_planish_mpi_open_as_one_mesh(tmp_path, monkeypatch):
    if not (BUILD / "bin/planish-mpi").exists():
        pytest.skip("no MPI")
    monkeypatch.chdir(tmp_path)
    meshes.in_pieces(meshes.grid(9), 3)
    command = ["mpiexec", "-n", "2", BUILD / "bin/planish-mpi", "smooth", "in.pvtu", "-o", "out.pvtu", "--json"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    done = pvpython(Path(__file__).parent / "open_pieces.py", "out.pvtu")
    found = json.loads(done.stdout)
    assert (found["cells"], found["planish_quality"][0], found["GlobalIds"]) == (128, report["after"]["min"], [0, 80])
    assert not done.stderr
