"""The ParaView filter "Planish Smooth". Load this file in Tools > Manage Plugins.

ParaView's Python must be able to import the `planish` package.
"""

from collections.abc import Callable
from typing import Any
from xml.sax.saxutils import escape

from paraview.util.vtkAlgorithm import VTKPythonAlgorithmBase, smdomain, smproperty, smproxy
from vtkmodules.vtkCommonCore import vtkOutputWindow
from vtkmodules.vtkCommonDataModel import vtkDataObject

import planish

Setter = Callable[[Any, Any], None]


def _property(name: str, keyword: str, kind: str, default: object, help_text: str, domain: str = "") -> Setter:
    """A panel entry that sets one keyword of `planish.smooth`. ParaView calls it as Set<name>."""

    def setter(self: Any, value: Any) -> None:
        self.options[keyword] = value
        self.Modified()

    setter.__name__ = f"Set{name}"
    xml = f"""<{kind}VectorProperty name="{name}" command="Set{name}" number_of_elements="1" default_values="{default}">
        {domain}<Documentation>{escape(help_text)}</Documentation></{kind}VectorProperty>"""
    decorated: Setter = smproperty.xml(xml)(setter)
    return decorated


def _choice(name: str, keyword: str, words: list[str], help_text: str) -> Setter:
    strings = "".join(f'<String value="{word}"/>' for word in words)
    domain = f'<StringListDomain name="list">{strings}</StringListDomain>'
    return _property(name, keyword, "String", words[0], help_text, domain)


def _switch(name: str, keyword: str, help_text: str) -> Setter:
    return _property(name, keyword, "Int", 0, help_text, '<BooleanDomain name="bool"/>')


@smproxy.filter(name="PlanishSmooth", label="Planish Smooth")
@smproperty.input(name="Input")
@smdomain.datatype(dataTypes=["vtkUnstructuredGrid", "vtkPolyData", "vtkStructuredGrid"])
class PlanishSmooth(VTKPythonAlgorithmBase):  # type: ignore[misc]
    """Moves the nodes of a flat mesh of triangles and quads so that its cells get better."""

    SetMethod = _choice("Method", "method", ["optimize", "laplacian", "midpoint"], "How a node moves.")
    SetTarget = _choice("Target", "target", ["auto", "shape", "input"], "Ideal shapes, or the input's own stretching.")
    SetBoundary = _choice("Boundary", "boundary", ["fixed", "slide"], "Whether nodes slide along boundaries.")
    SetCornerAngle = _property("CornerAngle", "corner_angle", "Double", 30, "A sharper turn, in degrees, is a corner.")
    SetMaxMove = _property("MaxMove", "max_move", "Double", 0, "The longest move, in edge lengths. 0 sets no limit.")
    SetSweeps = _property("Sweeps", "sweeps", "Int", 10000, "The most sweeps to make.")
    SetTolerance = _property("Tolerance", "tolerance", "Double", 0.001, "Stop when the relative gain is smaller.")
    SetMetricArray = _property("MetricArray", "metric", "String", "", "A point array of edge lengths or tensors.")
    SetPinArray = _property("PinArray", "pinned", "String", "", "A point array of flags, or none. Empty takes 'fixed'.")
    SetRegionArray = _property("RegionArray", "regions", "String", "", "A cell array, or none. Empty takes the usual.")
    SetLonLat = _switch("LonLat", "lonlat", "Coordinates are degrees: measure shape on the sphere.")
    SetZAsField = _switch("ZAsField", "z_as_field", "z is a height over the xy plane.")
    SetBackend = _choice("Backend", "backend", ["auto", "cpu", "cuda"], "Where the work runs.")

    def __init__(self) -> None:
        super().__init__(nInputPorts=1, nOutputPorts=1, inputType="vtkPointSet", outputType="vtkPointSet")
        self.options: dict[str, Any] = {}

    def RequestDataObject(self, request: Any, inputs: Any, outputs: Any) -> int:
        source, output = vtkDataObject.GetData(inputs[0]), vtkDataObject.GetData(outputs)
        if output is None or not output.IsA(source.GetClassName()):
            outputs.GetInformationObject(0).Set(vtkDataObject.DATA_OBJECT(), source.NewInstance())
        return 1

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        source, output = vtkDataObject.GetData(inputs[0]), vtkDataObject.GetData(outputs)
        if source.GetNumberOfCells() == 0:  # an empty block, or an idle process of a parallel run
            output.ShallowCopy(source)
            return 1
        options = {keyword: value for keyword, value in self.options.items() if value not in ("", None)}
        try:
            result = planish.smooth(source, on_progress=self._progress, every=1, **options)
        except planish.Error as error:
            vtkOutputWindow.GetInstance().DisplayErrorText(f"Planish Smooth: {error}\n")
            return 0
        output.ShallowCopy(result.mesh)
        output.GetCellData().SetActiveScalars("planish_quality")
        tangled = [f"{count} cells are still inverted"] if (count := result.report.after.inverted) else []
        for warning in *result.report.warnings, *tangled:
            vtkOutputWindow.GetInstance().DisplayWarningText(f"Planish Smooth: {warning}\n")
        return 1

    def _progress(self, sweep: int, fraction: float) -> bool:
        self.UpdateProgress(fraction)
        return not self.GetAbortExecute()
