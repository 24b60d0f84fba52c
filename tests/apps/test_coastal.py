"""The coastal recipe of the manual, and the options and figures that go with it."""

import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import COMMAND, ESTUARY, PLATE, ROOT, planish, report, serving
from meshes import coastal, grid

GRID = ESTUARY / "hgrid.gr3"


def columns(path):
    return np.loadtxt(path, skiprows=2, max_rows=int(Path(path).read_text().splitlines()[1].split()[1]))[:, 1:]


def test_the_recipe():
    recipe = re.search(r"```sh\n(.*?)```", (ROOT / "docs/coastal.md").read_text(), re.S)[1]
    Path("data").symlink_to(ROOT / "data")
    path = {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", recipe], env=os.environ | path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert 0.1 < float(re.search(r"The bed changed by up to ([\d.]+) at the old nodes", done.stdout)[1]) <= 0.3
    names = "hgrid.gr3", "hgrid.ll", "drag.gr3", "adv.gr3"
    (was, degrees_was, drag_was, _), (now, degrees, drag, flags) = (
        [columns(folder / name) for name in names] for folder in (ESTUARY, Path("smoothed"))
    )
    assert np.abs((degrees - degrees_was)[:, :2] * (77_300, 111_200) - (now - was)[:, :2]).max() < 0.1
    assert (degrees[:, 2] == now[:, 2]).all() and (drag[:, :2] == now[:, :2]).all()
    assert not np.isin(drag[:, 2], drag_was[:, 2]).all() and set(flags[:, 2]) == {0, 1}


def test_degrees_of_another_version_of_the_grid_are_named():
    planish("smooth", GRID, "-o", "smooth.gr3")
    Path("again").mkdir()
    said = report("smooth", "smooth.gr3", "-o", "again/hgrid.gr3", "--companion", ESTUARY / "hgrid.ll")
    assert [told["code"] for told in said["diagnostics"]] == ["companion_mismatch"]


def test_the_figures_of_a_bed_are_gates():
    said = report("smooth", GRID, "-o", "out.gr3", "--require", "change.depth<=0.3", status=4)
    assert said["missed"] == [{"require": "change.depth<=0.3", "value": said["change"]["depth"]}]
    assert round(said["change"]["depth"], 1) == 0.9
    assert said["change"]["wet_dry"] == ((columns(GRID)[:, 2] > 0) != (columns("out.gr3")[:, 2] > 0)).sum()
    again = report("quality", "out.gr3", "--require", "min_time_step>=1e6", status=4)
    assert again["before"]["min_time_step"] == pytest.approx(said["after"]["min_time_step"])


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--require", "min_time_step>=1"], 1, "needs depths"),
        (["--require", "change.volume<=1"], 1, "needs depths"),
        (["--require", "max_cosine<=0.02"], 1, "--target orthogonal"),
        (["--max-change", "depth=1"], 1, "no point field 'depth'"),
        (["--max-change", "depth"], 2, "FIELD=X"),
        (["--max-change", "depth=0"], 2, "above 0"),
    ],
)
def test_what_a_mesh_does_not_have_is_refused(options, status, cause):
    assert cause in planish("smooth", PLATE, "-o", "out.vtu", *options, status=status).stderr
    assert not Path("out.vtu").exists()


def test_orthogonality_is_reported_only_where_it_is_measured(backend):
    assert "max_cosine" not in report("quality", PLATE)["before"]
    said = report("smooth", PLATE, "-o", "out.vtu", "--target", "orthogonal", "--backend", backend)
    assert said["target"] == "orthogonal" and said["after"]["skewed_edges"] < said["before"]["skewed_edges"] / 20
    measured = report("quality", "out.vtu", "--target", "orthogonal")["before"]
    assert measured["mean_cosine"] == pytest.approx(said["after"]["mean_cosine"])


def test_the_service_takes_a_limit(tmp_path):
    with serving(tmp_path) as server:
        answer = server.ask("/v1/smooth?max-change=depth=0.3", GRID.read_bytes())
    planish("smooth", GRID, "-o", "out.gr3", "--max-change", "depth=0.3")
    assert answer.body == Path("out.gr3").read_bytes() and answer.report["change"]["depth"] <= 0.3


def test_a_mesh_across_the_date_line_is_drawn_in_one_piece():
    pictures = []
    for west in 10, 177.5:
        mesh = grid(6)
        mesh.points[:, 0] = (mesh.points[:, 0] + west + 180) % 360 - 180
        planish("smooth", coastal(mesh, Path("in.gr3")), "-o", "out.gr3", "--lonlat", "--plot", "plot.svg")
        paths = ElementTree.parse("plot.svg").find(".//{*}svg").findall(".//{*}path[@fill]")
        pictures.append(sorted(path.get("d") for path in paths))
    assert pictures[0] == pictures[1] != []
