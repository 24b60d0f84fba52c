"""For pvpython: run_on_file.py MESH.vtu PANEL_AS_JSON POINTS.npy SCREENSHOT.png"""

import json
import sys

import numpy as np
from paraview import simple
from plugin import output, points, screenshot

path, panel, points_file, picture = sys.argv[1:]
mesh = simple.OpenDataFile(path)
smooth = simple.PlanishSmooth(Input=mesh, **json.loads(panel))
np.save(points_file, points(smooth))
assert output(smooth).GetCellType(0) == output(mesh).GetCellType(0)

if output(mesh).GetCell(0).IsLinear():  # polygonal data has no others
    surface = simple.PlanishSmooth(Input=simple.ExtractSurface(Input=mesh), **json.loads(panel))
    assert output(surface).IsA("vtkPolyData")
    before, after = (surface.CellData[name].GetRange()[0] for name in ("planish_quality_before", "planish_quality"))
    assert after > before

screenshot(smooth, picture)
