"""Telemac's Selafin files, written and read here record by record."""

import json
import struct
from pathlib import Path

import meshio
import numpy as np
import pytest
from harness import ROOT, planish, report
from meshes import grid

MESH = grid(7, jitter=0.35)
XY, TRIANGLES = MESH.points[:, :2], MESH.cells[0].data
SOURCE, OUT = Path("in.slf"), Path("out.slf")


def plane(xy):
    return 2 * xy[:, 0] - 3 * xy[:, 1] + 0.5


def selafin(variables=None, *, steps=2, order=">", real="f4", xy=XY, cells=TRIANGLES, parameters=None, clandestine=0):
    """Each variable is multiplied by the number of the step. The title claims single precision, whatever is so."""
    variables = {"BOTTOM          M": plane(XY)} if variables is None else variables
    iparam = [{0: 1, **(parameters or {})}.get(place, 0) for place in range(10)]
    integers = [iparam, *([[2000, 1, 1, 0, 0, 0]] * iparam[9]), [len(cells), len(XY), cells.shape[1], 1], cells + 1]
    reals = [*xy.T]
    for step in range(1, steps + 1):
        reals += [[step], *(step * values for values in variables.values())]
    contents = [
        b"bay".ljust(72) + b"SERAFIN ",
        struct.pack(order + "2i", len(variables) - clandestine, clandestine),
        *(name.encode().ljust(32) for name in variables),
        *(np.asarray(row, order + "i4").tobytes() for row in (*integers, np.zeros(len(XY)))),
        *(np.asarray(row, order + real).tobytes() for row in reals),
    ]
    SOURCE.write_bytes(b"".join((mark := struct.pack(order + "i", len(each))) + each + mark for each in contents))
    return SOURCE


def records(path, order=">"):
    data, found = path.read_bytes(), []
    while data:
        (length,) = struct.unpack_from(order + "i", data)
        found.append(data[4 : 4 + length])
        data = data[length + 8 :]
    return found


def codes(result):
    return [diagnostic["code"] for diagnostic in result["diagnostics"]]


@pytest.mark.parametrize(("order", "real", "date"), [(">", "f4", 0), ("<", "f4", 1), (">", "f8", 1), ("<", "f8", 0)])
def test_only_coordinates_and_values_change(order, real, date):
    source = selafin(order=order, real=real, parameters={9: date}, clandestine=date)
    planish("smooth", source, "-o", OUT, "--sweeps", 0)
    assert OUT.read_bytes() == source.read_bytes()
    result = report("smooth", source, "-o", OUT)
    assert list(result["change"]["fields"]) == ["BOTTOM_step_1", "BOTTOM"]
    assert report("quality", OUT)["before"]["min"] == pytest.approx(result["after"]["min"], abs=1e-12)
    assert result["after"]["min"] > result["before"]["min"]
    old, new = records(source, order), records(OUT, order)
    assert new[:-6] == old[:-6]
    x, y, first_time, first, last_time, last = (np.frombuffer(each, order + real) for each in new[-6:])
    assert (first_time[0], last_time[0]) == (1, 2)
    assert np.allclose([first, last / 2], plane(np.c_[x, y]), atol=1e-5 if real == "f4" else 1e-12)


def test_the_origin_is_in_reports_and_vtk_output_and_costs_no_precision():
    plain = report("smooth", selafin(), "-o", OUT)
    stored = records(OUT)[-6:]
    origin = [600_000, 7_000_000, 0]
    source = selafin(parameters={2: origin[0], 3: origin[1]})
    far = report("smooth", source, "-o", OUT)
    assert records(OUT)[-6:] == stored
    assert far["after"]["min_location"] == list(np.add(plain["after"]["min_location"], origin))
    box = "600001,7000001,600003,7000003"
    planish("smooth", source, "-o", "out.vtu", "--history", "run.pvd", "--plot", "plot.svg", "--zoom", box)
    expected = np.array([np.frombuffer(each, ">f4") for each in stored[:2]], float).T + origin[:2]
    for path in "out.vtu", max(Path("run_frames").iterdir()):
        assert np.array_equal(meshio.read(path).points[:, :2], expected)


def test_zones_are_not_blended_but_a_dam_break_is():
    step = np.where(XY[:, 0] < 3, 1.0, 5.0)
    source = selafin({"FRIC_ID": np.arange(49.0), "BOTTOM FRICTION": step, "WATER DEPTH     M": step}, steps=1)
    planish("smooth", source, "-o", OUT)
    zones, friction, depth = (np.frombuffer(each, ">f4") for each in records(OUT)[-3:])
    assert set(zones) <= set(range(49))
    assert set(friction) == {1, 5}
    assert set(depth) > {1, 5}


def test_quads_and_flips():
    quads = np.c_[TRIANGLES[:36], TRIANGLES[36:, 2]]
    result = report("smooth", selafin(cells=quads), "-o", OUT)
    assert (result["cells"], result["after"]["min"] > result["before"]["min"]) == (36, True)
    result = report("smooth", selafin(xy=XY @ [[1, 0], [0.8, 1]]), "-o", OUT, "--flip", "--target=shape")
    assert records(OUT)[5] != records(SOURCE)[5]
    assert report("quality", OUT)["before"]["mean"] == pytest.approx(result["after"]["mean"], abs=1e-12)


def test_the_boundary_of_a_partition_does_not_slide():
    planish("smooth", selafin(parameters={8: 7}), "-o", "out.vtu")
    assert np.array_equal(meshio.read("out.vtu").point_data["fixed"].ravel(), np.isin(XY, [0, 6]).any(axis=1))


def test_of_a_long_history_only_the_last_step_is_resampled():
    result = report("smooth", selafin(steps=2001), "-o", OUT)
    assert (list(result["change"]["fields"]), "not_resampled" in codes(result)) == (["BOTTOM"], True)
    old, new = records(SOURCE), records(OUT)
    assert (new[9:-1] == old[9:-1], new[-1] == old[-1]) == (True, False)


def test_a_cut_step_is_named_and_kept():
    SOURCE.write_bytes(data := selafin().read_bytes()[:-30])
    result = report("smooth", SOURCE, "-o", OUT)
    assert (list(result["change"]["fields"]), "maybe_truncated" in codes(result)) == (["BOTTOM"], True)
    assert OUT.read_bytes()[-180:] == data[-180:]


def test_every_truncation_is_refused_or_named():
    data = (ROOT / "tests/io/samples/model.slf").read_bytes()
    paths = [Path(f"{length}.slf") for length in range(len(data) + 1)]
    for length, path in enumerate(paths):
        path.write_bytes(data[:length])
    results = [json.loads(line) for line in planish("quality", *paths, "--json", status=1).stdout.splitlines()]
    assert [Path(result["input"]) for result in results] == paths
    assert all("error" in result or "maybe_truncated" in codes(result) for result in results[:-1])
    assert (results[-1]["cells"], codes(results[-1])) == (12, [])


def test_refusals_name_the_record_and_the_cause():
    def refusal():
        return planish("quality", SOURCE, status=1).stderr

    selafin(cells=np.c_[TRIANGLES, TRIANGLES], parameters={6: 2})
    assert "3D cell (a prism)" in refusal()
    selafin(cells=TRIANGLES + 1)
    assert "there is no node 50" in refusal()
    SOURCE.write_bytes(selafin().read_bytes()[:-1] + b"\0")
    assert 'the record of "BOTTOM" at step 2 ends with the length 0, not 196' in refusal()
