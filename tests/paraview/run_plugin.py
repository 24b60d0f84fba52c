"""For pvpython: run_plugin.py POINTS.npy SCREENSHOT.png"""

import sys

import numpy as np
from paraview import simple
from plugin import SOURCE, output, points, screenshot
from vtkmodules.util.numpy_support import vtk_to_numpy

points_file, picture = sys.argv[1:]


def connectivity(algorithm):
    mesh = output(algorithm)
    cells = mesh.GetPolys() if mesh.IsA("vtkPolyData") else mesh.GetCells()
    return vtk_to_numpy(cells.GetConnectivityArray()).copy()


def sample(name):
    return simple.OpenDataFile(str(SOURCE / "data" / name))


plate = sample("plate.vtu")
start = points(plate)
smooth = simple.PlanishSmooth(Input=plate)
assert smooth.GetXMLLabel() == "Planish Smooth"
progress = []
smooth.GetClientSideObject().AddObserver("ProgressEvent", lambda caller, _: progress.append(caller.GetProgress()))
default = points(smooth)
np.save(points_file, default)
assert any(0 < fraction < 1 for fraction in progress), progress
assert (points(plate) == start).all()
assert {"planish_quality", "planish_quality_before"} <= set(smooth.CellData.keys())

for name, value in {"Method": "midpoint", "Boundary": "slide", "Sweeps": 1, "MaxMove": 0.05}.items():
    assert (points(simple.PlanishSmooth(Input=plate, **{name: value})) != default).any(), name

with_metric = simple.PlanishSmooth(Input=sample("metric.vtu"))
plain = points(with_metric)
with_metric.MetricArray = "metric"
assert (points(with_metric) != plain).any()
with_metric.MetricScale = "0.01"
too_fine = points(with_metric)
with_metric.MetricScale = "fit"
assert (points(with_metric) != too_fine).any()
with_metric.LonLat = 1
assert output(with_metric).GetNumberOfCells() == 0

with_front = simple.Calculator(Input=plate, ResultArrayName="u", Function="tanh(5 * (coordsX - 1))")
assert output(simple.PlanishSmooth(Input=with_front, AdaptArray="u")).GetPointData().HasArray("planish_metric")
limited = output(simple.PlanishSmooth(Input=with_front, MaxChange="u=0.001")).GetPoints().GetData()
assert 0 < np.abs(vtk_to_numpy(limited) - start).sum() < np.abs(default - start).sum()
with_rest = simple.Calculator(Input=plate, ResultArrayName="rest", Function="coords")
shifted = simple.Calculator(Input=with_rest, CoordinateResults=1, Function="coords + iHat")
assert np.allclose(points(simple.PlanishSmooth(Input=shifted, ReferenceArray="rest")) - start, [1, 0, 0])

for mesh in plate, simple.ExtractSurface(Input=plate):
    given = connectivity(mesh)
    moved, flipped = (simple.PlanishSmooth(Input=mesh, Flip=flip) for flip in (0, 1))
    assert (connectivity(moved) == given).all()
    assert (connectivity(flipped) != given).any()
    assert (connectivity(mesh) == given).all()
    assert flipped.CellData["planish_quality"].GetRange()[0] >= moved.CellData["planish_quality"].GetRange()[0]

released = {"Method": "optimize", "Target": "auto", "Boundary": "fixed", "Backend": "auto", "LonLat": 0, "ZAsField": 0}
released |= {"CornerAngle": 30, "MaxMove": 0, "Sweeps": 10000, "Tolerance": 0.001}
for name, value in released.items():
    assert getattr(smooth, name) == value, name

surface = simple.PlanishSmooth(Input=simple.ExtractSurface(Input=sample("mixed.vtu")))
assert output(surface).IsA("vtkPolyData")
assert surface.CellData["planish_quality"].GetRange()[0] > surface.CellData["planish_quality_before"].GetRange()[0]
blocks = output(simple.PlanishSmooth(Input=simple.GroupDatasets(Input=[plate, sample("mixed.vtu")])))
assert blocks.GetBlock(1).GetCellData().HasArray("planish_quality")
assert output(simple.PlanishSmooth(Input=plate, MetricArray="absent")).GetNumberOfCells() == 0

cases = SOURCE / "tests/io/cases"
obstacle = simple.OpenDataFile(str(cases / "blanked_obstacle.vts"))
moved = (points(simple.PlanishSmooth(Input=obstacle)) != points(obstacle)).any(axis=1)
assert moved.any() and not moved[[30, 31, 32, 39, 40, 41, 48, 49, 50]].any()

lined = simple.OpenDataFile(str(SOURCE / "tests/io/samples/plate.vtu"))
for pins, held in {"": [0, 3], "7, fixed": [0, 1, 2, 3]}.items():
    colors = (
        output(simple.PlanishSmooth(Input=lined, Boundary="slide", RegionArray="none", Pins=pins))
        .GetPointData()
        .GetArray("planish_color")
    )
    assert np.flatnonzero(vtk_to_numpy(colors)[:4] < 0).tolist() == held, pins

screenshot(smooth, picture)
