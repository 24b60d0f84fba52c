"""--history and --plot."""

import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
from harness import MIXED, PLATE, planish, report
from meshes import grid, polygons, saved, second_order, sphere, tilted, wall_layer


def frames(index):
    entries = ElementTree.parse(index).iter("DataSet")
    return {int(entry.get("timestep")): meshio.read(index.parent / entry.get("file")) for entry in entries}


def plotted(source, *options, status=0):
    said = report("smooth", source, "-o", "out.vtu", "--plot", "plot.svg", *options, status=status)
    return said, ElementTree.parse("plot.svg").getroot()


def outlines(picture):
    """The cells drawn in each panel: the whole mesh and the close-up before, then the same after."""
    panels = picture.findall(".//{*}svg")
    return [sum(path.get("d").count("z") for path in panel.findall(".//{*}path")) for panel in panels]


def drawn(panel):
    """The fill and the corners, in pixels, of each cell, in the order of painting."""
    for path in panel.findall(".//{*}path[@fill]"):
        for cell in path.get("d").split("z")[:-1]:
            yield path.get("fill"), np.reshape(re.findall(r"-?\d+", cell), (-1, 2)).astype(int).cumsum(axis=0) / 10


def area(corners):
    x, y = corners.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def first_panel(mesh, *options):
    return plotted(saved(mesh, Path("in.vtu")), "--sweeps=0", *options)[1].find(".//{*}svg")


def test_history_runs_from_the_input_to_the_output(backend):
    index = Path('<"a&b">.pvd')
    options = ["--sweeps", 10, "--tolerance", 0, "--backend", backend]
    planish("smooth", MIXED, "-o", "plain.vtu", *options)
    said = report("smooth", MIXED, "-o", "out.vtu", *options, "--history", index, "--every", 4)
    assert Path("out.vtu").read_bytes() == Path("plain.vtu").read_bytes()
    run = frames(index)
    assert list(run) == [0, 4, 8, 10]
    assert (run[0].points == meshio.read(MIXED).points).all()
    assert (run[10].points == meshio.read("out.vtu").points).all()
    assert (run[4].points != run[0].points).any() and (run[4].points != run[8].points).any()
    means = [np.concatenate(frame.cell_data["planish_quality"]).mean() for frame in run.values()]
    assert [means[0], means[-1]] == pytest.approx([said["before"]["mean"], said["after"]["mean"]], abs=1e-6)
    assert means[0] < means[1] <= 1


@pytest.mark.parametrize("make", [sphere, tilted, second_order, polygons])
def test_each_frame_is_a_mesh_of_the_inputs_kind_with_its_own_quality(make):
    mesh = make()
    planish("smooth", saved(mesh, Path("in.vtu")), "-o", "out.vtu", "--history", "run.pvd", "--every", 2)
    frame = frames(Path("run.pvd"))[2]
    assert frame.cells[0].type == mesh.cells[0].type and (frame.points != mesh.points).any()
    planish("quality", "run_frames/sweep_000002.vtu", "-o", "measured.vtu")
    measured = meshio.read("measured.vtu").cell_data["planish_quality"]
    np.testing.assert_allclose(frame.cell_data["planish_quality"], measured, atol=1e-5)


def test_a_shorter_history_replaces_a_longer_one_and_nothing_else():
    line = ["smooth", PLATE, "-o", "out.vtu", "--history", "run.pvd", "--every", 1, "--sweeps"]
    planish(*line, 3)
    Path("run_frames/sweep_notes.vtu").write_text("mine")
    planish(*line, 0)
    assert list(frames(Path("run.pvd"))) == [0]
    assert sorted(os.listdir("run_frames")) == ["sweep_000000.vtu", "sweep_notes.vtu"]


def test_a_replaced_frame_keeps_its_owner_and_permissions():
    line = ["smooth", PLATE, "-o", "out.vtu", "--history", "run.pvd", "--sweeps", 1]
    planish(*line)
    frame = Path("run_frames/sweep_000001.vtu")
    owner = (12345, 23456) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    frame.write_text("theirs")
    frame.chmod(0o640)
    os.chown(frame, *owner)
    planish(*line)
    after = frame.stat()
    assert (after.st_uid, after.st_gid, after.st_mode & 0o777) == (*owner, 0o640)
    assert frame.read_bytes() != b"theirs"


def test_a_failure_leaves_no_pictures():
    mesh = grid(4)
    mesh.cells[0].data[7] = mesh.cells[0].data[2]
    planish("smooth", saved(mesh, Path("in.vtu")), "-o", "out.vtu", "--history", "run.pvd", "--plot", "p.svg", status=1)
    assert os.listdir() == ["in.vtu"]


def test_a_plot_shows_every_cell_both_histograms_and_the_worst():
    said, picture = plotted(shutil.copyfile(MIXED, "<a&b>.vtu"))
    before, close_before, after, close_after = outlines(picture)
    assert before == after == said["cells"] and 0 < close_before < before and 0 < close_after < after
    bars = [int(title.text.replace(",", "")) for title in picture.findall(".//*[@class='bar']/{*}title")]
    assert bars == said["before"]["histogram"] + said["after"]["histogram"]
    assert len(picture.findall(".//*[@class='mark']")) == 10
    assert "<a&b>.vtu" in "".join(picture.itertext())


def test_a_plot_tells_the_changes():
    _, picture = plotted(MIXED)
    lines = [line.strip() for line in planish("smooth", MIXED, "-o", "out.vtu").stdout.splitlines()]
    told = [line for line in lines if line.startswith(("Largest move", "Shortest edge"))]
    assert len(told) == 2 and set(told) <= set(picture.itertext())


def test_a_healthy_layer_is_not_red():
    source = wall_layer(Path("in.vtu"))

    def reddest(picture):
        fills = [path.get("fill") for path in picture.findall(".//{*}svg//{*}path[@fill]")]
        return max(int(fill[1:3], 16) - int(fill[5:], 16) for fill in fills)

    said, picture = plotted(source)
    assert reddest(picture) < 0 and "against its target" in "".join(picture.itertext())
    thin = picture.findall(".//{*}svg//{*}path[@fill][@stroke]")
    assert thin and all(path.get("fill") == path.get("stroke") for path in thin)
    bars = [int(title.text) for title in picture.findall(".//*[@class='bar']/{*}title")]
    assert sum(bars[15:20]) == sum(bars[35:]) == said["cells"]
    assert reddest(plotted(source, "--target=shape", "--sweeps=0")[1]) > 100


def test_a_zoom_draws_the_cells_in_its_box_and_marks_the_lowest_there():
    source = saved(grid(160, jitter=0), Path("in.vtu"))
    _, picture = plotted(source, "--sweeps=0", "--zoom", "-1,-1,3.5,3.5")
    assert outlines(picture)[::2] == [32, 32] and "stretched" not in "".join(picture.itertext())
    width = float(picture.find(".//{*}svg").get("width"))
    marks = [float(mark.get(axis)) for mark in picture.findall(".//*[@class='mark']") for axis in ("cx", "cy")]
    assert len(marks) == 20 and 0 <= min(marks) <= max(marks) <= width


@pytest.mark.parametrize(("top", "rows"), [(0.003, 3), (1e-12, 1)])
def test_a_thin_zoom_is_stretched_and_cuts_its_cells(top, rows):
    _, picture = plotted(wall_layer(Path("in.vtu")), "--sweeps=0", f"--zoom=4.5,0,7.5,{top}")
    assert outlines(picture)[0] == 4 * rows and "times in height" in "".join(picture.itertext())
    panel = picture.find(".//{*}svg")
    covered = sum(area(corners) for _, corners in drawn(panel))
    assert covered == pytest.approx(float(panel.get("width")) * float(panel.get("height")), rel=0.02)


@pytest.mark.parametrize(("box", "cause"), [("100,100,101,101", "no cell"), ("0,0,1,1e-300", "rounding")])
def test_a_zoom_that_would_show_nothing_is_refused(box, cause):
    assert cause in report("smooth", PLATE, "-o", "out.vtu", "--plot=p.svg", "--zoom", box, status=1)["error"]
    assert os.listdir() == []


def test_a_plot_does_not_depend_on_the_plane():
    mesh = grid(6)
    plotted(saved(mesh, Path("in.vtu")), "--sweeps", 0)
    flat = Path("plot.svg").read_text()
    mesh.points = mesh.points[:, [2, 0, 1]]
    plotted(saved(mesh, Path("in.vtu")), "--sweeps", 0)
    assert Path("plot.svg").read_text() == flat


def test_a_tilted_plane_is_drawn_in_its_own_plane():
    level, turned = (np.vstack([corners for _, corners in drawn(first_panel(make(6)))]) for make in (grid, tilted))
    np.testing.assert_allclose(turned, level, atol=0.11)


def test_only_the_near_side_of_a_closed_surface_is_drawn():
    panel = first_panel(mesh := sphere())
    cells = [corners for _, corners in drawn(panel)]
    assert 0.4 < len(cells) / len(mesh.cells[0]) < 0.65
    assert sum(map(area, cells)) == pytest.approx(np.pi / 4 * float(panel.get("width")) ** 2, rel=0.1)


def test_a_cell_is_painted_before_one_that_covers_it_though_its_centre_is_nearer():
    ramp = [[0, 0, 0], [10, 0, 0], [5, 9, 9]]
    sliver = [[2, 1, 2], [8, 1, 2], [5, 1.5, 2]]
    mesh = meshio.Mesh(np.array(ramp + sliver, float), [("triangle", [[0, 1, 2], [3, 4, 5]])])
    under, over = (area(corners) for _, corners in drawn(first_panel(mesh, "--zoom=0,0,10,9")))
    assert under > over


def test_curved_edges_are_drawn_curved():
    panel = first_panel(second_order(3))
    ring = np.pi / 4 * float(panel.get("width")) ** 2 * (1 - np.exp(-np.pi))
    assert sum(area(corners) for _, corners in drawn(panel)) == pytest.approx(ring, rel=0.02)


def test_a_cell_that_is_left_out_is_grey():
    fills = [fill for fill, _ in drawn(first_panel(polygons()))]
    assert len(fills) == 20 and sum(fill[1:3] == fill[3:5] == fill[5:] for fill in fills) == 1


@pytest.mark.parametrize(("jitter", "status"), [(0.2, 0), (30, 3)])
def test_a_plot_of_many_cells_stays_small(jitter, status):
    _, picture = plotted(saved(grid(160, jitter), Path("in.vtu")), "--sweeps", 0, status=status)
    assert Path("plot.svg").stat().st_size < 2_000_000
    assert outlines(picture)[0] <= 12000 and outlines(picture)[1] > 0
    assert picture.findall(".//{*}g[@shape-rendering]/{*}path"), "no tiles stand for the small cells"
