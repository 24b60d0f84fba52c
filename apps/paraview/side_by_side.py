"""Shows a smoothed mesh before and after, with one camera, one colour scale and a histogram of each.

    pvpython side_by_side.py smoothed.vtu [--screenshot FILE.png] [--state FILE.pvsm]

In ParaView itself, select a smoothed mesh or a Planish Smooth filter and run this file as a macro.
"""

import argparse
import sys
from typing import Any

from paraview import simple

# Quality, red, green, blue. Most of the change is near 1, where most cells are.
COLOURS = [
    (0.00, 0.55, 0.02, 0.10),
    (0.50, 0.90, 0.35, 0.18),
    (0.75, 0.99, 0.80, 0.45),
    (0.90, 0.93, 0.95, 0.90),
    (1.00, 0.62, 0.79, 0.90),
]
INK = [0.1, 0.1, 0.1]
# A mesh is seen from above if its height is under its width, or over it, by this factor: z may be in other units.
MAP_RATIO = 20


def mesh_view(source: Any, array: str, title: str, scale: Any) -> Any:
    view = simple.CreateRenderView(InteractionMode="2D", OrientationAxesVisibility=0, CameraParallelProjection=1)
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]
    display = simple.Show(source, view)
    display.Representation = "Surface With Edges"
    display.ColorArrayName = ["CELLS", array]
    display.LookupTable = scale
    display.EdgeColor = [0.25, 0.25, 0.3]
    display.Ambient, display.Diffuse = 1, 0
    display.NonlinearSubdivisionLevel = 2  # a curved edge is drawn in four pieces; more leave gaps in its line
    worst = source.CellData[array].GetRange()[0]
    caption = simple.Show(simple.Text(Text=f"{title}: worst cell {worst:.2f}"), view)
    caption.WindowLocation, caption.Color, caption.FontSize = "Upper Center", INK, 18
    return view


def look_at_surface(view: Any, display: Any, bounds: list[float]) -> None:
    """From a corner, with shading, and so that the mouse turns it."""
    display.Ambient, display.Diffuse = 0.5, 0.5
    view.InteractionMode, view.OrientationAxesVisibility = "3D", 1
    view.CameraFocalPoint, view.CameraPosition, view.CameraViewUp = [0, 0, 0], [0.5, -0.8, 0.9], [0, 0, 1]
    view.CameraParallelProjection = 1
    view.ResetCamera(*bounds)
    view.CameraParallelScale *= 1.2  # leaves room for the caption and the colour scale


def face(view: Any, display: Any, bounds: list[float]) -> None:
    """Looks straight at a level mesh, and leaves room for the caption and the colour scale."""
    centre = [(bounds[2 * axis] + bounds[2 * axis + 1]) / 2 for axis in range(3)]
    sizes = [bounds[2 * axis + 1] - bounds[2 * axis] for axis in range(3)]
    extent = max(sizes[:2])
    if all(sizes) and extent / MAP_RATIO < sizes[2] < extent * MAP_RATIO:
        look_at_surface(view, display, bounds)
        return
    normal = 2 if sizes[0] and sizes[1] else sizes.index(0)
    across, up = (axis for axis in range(3) if axis != normal)
    distance = 2 * max(sizes) * (-1 if normal == 1 else 1)
    view.CameraFocalPoint = centre
    view.CameraPosition = [centre[axis] + distance * (axis == normal) for axis in range(3)]
    view.CameraViewUp = [float(axis == up) for axis in range(3)]
    width, height = view.ViewSize
    view.CameraParallelScale = max(0.52 * sizes[across] * height / width, 0.68 * sizes[up])


def histogram_views(source: Any, arrays: list[str]) -> list[Any]:
    """Bar charts with the same axes."""
    views, tallest = [], 1
    low = min(0, *(source.CellData[array].GetRange()[0] for array in arrays))
    for array in arrays:
        # A histogram would count NaN in its first bin.
        measured = simple.Threshold(Input=source, Scalars=["CELLS", array], LowerThreshold=low, UpperThreshold=2)
        bins = simple.Histogram(Input=measured, SelectInputArray=["CELLS", array], BinCount=40)
        bins.UseCustomBinRanges, bins.CustomBinRanges = 1, [low, 1]
        view = simple.CreateView("XYBarChartView", ShowLegend=0, BottomAxisTitle="quality", LeftAxisTitle="cells")
        simple.Show(bins, view).SeriesColor = ["bin_values", "0.3", "0.5", "0.7"]
        tallest = max(tallest, simple.servermanager.Fetch(bins).GetColumnByName("bin_values").GetRange()[1])
        views.append(view)
    for view in views:
        view.LeftAxisUseCustomRange, view.LeftAxisRangeMinimum, view.LeftAxisRangeMaximum = 1, 0, 1.05 * tallest
        view.BottomAxisUseCustomRange, view.BottomAxisRangeMinimum, view.BottomAxisRangeMaximum = 1, low, 1
    return views


def side_by_side(after: Any, size: list[int] | None = None) -> Any:
    """Returns a new layout for a source that has the planish_* arrays."""
    after.UpdatePipeline()
    if after.PointData["planish_displacement"] is None or after.CellData["planish_quality_before"] is None:
        raise ValueError("this mesh lacks the planish_* arrays; smooth it with Planish first")
    before = simple.WarpByVector(
        registrationName="Before", Input=after, Vectors=["POINTS", "planish_displacement"], ScaleFactor=-1
    )
    scale = simple.GetColorTransferFunction("planish_quality", ColorSpace="Lab")
    scale.RGBPoints = [number for point in COLOURS for number in point]
    scale.AutomaticRescaleRangeMode, scale.NanColor = "Never", INK
    meshes = [
        mesh_view(before, "planish_quality_before", "Before", scale),
        mesh_view(after, "planish_quality", "After", scale),
    ]
    bar = simple.GetScalarBar(scale, meshes[1])
    bar.Title, bar.ComponentTitle, bar.TitleColor, bar.LabelColor = "", "", INK, INK
    bar.AutoOrient, bar.Orientation, bar.WindowLocation, bar.ScalarBarLength = 0, "Horizontal", "Lower Center", 0.5
    bar.RangeLabelFormat, bar.Visibility = "%g", 1

    layout = simple.CreateLayout("Before and after")
    top = layout.SplitVertical(0, 0.7)
    for row, views in enumerate([meshes, histogram_views(after, ["planish_quality_before", "planish_quality"])]):
        left = layout.SplitHorizontal(top + row, 0.5)
        for column, view in enumerate(views):
            layout.AssignView(left + column, view)
    if size:
        layout.SetSize(*size)
    for view, source in zip(meshes, (before, after), strict=True):
        simple.Render(view)  # the first render resets the camera
        face(view, simple.GetDisplayProperties(source, view), after.GetDataInformation().GetBounds())
    simple.AddCameraLink(meshes[0], meshes[1], f"planish-{layout.GetGlobalIDAsString()}")
    simple.SetActiveSource(after)
    simple.RenderAllViews()
    return layout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mesh", help="a VTK file that `planish smooth` wrote")
    parser.add_argument("--screenshot", help="write this picture, and open no window")
    parser.add_argument("--state", help="write this state file for `paraview --state`, and open no window")
    parser.add_argument("--size", type=int, nargs=2, default=[1200, 640], metavar=("WIDTH", "HEIGHT"))
    arguments = parser.parse_args()
    try:
        layout = side_by_side(simple.OpenDataFile(arguments.mesh), arguments.size)
    except (RuntimeError, ValueError) as error:
        sys.exit(f"{arguments.mesh}: {error}")
    if arguments.screenshot:
        simple.SaveScreenshot(arguments.screenshot, layout)
    if arguments.state:
        simple.SaveState(arguments.state)
    if not (arguments.screenshot or arguments.state):
        simple.Interact(simple.GetRenderViews()[-1])


if __name__ in ("__main__", "__vtkconsole__"):
    if simple.GetActiveSource() is None:
        main()
    else:
        side_by_side(simple.GetActiveSource())
