"""What the command says of a result, and --require, which holds the result to it."""

import json
import os
import re
from pathlib import Path

import meshio
import numpy as np
import pytest
from harness import DAMAGED, ESTUARY, MIXED, PLATE, planish, report
from meshes import beyond_repair, grid, saved, wall_layer, with_fields

OUT = Path("out.vtu")


def table_row(summary, label):
    """min, worst, p1 and mean."""
    return re.search(rf"^  {label} +(\S+) +(\S+) +(\S+) +(\S+) .*\|$", summary, re.MULTILINE).groups()


def test_the_solvers_measures_of_a_regular_grid():
    mesh = grid(5, jitter=0)
    mesh.points *= 3
    said = report("quality", saved(mesh, Path("in.vtu")))["before"]
    assert [said[key] for key in ("min_edge", "max_area_ratio", "max_valence")] == pytest.approx([3, 1, 6])
    assert said["max_non_orthogonality"] == pytest.approx(np.degrees(np.arctan(0.5)))
    assert (said["target_worst"], said["target_mean"]) == pytest.approx((said["worst"], said["mean"]))


def test_the_summary_has_the_solvers_measures_and_the_changes():
    said = report("smooth", MIXED, "-o", OUT)
    before, after, change = said["before"], said["after"], said["change"]
    assert change["move"] > 0 and change["size"] > 1 and change["layer_height"] is None and change["flips"] == 0
    assert change["fields"]["temperature"] != 0
    summary = planish("smooth", MIXED, "-o", OUT).stdout
    assert f"Shortest edge {before['min_edge']:.4g} -> {after['min_edge']:.4g}," in summary
    assert f"-> {after['max_non_orthogonality']:.1f}, valence {after['max_valence']}." in summary
    assert f"Largest move {change['move']:.3g} edge lengths" in summary and f"size x{change['size']:.2f}" in summary
    assert "wall heights" not in summary and "their target" not in summary


def test_spent_work_is_not_called_converged():
    mesh = grid(81, jitter=0)
    x, y, _ = mesh.points.T / 80
    mesh.points[:, 0], mesh.points[:, 1] = x, y * y * (1.01 + np.sin(6 * x))  # nodes must travel far to be regular
    words = "smooth", saved(mesh, Path("in.vtu")), "-o", OUT, "--target", "shape", "--boundary", "slide"
    assert report(*words)["stop"] == "work_limit"
    assert "still gaining at the work limit (--tolerance)" in planish(*words).stdout


def test_the_summary_names_the_field_whose_integral_changed_most():
    mesh = grid(3)
    mesh.point_data = {"flat": np.ones(9), "peak": np.eye(9)[4], "slope": mesh.points[:, 0]}
    line = "smooth", saved(mesh, Path("in.vtu")), "-o", OUT
    assert f"integral of 'peak' {report(*line)['change']['fields']['peak']:+.3%}." in planish(*line).stdout
    assert "integral" not in planish(*line, "--carry=peak").stdout


def test_a_run_that_is_cut_short_says_so():
    options = "--sweeps=2", "--tolerance=0"
    assert "cut short by --sweeps after 2 sweeps" in planish("smooth", PLATE, "-o", OUT, *options).stdout
    assert "cut short by --sweeps" in planish("smooth", PLATE, "--out-dir=d", *options).stdout
    assert "converged after" in planish("smooth", PLATE, "-o", OUT).stdout


@pytest.mark.parametrize("task", ["smooth", "quality"])
def test_a_wall_layer_is_judged_against_its_target(task):
    line = task, wall_layer(Path("in.vtu"), noise=0.05), "-o", OUT
    said, summary = report(*line), planish(*line).stdout
    result = said.get("after", said["before"])
    assert result["worst"] < 0.01 and result["target_worst"] > 0.5
    least, worst, p1, mean = table_row(summary, "after" if task == "smooth" else "     ")
    assert (worst, mean) == (f"{result['target_worst']:.3f}", f"{result['target_mean']:.3f}")
    assert 0.5 < float(least) <= float(p1) <= float(mean)
    shapes = " -> ".join(f"{said[when]['worst']:.3f}" for when in ("before", "after") if when in said)
    assert "  target " in summary and f"By shape alone: worst {shapes}," in summary
    assert f"lowest cell is {result['target_min_cell']}, at ({result['target_min_location'][0]:.8g}," in summary
    if task == "smooth":
        assert f"wall heights x{said['change']['layer_height']:.2f}" in summary
        assert "(against the target)" in planish("smooth", "in.vtu", "--out-dir=d").stdout


def test_a_batch_line_shows_min():
    said = report("smooth", MIXED, "-o", OUT)
    line = planish("smooth", MIXED, "--out-dir=d").stdout
    assert f": min {said['before']['min']:.3f} -> {said['after']['min']:.3f}, worst " in line


def test_quality_takes_many_files():
    tangled, damaged = beyond_repair(Path("tangled.vtu")), DAMAGED / "empty.vtu"
    inputs = [PLATE, damaged, tangled]
    said = [json.loads(line) for line in planish("quality", *inputs, "--json", status=1).stdout.splitlines()]
    assert [one["input"] for one in said] == [str(path) for path in inputs] and "error" in said[1]
    assert said[0]["before"] == report("quality", PLATE)["before"]
    lines = planish("quality", *inputs, status=1).stdout.splitlines()
    assert lines[0].startswith(f"{PLATE}: min {said[0]['before']['min']:.3f}, worst ")
    assert lines[1] == f"{damaged}: failed" and f"{said[2]['before']['inverted']} inverted" in lines[2]
    planish("quality", tangled, PLATE, status=3)
    assert os.listdir() == [tangled.name]


def test_each_of_many_fields_has_its_change():
    said = report("smooth", with_fields(Path("in.vtk"), 300), "-o", OUT, "--carry=f1")
    assert list(said["change"]["fields"]) == [f"f{k}" for k in range(300) if k != 1]


def test_every_figure_can_be_required_and_a_limit_that_is_met_exactly_holds():
    line = "smooth", ESTUARY / "hgrid.gr3", "-o", OUT, "--target=orthogonal"
    said = report(*line)
    figures = said["after"] | {f"change.{key}": value for key, value in said["change"].items()}
    figures |= {"change.layer_height": 1, "change.fields.NAME": said["change"]["fields"]["depth"]}
    listed = report(*line, "--require=best>=1", status=2)["error"].split("one of ")[1].split(", ")
    assert set(listed) == {k for k, v in figures.items() if type(v) in (int, float) and not k.endswith("_cell")}
    limits = {key.replace("NAME", "depth"): figures[key] for key in listed}
    exact = [f"--require={key}{sign}{value!r}" for key, value in limits.items() for sign in (">=", "<=")]
    assert report(*line, *exact)["missed"] == []
    beyond = [f"--require={key} {sign} {limits[key] + by}" for key in limits for sign, by in ((">=", 1), ("<=", -1))]
    assert [miss["value"] for miss in report(*line, *beyond, status=4)["missed"]] == [*np.repeat([*limits.values()], 2)]


def test_a_miss_is_named_even_when_quiet_and_the_file_is_written():
    done = planish("smooth", PLATE, "-o", OUT, "-q", "--require", "min_angle>=61", "--require", "mean>=0.5", status=4)
    assert re.fullmatch(r"planish: missed: .*: min_angle is [\d.]+, and min_angle>=61 is required\n", done.stderr)
    assert meshio.read(OUT).point_data["planish_displacement"].any()
    said = report("quality", OUT, "--require", "min_angle>=61", status=4)
    assert said["missed"] == [{"require": "min_angle>=61", "value": said["before"]["min_angle"]}]


def test_a_failure_outranks_a_miss_and_a_miss_outranks_a_tangle():
    tangled, regular = beyond_repair(Path("tangled.vtu")), saved(grid(3, jitter=0), Path("regular.vtu"))
    errors = planish("quality", tangled, "--require=inverted<=0", status=4).stderr
    assert "planish: tangled: " in errors and "planish: missed: " in errors
    for inputs in ([regular, tangled], [tangled, regular]):
        lines = planish("smooth", *inputs, "--out-dir=d", "--require=min<=0", status=4).stdout.splitlines()
        assert [line.endswith("misses min<=0") for line in lines] == [path == regular for path in inputs]
    planish("quality", "absent.vtu", regular, "--require=min<=0", status=1)


def test_a_limit_on_an_absent_field_is_refused_before_smoothing():
    said = report("smooth", MIXED, "-o", OUT, "--require=change.fields.depth<=0.1", status=1)
    assert '"depth"' in said["error"] and not OUT.exists()
