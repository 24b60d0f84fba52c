"""planish smooth, quality and devices, from outside."""

import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path

import meshio
import numpy as np
import pytest
from harness import COMMAND, DAMAGED, METRIC, MIXED, PATIENCE, PLATE, ROOT, planish, report, wait_until
from meshes import beyond_repair, grid, medit_with_metric, saved, su2_channel, triangle_pair

OUT = Path("out.vtu")


def smoothed(source, *options):
    """The report, and the mesh as written."""
    return report("smooth", source, "-o", OUT, *options), meshio.read(OUT)


def moves(mesh):
    return np.linalg.norm(mesh.point_data["planish_displacement"], axis=1)


@pytest.mark.parametrize(("source", "options"), [(PLATE, []), (MIXED, []), (METRIC, ["--metric", "metric"])])
def test_each_sample_improves_and_the_report_is_about_the_file(source, options, backend):
    said, mesh = smoothed(source, *options, "--backend", backend)
    quality = np.concatenate(mesh.cell_data["planish_quality"])
    assert (said["nodes"], said["cells"]) == (len(mesh.points), len(quality))
    assert said["free_nodes"] == (mesh.point_data["planish_color"] >= 0).sum()
    assert said["colors"] == mesh.point_data["planish_color"].max() + 1
    assert (said["backend"], said["method"], said["stop"]) == (backend, "optimize", "converged")
    assert said["target"] == said["measure"] == ("metric" if options else "shape")
    assert said["after"]["worst"] > said["before"]["worst"] + 0.1
    assert said["after"]["mean"] == pytest.approx(quality.mean(), abs=1e-6)
    assert said["after"]["min_cell"] == quality.argmin()
    assert said["seconds"].keys() >= {"read", "setup", "smooth", "write"}
    assert said["before"].keys() >= {"min", "worst", "p1", "mean", "inverted", "min_angle", "max_angle"}


def test_the_summary_tells_what_the_json_does():
    said, _ = smoothed(MIXED)
    done = planish("smooth", MIXED, "-o", OUT, env={**os.environ, "LC_ALL": "C"})
    assert done.stdout.isascii() and done.stderr == ""
    assert "regions: 'region'; pins: none" in done.stdout
    assert f"lowest cell is {said['after']['min_cell']}, at ({said['after']['min_location'][0]:.8g}," in done.stdout
    for when in ("before", "after"):
        row = re.search(rf"^  {when} +(\S+) +\S+ +\S+ +(\S+) .*\|(.{{20}})\|$", done.stdout, re.MULTILINE)
        assert (row[1], row[2]) == (f"{said[when]['min']:.3f}", f"{said[when]['mean']:.3f}")
        assert [bar != " " for bar in row[3]] == [count > 0 for count in said[when]["histogram"]]
    assert planish("smooth", MIXED, "-o", OUT, "--quiet").stdout == ""


def test_method_target_and_stopping_options():
    said, _ = smoothed(PLATE, "--method", "midpoint", "--target", "input", "--sweeps", 3, "--tolerance", 0)
    assert [said[key] for key in ("method", "target", "sweeps", "stop")] == ["midpoint", "input", 3, "sweep_limit"]
    assert not moves(smoothed(PLATE, "--sweeps", 0)[1]).any()


def test_constraint_options():
    mesh = grid(8)
    mesh.point_data["held"] = (np.arange(64) == 27).astype(np.int32)
    source = saved(mesh, Path("in.vtu"))
    said, result = smoothed(source, "--pin", "held")
    assert (said["pins_from"], said["free_nodes"], moves(result)[27]) == ("held", 35, 0)
    assert 0 < moves(smoothed(source, "--max-move", 0.01)[1]).max() < 0.015 < moves(result).max()
    assert smoothed(source, "--boundary", "slide")[0]["free_nodes"] == 60
    assert (
        smoothed(PLATE, "--boundary=slide", "--corner-angle=1")[0]["free_nodes"]
        < (smoothed(PLATE, "--boundary=slide")[0]["free_nodes"])
    )
    assert smoothed(MIXED, "--regions", "none")[0]["free_nodes"] > smoothed(MIXED)[0]["free_nodes"]


def test_pins_add_up():
    mesh = grid(8)
    mesh.point_data = {name: np.int32(np.arange(64) == node) for name, node in [("a", 27), ("b", 28), ("fixed", 29)]}
    source = saved(mesh, Path("in.vtu"))

    def staying(*options):
        return [node for node in (27, 28, 29) if moves(smoothed(source, *options)[1])[node] == 0]

    assert staying() == [29] and staying("--pin=none") == [] and staying("--pin=a") == [27]
    assert staying("--pin=a", "--pin=b") == [27, 28] and staying("--pin=b", "--pin=fixed") == [28, 29]


def test_a_marker_can_be_pinned():
    source = su2_channel(Path("in.su2"))
    assert moves(smoothed(source, "--boundary=slide")[1])[:6].any()
    said, mesh = smoothed(source, "--boundary=slide", "--pin=per1", "--pin=wall")
    assert said["pins_from"] == "per1, wall" and not moves(mesh)[:6].any()
    assert '"wall"' in report("smooth", source, "-o", OUT, "--pin=wal", status=1)["error"]


def test_only_below_leaves_good_cells_alone():
    said, mesh = smoothed(PLATE, "--only-below", 0.2)
    assert said["before"]["worst"] < 0.2 <= said["after"]["worst"]
    assert 0 < np.count_nonzero(moves(mesh)) < said["free_nodes"] / 4


@pytest.mark.parametrize("option", [["--no-data", "-7"], ["--no-data=-7"], ["--no-data", "-.7e1"]])
def test_no_data_is_not_interpolated(option):
    mesh = grid(6)
    mesh.point_data["depth"] = np.where(np.arange(36) % 5 == 0, -7.0, 10.0)
    source = saved(mesh, Path("in.vtu"))

    def depths(*options):
        return set(smoothed(source, *options)[1].point_data["depth"].round(9).ravel())

    assert depths(*option) == {-7, 10} < depths()


def test_no_data_counts_in_measuring_too():
    mesh = grid(6)
    mesh.point_data["depth"] = np.where(np.arange(36) == 14, 9999.0, 10.0)
    source = saved(mesh, Path("in.vtu"))
    plain, told = (report("quality", source, *more)["before"]["min_time_step"] for more in ([], ["--no-data", 9999]))
    assert plain < told == smoothed(source, "--no-data", 9999)[0]["before"]["min_time_step"]


def test_both_of_triangles_files_are_one_input():
    nodes, cells = triangle_pair("in")
    assert len(planish("smooth", cells, nodes, "--out-dir", "d").stdout.splitlines()) == 1
    assert sorted(os.listdir("d")) == ["in.ele", "in.node"]
    assert report("smooth", nodes, cells, "-o", "out.node")["cells"] == report("quality", cells, nodes)["cells"] == 18


def test_metric_scale_multiplies_the_lengths_asked_for():
    mesh = grid(6)
    mesh.point_data = {"one": np.full(36, 1.0), "three": np.full(36, 3.0)}
    source = saved(mesh, Path("in.vtu"))

    def mean(*options):
        return report("quality", source, "--metric", *options)["before"]["mean"]

    assert mean("one", "--metric-scale", 3) == pytest.approx(mean("three", "--metric-scale", 1))
    assert mean("three", "--metric-scale", "fit") == pytest.approx(mean("one", "--metric-scale", "fit"))
    assert mean("three", "--metric-scale", "fit") > mean("three", "--metric-scale", 1)
    assert mean("three") == mean("three", "--metric-scale", "fit")


def test_a_metric_file_and_a_native_output(tmp_path):
    mesh, metric = medit_with_metric(tmp_path)
    assert report("smooth", mesh, "--metric-file", metric, "-o", "out.mesh")["target"] == "metric"
    assert Path("out.mesh").read_text().startswith("MeshVersionFormatted 2")


def test_output_options():
    before = meshio.read(MIXED).point_data["temperature"]
    assert (smoothed(MIXED)[1].point_data["temperature"].ravel() != before).any()
    _, mesh = smoothed(MIXED, "--carry", "temperature", "--no-extra-arrays", "--encoding", "ascii")
    assert (mesh.point_data["temperature"].ravel() == before).all()
    assert b'format="ascii"' in OUT.read_bytes() and b"planish_" not in OUT.read_bytes()
    planish("smooth", MIXED, "-o", "out.vtk", "--legacy-version", "4.2")
    assert Path("out.vtk").read_bytes().startswith(b"# vtk DataFile Version 4.2")


def test_quality_moves_nothing():
    said = report("quality", PLATE, "-o", OUT)
    mesh = meshio.read(OUT)
    assert (mesh.points == meshio.read(PLATE).points).all() and "after" not in said
    assert mesh.cell_data["planish_quality"][0].min() == pytest.approx(said["before"]["min"])


def test_inverted_cells_that_remain_are_named():
    source = beyond_repair(Path("in.vtu"))
    done = planish("smooth", source, "-o", OUT, "--quiet", status=3)
    cells = np.flatnonzero(meshio.read(OUT).cell_data["planish_quality"][0] <= 0)
    assert f"in.vtu: {len(cells)} inverted cells: {', '.join(map(str, cells))}\n" in done.stderr
    assert report("quality", source, status=3)["before"]["inverted_cells"] == cells.tolist()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name a command"),
        ("smoth in.vtu -o out.vtu", "smoth is not a command"),
        ("polish", "polish"),
        ("smooth in.vtu", "-o OUTPUT"),
        ("smooth a.vtu b.vtu -o out.vtu", "--out-dir"),
        ("smooth in.vtu -o out.vtu --out-dir d", "excludes"),
        ("smooth in.vtu --out-dir d --plot p.svg", "excludes"),
        ("smooth a/in.vtu b/in.vtu --out-dir d", "both be written"),
        ("smooth in.vtu in.pvtu --out-dir d", "both be written"),
        ("smooth a/in.node b/in.ele --out-dir d", "both be written"),
        ("smooth in.vtu -o -", "give a file's name"),
        ("quality -", "/dev/stdin"),
        ("quality in.vtu --require change.size<=1.2", "not one of min, worst"),
        ("smooth in.msh in.su2 --out-dir d --format vtu", "both be written"),
        ("quality a.vtu b.vtu -o out.vtu", "one input at a time"),
        ("quality in.vtu --sweeps 3", "--sweeps"),
        ("quality in.vtu -o out.msh", ".vtu"),
        ("serve --port 70000", "--port"),
        ("serve --port 0 --jobs 0", "--jobs"),
        ("serve --port 0 --max-body lots", "--max-body"),
        ("serve --port 0 --max-mesh -1", "--max-mesh"),
    ]
    + [
        (f"smooth in.vtu -o out.vtu {options}", cause)
        for options, cause in [
            ("--nonsense", "--nonsense"),
            ("--method best", "--method"),
            ("--target metric", "--target"),
            ("--sweeps 1.5", "whole number"),
            ("--sweeps -1", "--sweeps"),
            ("--sweeps 99999999999", "out of range"),
            ("--sweeps 1 --sweeps 2", "more than once"),
            ("--tolerance nan", "--tolerance"),
            ("--tolerance 0,5", "--tolerance"),
            ("--threads -2", "--threads"),
            ("--max-move 0", "--max-move"),
            ("--max-move -1", "above 0"),
            ("--corner-angle 180", "--corner-angle: must be from 0 to under 180"),
            ("--metric m --metric-scale 0", "--metric-scale"),
            ("--every 2", "--history"),
            ("--metric-scale 2", "needs --metric"),
            ("--metric m --metric-file m.sol", "not both"),
            ("--metric m.sol", "--metric-file"),
            ("--max_move 0.5", "as max-move"),
            ("--only-below 0", "--only-below"),
            ("--no-data none", "not a number"),
            ("--no-data +-1", "not a number"),
            ("--require min_angle", "put it in quotes"),
            ("--require min_angle>30", "KEY>=X"),
            ("--require min_angle>=", "number is missing"),
            ("--require min_angle>=nan", "not a number"),
            ("--require angle>=30", "min_angle, max_angle"),
            ("--zoom 0,0,1,1", "--plot"),
            ("--plot p.svg --zoom 0,0,1", "four numbers"),
            ("--plot p.svg --zoom 0,0,1,x", "--zoom: 'x'"),
            ("--plot p.svg --zoom 0,1,1,1", "YMIN below YMAX"),
            ("--plot p.svg --zoom -1e308,0,1e308,1", "too large"),
            ("--encoding zip", "binary, ascii, raw"),
            ("--plot out.png", ".svg"),
            ("--history run.pvd --every 0", "every"),
        ]
    ],
)
def test_bad_usage_is_found_before_any_work(words, cause):
    done = planish(*words.split(), status=2)
    assert cause in done.stderr and done.stdout == ""
    if words.startswith(("smooth", "quality")):
        assert cause in report(*words.split(), status=2)["error"]
    assert os.listdir() == []


def test_failures_name_the_file_and_replace_nothing():
    twice = grid(4)
    twice.cells[0].data[7] = twice.cells[0].data[2]
    OUT.write_text("precious")
    for source in (Path("absent.vtu"), DAMAGED / "truncated-in-points.vtk", saved(twice, Path("twice.vtu"))):
        done = planish("smooth", source, "-o", OUT, "--json", status=1)
        assert done.stderr.count(source.name) == 1 and json.loads(done.stdout)["error"] in done.stderr
    assert "absent" in report("smooth", PLATE, "-o", OUT, "--metric", "absent", status=1)["error"]
    assert "plate.vtu" in report("smooth", PLATE, "-o", OUT, "--backend=cuda", "--device=999", status=1)["error"]
    assert OUT.read_text() == "precious"


@pytest.mark.parametrize("target", ["-o absent/out.vtu", "-o .", "-o out.vtu --plot absent/p.svg"])
def test_the_output_is_checked_before_the_input_is_read(target):
    assert "cannot write" in report("smooth", "absent.vtu", *target.split(), status=1)["error"]


def test_a_pipe_is_refused_for_xml():
    assert "into a pipe; give a file's name" in planish("smooth", PLATE, "-o", "/dev/stdout", status=1).stderr


def test_a_write_that_fails_leaves_the_old_file_even_when_it_is_the_input():
    shutil.copyfile(PLATE, OUT)
    small = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (4096, 4096))
    assert "out.vtu" in planish("smooth", OUT, "-o", OUT, status=1, preexec_fn=small).stderr
    assert OUT.read_bytes() == PLATE.read_bytes() and os.listdir() == [OUT.name]
    assert moves(smoothed(OUT)[1]).any()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_old_output_and_no_temporary_file(number):
    OUT.write_text("precious")
    endless = ["--sweeps=2000000000", "--tolerance=0", "--history=run.pvd", "--every=50"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a test run in the background inherits SIG_IGN
    with subprocess.Popen([COMMAND, "smooth", PLATE, "-o", OUT, *endless], preexec_fn=heed) as process:
        try:
            wait_until(lambda: list(Path().glob(".planish-*/*.vtu")))
            process.send_signal(number)
            assert process.wait(PATIENCE) == -number
        finally:
            process.kill()
    assert OUT.read_text() == "precious" and os.listdir() == [OUT.name]


def test_a_terminal_gets_a_progress_bar_that_is_wiped():
    screen, terminal = pty.openpty()
    line = [COMMAND, "smooth", PLATE, "-o", OUT, "--json", "--sweeps=30", "--tolerance=0"]
    assert (
        json.loads(subprocess.check_output(line, stderr=terminal, env={**os.environ, "TERM": "xterm"}))["sweeps"] == 30
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how a terminal says that it has ended
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert re.search(rb"\[[#.]{24}\] +\d+%, sweep \d+, plate.vtu", shown) and shown.endswith(b"\r\x1b[K")


def test_pictures_keep_the_permissions_of_those_they_replace():
    pictures = [Path("plot.svg"), Path("run.pvd")]
    for picture in pictures:
        picture.touch(0o600)
    planish("smooth", PLATE, "-o", OUT, "--sweeps=1", "--plot=plot.svg", "--history=run.pvd")
    assert [(picture.stat().st_mode & 0o777, picture.stat().st_size > 0) for picture in pictures] == [(0o600, True)] * 2


def test_a_batch_makes_one_mesh_of_any_list_of_pieces():
    planish("smooth", PLATE, "-o", "piece.vtp")
    Path("all.pvtp").write_text(
        '<VTKFile type="PPolyData"><PPolyData><Piece Source="piece.vtp"/></PPolyData></VTKFile>'
    )
    planish("smooth", "all.pvtp", "--out-dir", "out")
    assert os.listdir("out") == ["all.vtu"]


def test_a_batch_writes_what_it_can():
    tangled, damaged = beyond_repair(Path("tangled.vtu")), DAMAGED / "empty.vtu"
    inputs = [PLATE, damaged, tangled, MIXED]
    lines = planish("smooth", *inputs, "--out-dir", "new/folder", "--json", status=1).stdout.splitlines()
    assert [(said["input"], "error" in said) for said in map(json.loads, lines)] == [
        (str(path), path == damaged) for path in inputs
    ]
    assert sorted(os.listdir("new/folder")) == ["mixed.vtu", "plate.vtu", "tangled.vtu"]
    smoothed(MIXED)
    assert Path("new/folder/mixed.vtu").read_bytes() == OUT.read_bytes()
    assert len(planish("smooth", *inputs, "--out-dir", "d", status=1).stdout.splitlines()) == 4
    planish("smooth", tangled, PLATE, "--out-dir", "legacy", "--format", "vtk", status=3)
    assert sorted(os.listdir("legacy")) == ["plate.vtk", "tangled.vtk"]


def test_odd_names_stay_text():
    source = shutil.copyfile(PLATE, os.fsdecode(b'"\x1b[2J\xff-\xc3\xa9.vtu'))
    assert planish("quality", source).stdout.startswith('"?[2J?-é.vtu\n')
    assert report("quality", source)["input"] == '"\x1b[2J\ufffd-é.vtu'


def test_devices_and_version():
    said = report("devices")
    assert said["threads"] >= 1 and bool(said["devices"]) != bool(said["no_device_reason"])
    assert said["simd"] in planish("devices").stdout
    assert planish("--version").stdout == f"planish {said['version']}\n"


@pytest.mark.parametrize(("command", "page"), [("smooth", "command-line"), ("serve", "service")])
def test_the_manual_has_every_option(command, page):
    offered = set(re.findall(r"--[a-z-]+", planish(command, "--help").stdout)) - {"--help"}
    assert len(offered) > 10
    assert offered <= set(re.findall(r"--[a-z-]+", (ROOT / "docs" / f"{page}.md").read_text()))
