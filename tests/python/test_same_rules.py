"""A file gives the same bits from the command, and from Python as a VTK or a meshio mesh."""

from types import SimpleNamespace

import meshio
import numpy as np
import pytest
import pyvista
from numpy.testing import assert_array_equal
from pyvista import CellType
from vtkmodules.vtkCommonCore import vtkBitArray

import planish

NODE = 40  # inside the grid


def line_tags_without_regions(case):
    """The tag changes half way along a straight side, so that node must not slide."""
    case.points[5, 0] += 0.03
    case.cells += [(CellType.LINE, [node, node + 1]) for node in range(11)]
    case.cell_data["region"] = np.r_[np.zeros(121), np.ones(5), np.full(6, 2)].astype(int)
    case.options = {"regions": "none", "boundary": "slide"}
    case.held = 5


def usual_names_on_vectors(case):
    case.cell_data = {"region": np.arange(242).reshape(-1, 2), "mat_id": np.arange(121) // 33}
    case.point_data["fixed"] = case.points**2


def tags_that_are_not_whole(case):
    case.cell_data["region"] = np.arange(121) // 33 / 8


def linear_lagrange_cells(case):
    case.cells = [(CellType.LAGRANGE_QUADRILATERAL, nodes) for _, nodes in case.cells]
    case.cells.append((CellType.LAGRANGE_CURVE, [NODE, NODE + 1]))


def pixels(case):
    case.cells = [(CellType.PIXEL, nodes[[0, 1, 3, 2]]) for _, nodes in case.cells]
    case.cells.append((CellType.VERTEX, [NODE]))


def strips(case):
    case.cells = [(CellType.TRIANGLE_STRIP, np.arange(24).reshape(2, 12).T.ravel() + 12 * row) for row in range(11)]
    case.cell_data["region"] = np.arange(11) // 3


def a_polyline_of_one_node(case):
    case.cells += [(CellType.POLY_LINE, [NODE]), (CellType.POLY_LINE, [65, 66, 78]), (CellType.POLY_VERTEX, [99, 100])]


def a_hidden_cell(case):
    case.cells[36] = CellType.EMPTY_CELL, case.cells[36][1]


def pins_as_bits(case):
    case.bits = np.arange(144) == NODE


def write(case, path):
    cells = np.concatenate([[len(nodes), *nodes] for _, nodes in case.cells])
    grid = pyvista.UnstructuredGrid(cells, [kind for kind, _ in case.cells], case.points)
    grid.point_data.update(case.point_data)
    grid.cell_data.update(case.cell_data)
    if case.bits is not None:
        bits = vtkBitArray()
        bits.SetName("fixed")
        for bit in case.bits:
            bits.InsertNextValue(int(bit))
        grid.GetPointData().AddArray(bits)
    grid.save(path)


IN_MESHIO_TOO = [
    line_tags_without_regions,
    usual_names_on_vectors,
    tags_that_are_not_whole,
    linear_lagrange_cells,
]
ONLY_IN_VTK = [pixels, strips, a_polyline_of_one_node, a_hidden_cell, pins_as_bits]


@pytest.mark.parametrize(
    ("change", "read"),
    [
        *((change, meshio.read) for change in IN_MESHIO_TOO),
        *((change, pyvista.read) for change in IN_MESHIO_TOO + ONLY_IN_VTK),
    ],
)
def test_python_gives_the_commands_bits(command, grid, tmp_path, change, read):
    points, quads = grid(quads=True)
    case = SimpleNamespace(
        points=np.column_stack([points, np.zeros(144)]),
        cells=[(CellType.QUAD, nodes) for nodes in quads],
        point_data={"wave": np.sin(5 * points)},
        cell_data={},
        bits=None,
        options={},
        held=NODE,
    )
    change(case)
    write(case, tmp_path / "in.vtu")
    report = command(tmp_path / "in.vtu", tmp_path / "out.vtu", *(f"--{k}={v}" for k, v in case.options.items()))
    expected = read(tmp_path / "out.vtu")

    result = planish.smooth(read(tmp_path / "in.vtu"), **case.options)
    assert result.colors[case.held] == -1 < result.colors[92]
    assert (result.report.after.min_cell, [*result.report.warnings]) == (
        report["after"]["min_cell"],
        report["warnings"],
    )
    assert_array_equal(result.mesh.points, expected.points)
    for name in *case.point_data, "planish_displacement", "planish_color":
        assert_array_equal(result.mesh.point_data[name], expected.point_data[name])
    ours, theirs = (np.hstack(mesh.cell_data["planish_quality"]) for mesh in (result.mesh, expected))
    assert_array_equal(np.nan_to_num(ours, nan=1), theirs)
    if read is pyvista.read:
        assert_array_equal(result.mesh.celltypes, expected.celltypes)
        assert_array_equal(result.mesh.cell_connectivity, expected.cell_connectivity)
