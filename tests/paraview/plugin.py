"""For the scripts that pvpython runs: loads the plugin."""

import inspect
import runpy
from pathlib import Path

from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

# ParaView 5.11.0 loads plugins with a function that Python 3.11 dropped.
inspect.getargspec = inspect.getfullargspec

SOURCE = Path(__file__).parents[2]
simple.LoadPlugin(str(SOURCE / "apps/paraview/planish_plugin.py"), ns=vars(simple))


def output(algorithm):
    algorithm.UpdatePipeline()
    return algorithm.GetClientSideObject().GetOutputDataObject(0)


def points(algorithm):
    return vtk_to_numpy(output(algorithm).GetPoints().GetData()).copy()


def screenshot(smoothed, path):
    script = runpy.run_path(str(SOURCE / "apps/paraview/side_by_side.py"))
    simple.SaveScreenshot(path, script["side_by_side"](smoothed, [1200, 640]))
