"""planish.smooth, quality and Smoother on NumPy arrays."""

import dataclasses
import json
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import planish


def test_smooth_returns_a_better_copy(grid):
    points, cells = grid()
    result = planish.smooth(points, cells)
    assert_array_equal(points, grid()[0])
    report = result.report
    assert (report.nodes, report.cells, report.free_nodes, report.stop) == (144, 242, 100, "converged")
    assert report.after.worst > report.before.worst + 0.1
    assert result.quality.mean() == pytest.approx(report.after.mean, abs=1e-6)
    assert_array_equal(result.quality, planish.quality(result.points, cells).values)
    assert_array_equal(result.quality_before, planish.quality(points, cells).values)
    assert_array_equal(result.colors == -1, ((points == 0) | (points == 1)).any(axis=1))
    assert json.loads(json.dumps(dataclasses.asdict(report)))["method"] == "optimize"


def test_quality_of_known_cells():
    measured = planish.quality([[0, 0], [1, 0], [1, 1], [0, 1], [2, 0]], [[0, 1, 2, 3], [1, 4, 2]])
    assert_allclose(measured.values, [1, np.sqrt(0.75)])
    assert (measured.min_cell, measured.inverted, sum(measured.histogram)) == (1, 0, 2)
    assert (measured.min_angle, measured.max_angle) == pytest.approx((45, 90), abs=1e-3)


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "dress",
    [
        lambda p, c: (p.tolist(), c.tolist(), {}),
        lambda p, c: (p, c.astype(np.int32), {}),
        lambda p, c: (p, c.astype(np.uint8), {}),
        lambda p, c: (p.astype(">f8"), c.astype(">i4"), {}),
        lambda p, c: (np.asfortranarray(p), np.asfortranarray(c), {}),
        lambda p, c: (np.column_stack([p, np.ones(len(p))]), c, {}),
        lambda p, c: (read_only(p), read_only(c), {}),
        lambda p, c: (p, c.ravel(), {"offsets": np.arange(len(c) + 1) * 3}),
        lambda p, c: (p, c, {"threads": np.int64(1), "lonlat": np.False_, "metric": None}),
    ],
)
def test_every_layout_gives_the_same_bits(grid, dress):
    points, cells, options = dress(*grid())
    assert_array_equal(planish.smooth(points, cells, **options).points[:, :2], planish.smooth(*grid()).points)


def test_in_place_on_a_slice_of_a_wider_array(grid):
    points, cells = grid()
    expected = planish.smooth(points, cells).points
    wide = np.column_stack([np.full(len(points), 7.0), points])
    planish.smooth(wide[:, 1:], cells, inplace=True)
    assert planish.smooth(points, cells, inplace=True).points is points
    assert_array_equal(points, expected)
    assert_array_equal(wide, np.column_stack([np.full(len(points), 7.0), expected]))


def test_the_report_is_about_the_float32_points_that_come_back(grid):
    points, cells = grid()
    result = planish.smooth(points.astype(np.float32), cells)
    assert result.points.dtype == np.float32
    assert_array_equal(result.quality, planish.quality(result.points, cells).values)


def test_pins_lines_and_regions_hold_their_nodes(grid):
    points, cells = grid(quads=True)
    regions = (np.arange(len(cells)) >= 55) * 2**40
    result = planish.smooth(
        points, cells, pinned=np.arange(144) == 13, lines=[[26, 27]], regions=regions, target="shape"
    )
    still = np.flatnonzero((result.points == points).all(axis=1) & ((points > 0) & (points < 1)).all(axis=1))
    assert still.tolist() == [13, 26, 27, *range(61, 71)]


def test_fields_are_resampled(grid):
    points, cells = grid()
    fields = {"ramp": points @ [2, 3], "place": points.astype(np.float32)}
    result = planish.smooth(points, cells, fields=fields)
    assert_allclose(result.fields["ramp"], result.points @ [2, 3], atol=1e-12)
    assert_allclose(result.fields["place"], result.points, atol=1e-6)
    assert result.fields["place"].dtype == np.float32
    assert_array_equal(fields["ramp"], points @ [2, 3])


def test_a_metric_as_components_or_matrices(grid):
    points, cells = grid()
    packed = planish.smooth(points, cells, metric=np.tile([200.0, 30, 90], (144, 1)), metric_scale="fit")
    full = planish.smooth(points, cells, metric=np.tile([[200, 30], [30, 90]], (144, 1, 1)), metric_scale="fit")
    assert packed.report.target == "metric"
    assert_array_equal(packed.points, full.points)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_smoother_follows_the_points(grid, dtype):
    points, cells = grid()
    points = points.astype(dtype)
    smoother = planish.Smoother(points, cells, target="shape")
    for _ in range(3):
        points[40] += 0.02
        expected = planish.smooth(points, cells, target="shape")
        assert smoother.smooth().after == expected.report.after
        assert_array_equal(points, expected.points)


def test_a_smoother_refuses_to_run_twice_at_once(grid):
    smoother = planish.Smoother(*grid(), every=1, on_progress=lambda *_: smoother.smooth())
    with pytest.raises(RuntimeError, match="already running"):
        smoother.smooth()


def test_progress_can_stop_the_run(grid):
    seen = []
    options = {"tolerance": 0, "every": 3, "on_progress": lambda sweep, _: seen.append(sweep) or sweep < 9}
    report = planish.smooth(*grid(), **options).report
    assert (seen, report.sweeps, report.stop) == ([3, 6, 9], 9, "cancelled")


def test_ctrl_c_stops_an_endless_run_and_leaves_the_points(grid):
    """The timer's thread can only send the signal if the run has released the GIL."""
    points, cells = grid(40)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        planish.smooth(points, cells, inplace=True, tolerance=0, sweeps=2**31 - 1)
    signal.signal(signal.SIGINT, previous)
    assert_array_equal(points, grid(40)[0])


def test_calls_from_several_threads_agree(grid):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: planish.smooth(*grid(30)).points, range(8)))
    for points in results:
        assert_array_equal(points, planish.smooth(*grid(30)).points)


def test_cuda_runs_or_says_why_not(grid):
    if planish.hardware().devices:
        assert planish.smooth(*grid(), backend="cuda").report.backend == "cuda"
    else:
        assert planish.hardware().no_device_reason
        with pytest.raises(planish.DeviceError, match=r"GPU|CUDA"):
            planish.smooth(*grid(), backend="cuda")


def test_a_warning_has_a_code_and_advice_in_keywords(grid):
    points, cells = grid()
    report = planish.smooth(points, cells, metric=np.full(144, 1e-3), metric_scale=1, sweeps=1).report
    (note,) = report.diagnostics
    assert (note.code, report.warnings) == ("metric_mismatch", (note.message,))
    assert note.message == f"{note.finding}; try metric_scale='fit'"


def test_a_metric_with_no_scale_is_fitted_if_it_is_far_off(grid):
    mesh, far = grid(), np.full(144, 0.5)
    result = planish.smooth(*mesh, metric=far)
    assert_array_equal(result.points, planish.smooth(*mesh, metric=far, metric_scale="fit").points)
    (note,) = result.report.diagnostics
    assert note.code == "metric_fitted" and note.message.endswith("metric_scale=1 takes it as it is")
    measured = planish.quality(*mesh, metric=far)
    assert (measured.mean, measured.diagnostics) == (result.report.before.mean, (note,))
    assert planish.quality(*mesh, metric=far, metric_scale=1).mean < 0.5 * measured.mean


def test_the_solvers_measures_and_the_change_come_on_request(grid):
    points, cells = grid()
    plain = planish.smooth(points, cells)
    assert plain.report.change is plain.report.after.min_edge is plain.target_quality is None
    fields = {"level": np.ones(144), "bowl": (points**2).sum(1)}
    result = planish.smooth(points, cells, target="shape", fields=fields, assess=True)
    after, change = result.report.after, result.report.change
    edges = result.points[cells] - result.points[np.roll(cells, 1, axis=1)]
    assert after.min_edge == pytest.approx(np.linalg.norm(edges, axis=2).min())
    assert after.max_valence == 6 and result.target_quality.argmin() == after.target_min_cell
    assert change.move > 0 and change.size > 1 and change.layer_height is None
    assert abs(change.fields["level"]) < 1e-8 < change.fields["bowl"]
    measured = planish.quality(result.points, cells, assess=True)
    assert measured.max_non_orthogonality == after.max_non_orthogonality
    assert measured.target_values.shape == measured.values.shape


@pytest.mark.parametrize(("missing", "options"), [(-9999, {}), (1e30, {}), (-999.9, {"no_data": -999.9})])
def test_missing_data_does_not_spread(grid, missing, options):
    depth = np.where(np.arange(144) == 50, missing, 10).astype(np.float32)
    assert_array_equal(planish.smooth(*grid(), fields={"depth": depth}, **options).fields["depth"], depth)


def test_a_quad_array_may_hold_triangles(grid):
    points, cells = grid()
    assert_array_equal(planish.smooth(points, cells[:, [0, 1, 2, 2]]).points, planish.smooth(points, cells).points)


def test_an_error_has_a_code_and_advice_in_keywords(grid):
    points, cells = grid()
    with pytest.raises(planish.MeshError, match="use z_as_field=True") as curved:
        planish.smooth(np.column_stack([points, points[:, 0] ** 2]), cells, adapt=points[:, 1])
    for error in curved.value, pickle.loads(pickle.dumps(curved.value)):
        assert error.code == "not_flat" and "curved" in error.finding and "z_as_field" not in error.finding
    with pytest.raises(planish.ArgumentError) as misshapen:
        planish.smooth(points.ravel(), cells)
    assert (misshapen.value.code, misshapen.value.finding) == ("other", str(misshapen.value))


def test_the_panels_defaults_and_a_max_move_of_zero_change_nothing(grid):
    defaults = {option["keyword"]: option["default"] for option in planish._core.panel_options()}
    assert defaults["max_move"] == 0 and defaults.keys() < planish.Options.__optional_keys__
    assert_array_equal(planish.smooth(*grid(), **defaults).points, planish.smooth(*grid()).points)


SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1], [0.9, 0.8]]
FAN = [[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"points": np.zeros(10)}, ValueError, r"points has shape \(10,\)"),
        ({"points": np.zeros((5, 4))}, ValueError, r"points has shape \(5, 4\)"),
        ({"points": np.zeros((5, 2), complex)}, TypeError, "real numbers"),
        ({"points": np.zeros((5, 2), int)}, TypeError, "float32 or float64"),
        ({"points": None}, TypeError, "points must be an array"),
        ({"points": "mesh.vtu"}, TypeError, "points must be an array"),
        ({"points": [[0, 0], [1]]}, ValueError, "points is not an array"),
        ({"points": SQUARE}, ValueError, "changed in place"),
        ({"points": read_only(np.array(SQUARE))}, ValueError, "read-only"),
        ({"points": np.array([*SQUARE[:4], [np.nan, 0]])}, planish.MeshError, "node 4"),
        ({"cells": None}, TypeError, "cells is missing"),
        ({"cells": np.array(FAN, float)}, TypeError, "integers"),
        ({"cells": np.ravel(FAN)}, ValueError, r"cells has shape \(12,\)"),
        ({"cells": np.zeros((0, 3), int)}, planish.Error, "no "),
        ({"cells": [*FAN[:3], [3, 0, 5]]}, planish.MeshError, "cell 3"),
        ({"cells": [*FAN[:3], [3, 0, -1]]}, planish.MeshError, "cell 3"),
        ({"cells": [*FAN[:3], [3, 0, 2**32 + 4]]}, planish.MeshError, "cell 3"),
        ({"cells": [FAN[0], [0, 1]]}, planish.MeshError, "cell 1"),
        ({"cells": np.ravel(FAN), "offsets": [0, 3, 6, 9, 13]}, planish.Error, "offset"),
        ({"offsets": [0, 3, 6, 9, 12]}, ValueError, "flat array"),
        ({"regions": [1, 2]}, ValueError, "a tag a cell"),
        ({"regions": "region"}, TypeError, "regions must be an array"),
        ({"pinned": [4]}, ValueError, "a flag a node"),
        ({"lines": [0, 1, 2]}, ValueError, "lines has shape"),
        ({"lines": [[0, 9]]}, planish.MeshError, "line"),
        ({"line_tags": [1]}, ValueError, "a tag a line"),
        ({"metric": np.ones((5, 2))}, ValueError, "metric has shape"),
        ({"metric": np.tile([1, 2, 1], (5, 1))}, planish.MeshError, "node 0"),
        ({"fields": {"u": np.ones(4)}}, ValueError, "field 'u' has shape"),
        ({"fields": np.ones(5)}, TypeError, "map names"),
        ({"carry": "all"}, ValueError, "carry"),
        ({"method": "best"}, planish.ArgumentError, "best"),
        ({"method": 1}, TypeError, "method must be a string"),
        ({"sweeps": 2.5}, TypeError, "sweeps must be"),
        ({"sweeps": 2**40}, TypeError, "sweeps must be"),
        ({"sweeps": -1}, planish.ArgumentError, "sweeps"),
        ({"corner_angle": 180}, planish.ArgumentError, "corner_angle is 180, but must be from 0 to under 180"),
        ({"max_move": np.inf}, planish.ArgumentError, "max_move is inf"),
        ({"target": "metric"}, planish.ArgumentError, "not one of auto, shape, input, orthogonal$"),
        ({"tolerance": "low"}, TypeError, "tolerance must be a number"),
        ({"lonlat": "no"}, TypeError, "True or False"),
        ({"boundary": "loose"}, planish.ArgumentError, "boundary: 'loose'"),
        ({"metric_scale": "fit"}, planish.ArgumentError, "needs a metric"),
        ({"sweep": 3}, TypeError, "unexpected keyword argument 'sweep'"),
        ({"on_progress": 3}, TypeError, "callable"),
        ({"on_progress": lambda *_: 1 / 0, "every": 1}, ZeroDivisionError, "zero"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(arguments, error, message):
    points = np.array(SQUARE)
    with pytest.raises(error, match=message):
        planish.smooth(**{"points": points, "cells": FAN, "inplace": True} | arguments)
    assert points.tolist() == SQUARE
