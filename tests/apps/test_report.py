"""What the command says of a result, and --require, which holds the result to it."""

import json
import os
import re
from pathlib import Path

import meshio
from harness import DAMAGED, MIXED, PLATE, planish, report
from meshes import beyond_repair, grid, saved

OUT = Path("out.vtu")


def table_row(summary, label):
    """min, worst, p1 and mean."""
    return re.search(rf"^  {label} +(\S+) +(\S+) +(\S+) +(\S+) .*\|$", summary, re.MULTILINE).groups()


def test_a_run_that_is_cut_short_says_so():
    options = "--sweeps=2", "--tolerance=0"
    assert "cut short by --sweeps after 2 sweeps" in planish("smooth", PLATE, "-o", OUT, *options).stdout
    assert "cut short by --sweeps" in planish("smooth", PLATE, "--out-dir=d", *options).stdout
    assert "converged after" in planish("smooth", PLATE, "-o", OUT).stdout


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
