"""The ParaView filter "Planish Smooth". Load this file in Tools > Manage Plugins.

ParaView's Python must be able to import the `planish` package.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from xml.sax.saxutils import escape

from paraview.util.vtkAlgorithm import VTKPythonAlgorithmBase, smdomain, smproperty, smproxy
from vtkmodules.vtkCommonCore import vtkOutputWindow
from vtkmodules.vtkCommonDataModel import vtkDataObject

import planish
from planish import _core

Setter = Callable[[Any, Any], None]

TABLE = {option["keyword"]: option for option in _core.panel_options()}
IRREGULAR_NAMES = {"lonlat": "LonLat"}
ADVICE = {
    "not_flat": "; only if z is a height over a map, tick Z As Field, which measures the xy projection",
    "mostly_features": "; if z is a height in other units than x and y, tick Z As Field, or else raise Feature Angle",
    "cells_left_out": "; they have the NaN colour of planish_quality",
    "not_degrees": "; Lon Lat is for coordinates in degrees",
    "date_line": "; tick Lon Lat to smooth it on the sphere",
    "metric_with_lonlat": "; clear Lon Lat, or Metric Array and Adapt Array",
    "metric_missing": "; Metric Scale needs a Metric Array",
    "metric_mismatch": "; try Metric Scale 'fit'",
    "metric_fitted": "; Metric Scale 1 takes it as it is",
    "unmerged_points": "; unless they are meant as a crack, apply Clean to Grid first",
    "stretching_kept": "; set Target to 'shape' to make every cell regular",
    "regions_ignored": "; if they are, give the array's name as Region Array",
    "layer_lost": "; to carry a layer along with a moved wall, give the places at rest as Reference Array",
    "flips_blocked": "; integer cell arrays are labels, so leave out those that only number the cells with Pass Arrays",
    "move_limited": "; try a larger Max Move",
}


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


def _table_property(name: str, option: dict[str, Any]) -> Setter:
    """The entry for a row of the library's table of options."""
    default, domain = option["default"], ""
    help_text = f"{option['help']}."
    if option["choices"]:
        strings = "".join(f'<String value="{word}"/>' for word in option["choices"])
        kind, domain = "String", f'<StringListDomain name="list">{strings}</StringListDomain>'
    elif default is None:
        help_text += f" {', or '.join(filter(None, ['A number', option['alternative']]))}. Empty leaves it out."
        kind, default = "String", ""
    elif isinstance(default, bool):
        kind, default, domain = "Int", int(default), '<BooleanDomain name="bool"/>'
    else:
        kind = "Int" if isinstance(default, int) else "Double"
    return _property(name, option["keyword"], kind, default, help_text, domain)


def _with_table_properties(algorithm: type) -> type:
    for keyword, option in TABLE.items():
        name = IRREGULAR_NAMES.get(keyword, keyword.title().replace("_", ""))
        setattr(algorithm, f"Set{name}", _table_property(name, option))
    return algorithm


def _keywords(panel: dict[str, Any]) -> dict[str, Any]:
    """The panel's values as `planish.smooth` takes them."""
    keywords = {keyword: value for keyword, value in panel.items() if value not in ("", None)}
    keywords["pin"] = [name.strip() for name in keywords.get("pin", "").split(",")]
    limits = [limit.rpartition("=") for limit in keywords.get("max_change", "").split(",") if limit.strip()]
    try:
        keywords["max_change"] = {name.strip(): float(number) for name, _, number in limits}
    except ValueError:
        raise planish.ArgumentError(f"Max Change is {panel['max_change']!r}, not ARRAY=X") from None
    for keyword, option in TABLE.items():
        if option["default"] is None and keyword in keywords:
            with suppress(ValueError):
                keywords[keyword] = float(keywords[keyword])
    return keywords


def _advised(told: planish.Diagnostic | planish.Error) -> str:
    return told.finding + ADVICE.get(told.code, "")


@smproxy.filter(name="PlanishSmooth", label="Planish Smooth")
@smproperty.input(name="Input")
@smdomain.datatype(dataTypes=["vtkUnstructuredGrid", "vtkPolyData", "vtkStructuredGrid"])
@_with_table_properties
class PlanishSmooth(VTKPythonAlgorithmBase):  # type: ignore[misc]
    """Moves the nodes of a flat mesh or a curved surface so that its cells get better."""

    SetMetricArray = _property("MetricArray", "metric", "String", "", "A point array of edge lengths or tensors.")
    SetAdaptArray = _property("AdaptArray", "adapt", "String", "", "A point array to resolve, which gives the metric.")
    SetReferenceArray = _property(
        "ReferenceArray", "reference", "String", "", "A point array of the places at rest, to follow moved walls from."
    )
    SetPinArray = _property("PinArray", "pinned", "String", "", "A point array of flags, or none. Empty takes 'fixed'.")
    SetPins = _property("Pins", "pin", "String", "", "More point arrays, groups or tags of lines, with commas between.")
    SetMaxChange = _property(
        "MaxChange",
        "max_change",
        "String",
        "",
        "Limits on point arrays' change, such as depth=0.25, with commas between.",
    )
    SetRegionArray = _property("RegionArray", "regions", "String", "", "A cell array, or none. Empty takes the usual.")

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
        try:
            result = planish.smooth(source, on_progress=self._progress, every=1, **_keywords(self.options))
        except (planish.Error, TypeError) as error:
            cause = _advised(error) if isinstance(error, planish.Error) else error
            vtkOutputWindow.GetInstance().DisplayErrorText(f"Planish Smooth: {cause}\n")
            return 0
        output.ShallowCopy(result.mesh)
        output.GetCellData().SetActiveScalars("planish_quality")
        for warning in map(_advised, result.report.diagnostics):
            vtkOutputWindow.GetInstance().DisplayWarningText(f"Planish Smooth: {warning}\n")
        return 1

    def _progress(self, sweep: int, fraction: float) -> bool:
        self.UpdateProgress(fraction)
        return not self.GetAbortExecute()
