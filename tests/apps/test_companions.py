"""Files of values at the mesh's nodes, which `--companion` updates with it."""

import struct
from pathlib import Path

import meshio
import numpy as np
import pytest
from harness import planish, report
from meshes import grid

MESH = grid(7, jitter=0.35)
XY, TRIANGLES = 1000 * MESH.points[:, :2] + [400_000, 6_000_000], MESH.cells[0].data
FLAGS = (XY[:, 0] > 403_000).astype(int) * 2
GRID, OUT = Path("hgrid.gr3"), Path("out")


def plane(xy):
    return (xy[:, 0] - 400_000) / 100 + (xy[:, 1] - 6_000_000) / 700


def gr3(name, values, xy=XY, cells=TRIANGLES, form="", listed=True):
    nodes = [f"{i + 1} {x:{form}} {y:{form}} {v:{form}}" for i, ((x, y), v) in enumerate(zip(xy, values, strict=True))]
    elements = [f"{i + 1} 3 {a} {b} {c}" for i, (a, b, c) in enumerate(cells + 1) if listed]
    Path(name).write_text("\n".join(["bay", f"{len(cells)} {len(xy)}", *nodes, *elements, ""]))
    return name


def columns(name):
    return np.loadtxt(OUT / name, skiprows=2, max_rows=len(XY))[:, 1:]


def words(*companions, output=OUT / GRID):
    return ["smooth", GRID, "-o", output, *(word for name in companions for word in ("--companion", name))]


@pytest.fixture(autouse=True)
def a_grid_and_a_folder(work_in_a_fresh_folder):
    gr3(GRID, plane(XY))
    OUT.mkdir()


def test_values_are_resampled_and_flags_are_not_blended():
    names = [
        gr3("adv.gr3", FLAGS),
        gr3("manning.gr3", FLAGS / 100 + 0.025),
        gr3("elev.ic", plane(XY) / 7, form=".3f", listed=False),
        gr3("copy.gr3", plane(XY), form=".2f"),
    ]
    gr3("other.gr3", FLAGS)
    result = report(*words(*names))
    assert list(result["change"]["fields"]) == ["depth", *names[:3]]
    (stale,) = (note["message"] for note in result["diagnostics"] if note["code"] == "companion_file")
    assert ("other.gr3" in stale, "adv.gr3" in stale, "--companion" in stale) == (True, False, True)
    now = columns(GRID)
    assert (now[:, :2] != XY).any()
    assert all(np.array_equal(columns(name)[:, :2], now[:, :2]) for name in names)
    assert set(columns("adv.gr3")[:, 2]) == {0, 2}
    assert set(columns("manning.gr3")[:, 2]) == {0.025, 0.045}
    assert np.allclose(columns("elev.ic")[:, 2], plane(now) / 7, atol=1e-3)
    assert np.array_equal(columns("copy.gr3"), now)
    planish(*words(*names), "--sweeps", 0)
    assert all((OUT / name).read_bytes() == Path(name).read_bytes() for name in names)


def across_the_date_line(xy):
    return np.c_[(xy[:, 0] - 403_000) / 1e5 % 360 - 180, xy[:, 1] / 1e5]


def across_greenwich(xy):
    return np.c_[(xy[:, 0] - 403_000) / 1e5 % 360, xy[:, 1] / 1e5]


def round_the_pole(xy):
    x, y = (xy - [403_200, 6_002_900]).T
    return np.degrees(np.c_[np.arctan2(y, x), np.arctan2(6.4e6, np.hypot(x, y))])


@pytest.mark.parametrize("degrees", [lambda xy: xy / 1e5, across_the_date_line, across_greenwich, round_the_pole])
def test_other_coordinates_get_the_same_move(degrees):
    result = report(*words(gr3("hgrid.ll", plane(XY), degrees(XY))), "--carry", "all")
    assert not result["change"]["fields"]
    assert np.allclose(columns("hgrid.ll")[:, :2], degrees(columns(GRID)[:, :2]), rtol=0, atol=1e-5)
    assert np.array_equal(columns("hgrid.ll")[:, 2], plane(XY))


def test_longitudes_in_another_range_follow_exactly():
    degrees = XY / 1e5 - [4.03, 0]
    gr3(GRID, FLAGS, degrees)
    planish(*words(gr3("hgrid.ll", FLAGS, degrees % 360)))
    assert np.array_equal(columns("hgrid.ll")[:, :2], columns(GRID)[:, :2] % 360)


def test_flips_reach_the_element_lists_also_beside_vtk_output():
    sheared = XY @ [[1, 0], [0.8, 1]]
    gr3(GRID, plane(XY), sheared)
    flags = gr3("adv.gr3", FLAGS, sheared, np.roll(TRIANGLES, 1, axis=1))
    planish(*words(flags, output=OUT / "out.vtu"), "--flip", "--target=shape")
    result = meshio.read(OUT / "out.vtu")
    listed = np.loadtxt(OUT / "adv.gr3", skiprows=2 + len(XY), dtype=int)[:, 2:] - 1
    assert not np.array_equal(result.cells[0].data, TRIANGLES)
    assert np.array_equal(np.roll(listed, -1, axis=1), result.cells[0].data)
    assert np.array_equal(columns("adv.gr3"), np.c_[result.points[:, :2], result.point_data["adv.gr3"]])


ATTRIBUTES = {
    "mannings_n_at_sea_floor": ([0.02], {25: [0.1]}),
    "surface_directional_effective_roughness_length": ([0] * 12, {n + 1: [plane(XY)[n]] * 12 for n in range(49)}),
    "primitive_weighting_in_continuity_equation": ([0.03], {n + 1: [0.005 + n / 1e4] for n in range(20)}),
    "condensed_nodes": ([0, 0], {9: [10, 0]}),
    "bridge_pilings_friction_paramenters": ([0] * 4, {41: [1, 0.5, 2, 100]}),
    "sea_surface_height_above_geoid": ([0.25], {}),
}


def fort13(line_end="\n"):
    lines = ["bay", "49", len(ATTRIBUTES)]
    for name, (defaults, _) in ATTRIBUTES.items():
        lines += [name, "1", len(defaults), " ".join(map(str, defaults))]
    for name, (_, listed) in reversed(ATTRIBUTES.items()):
        lines += [name, len(listed), *(f"{node}  {' '.join(map(str, row))} ! note" for node, row in listed.items())]
    Path("fort.13").write_bytes("".join(f"{line}{line_end}" for line in lines).encode())
    return "fort.13"


def attributes(path):
    lines, found = filter(None, path.read_text().splitlines()), {}
    while next(lines) != "0.25":  # the last default
        pass
    for name in lines:
        values = found[name] = np.tile(np.array(ATTRIBUTES[name][0], float), (len(XY), 1))
        for _ in range(int(next(lines))):
            node, *row = next(lines).partition("!")[0].split()
            values[int(node) - 1] = row
    return [found[name] for name in ATTRIBUTES]


def test_nodal_attributes_are_treated_by_their_meaning():
    planish(*words(fort13("\r\n"), output=OUT / "out.vtu"))
    result = meshio.read(OUT / "out.vtu")
    old, new = attributes(Path("fort.13")), attributes(OUT / "fort.13")
    assert np.array_equal(new[0].ravel(), result.point_data["fort.13:mannings_n_at_sea_floor"].ravel())
    assert np.count_nonzero(new[0] != 0.02) > 1
    assert np.allclose(new[1], plane(result.points)[:, None])
    assert np.isin(new[2], old[2]).all()
    assert all(map(np.array_equal, new[3:], old[3:]))
    assert np.array_equal(result.points[[8, 9, 40], :2], XY[[8, 9, 40]])
    written = (OUT / "fort.13").read_bytes()
    assert written.count(b"\n") == written.count(b"\r\n")
    assert b"\r\n1  0.005 ! note\r\n" in written
    planish(*words("fort.13"), "--carry", "fort.13")
    assert (OUT / "fort.13").read_bytes() == Path("fort.13").read_bytes()


def test_attributes_as_fortran_may_write_them():
    planish(*words(fort13()))
    clean = attributes(OUT / "fort.13")
    text = (
        Path("fort.13")
        .read_text()
        .replace(" ".join("0" * 12), "5*0.0D0, 0\n6*0")
        .replace("floor\n1\n1\n", "floor\n\n1\n")
    )
    Path("fort.13").write_text(text.removesuffix(" ! note\n"))
    planish(*words("fort.13"))
    (OUT / "fort.13").write_text((OUT / "fort.13").read_text().replace("\n6*0", ""))
    assert all(map(np.array_equal, attributes(OUT / "fort.13"), clean))
    planish(*words(fort13("\n\n")))
    assert all(map(np.array_equal, attributes(OUT / "fort.13"), clean))


def test_medit_solutions_in_text_and_binary():
    rows = "".join(f"{value} {flag}\n" for value, flag in zip(plane(XY), FLAGS, strict=True))
    Path("a.sol").write_text(f"MeshVersionFormatted 2\nDimension 2\nSolAtVertices\n49\n2 1 1\n{rows}End\n")
    head = struct.pack("<10i", 1, 2, 3, 20, 2, 62, 40 + 16 * 49, 49, 1, 2)
    Path("b.solb").write_bytes(head + XY.astype("<f8").tobytes() + struct.pack("<2i", 54, 0))
    assert list(report(*words("a.sol", "b.solb"))["change"]["fields"]) == ["depth", "a.sol:1", "a.sol:2", "b.solb"]
    now, values = columns(GRID), np.loadtxt(OUT / "a.sol", skiprows=5, max_rows=49)
    assert np.allclose(values[:, 0], plane(now))
    assert set(values[:, 1]) == {0, 2}
    assert np.allclose(np.frombuffer((OUT / "b.solb").read_bytes()[40:-8], "<f8"), now[:, :2].ravel(), rtol=1e-13)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("adv.gr3", "72 49", "72 48", "line 2: there are values for 48 nodes, but the mesh has 49"),
        ("adv.gr3", "72 49", "71 49", "line 2: there are 71 elements, but the mesh has 72"),
        ("adv.gr3", "\n2 401000", "\n9 401000", "line 4: node 9 stands where the mesh has node 2"),
        ("adv.gr3", "\n2 401000", "\n2 401300", "node 2 is at (401300, 6e+06), but in the mesh at (401000, 6e+06)"),
        ("adv.gr3", "\n1 3 1 2 9", "\n1 3 1 2 8", "line 52: element 1 has other nodes"),
        ("fort.13", "\n25  0.1", "\n50  0.1", "there is no node 50"),
        ("fort.13", "condensed_nodes\n1\n9", "condensed_nodes\n0\n9", "is the count before it too low?"),
        ("fort.13", "condensed_nodes\n1\n9", "condensed\n1\n9", '"condensed" is not among the attributes'),
    ],
)
def test_a_companion_that_does_not_match_is_refused(name, old, new, cause):
    path = Path(fort13() if name == "fort.13" else gr3(name, FLAGS))
    path.write_text(path.read_text().replace(old, new))
    message = planish(*words(name), status=1).stderr
    assert (name in message, cause in message) == (True, True), message
    assert not list(OUT.iterdir())


def test_no_input_is_replaced_unless_the_mesh_is():
    Path("more").mkdir()
    flags, before = gr3("adv.gr3", FLAGS), Path("adv.gr3").read_bytes()
    for line, cause in [
        (words(flags, output="new.gr3"), "would replace the input adv.gr3"),
        (words(flags, output="new.vtu"), "would replace the input adv.gr3"),
        (words(flags, output=OUT / flags), "would be written there too"),
        (words(flags, gr3("more/adv.gr3", FLAGS)), "has the same name"),
        (words(gr3("more/hgrid.gr3", FLAGS), output="new.gr3"), "would replace the input hgrid.gr3"),
        ([*words(gr3("hgrid.ll", FLAGS, XY / 1e5)), "--reference", GRID], "cannot follow"),
        (words(GRID), "the mesh itself"),
        ([*words(flags), "--carry", "adv.gr3:2"], "there is no point array"),
    ]:
        assert cause in planish(*line, status=1).stderr
    assert "one input" in planish("smooth", GRID, flags, "--out-dir", OUT, "--companion", flags, status=2).stderr
    (OUT / flags).mkdir()
    assert "folder" in planish(*words(flags), status=1).stderr
    assert ([path.name for path in OUT.iterdir()], Path(flags).read_bytes()) == ([flags], before)
    planish(*words(flags, output=GRID))
    assert Path(flags).read_bytes() != before
