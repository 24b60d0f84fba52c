"""Planish reads what Gmsh and meshio write, and they open what it writes. PLANISH_BUILD names a finished build."""

import json
import os
import subprocess
from pathlib import Path

import gmsh
import meshio
import numpy as np
import pytest
import pyvista

PLANISH = Path(os.environ.get("PLANISH_BUILD", Path(__file__).parents[2] / "build")) / "bin" / "planish"
SAMPLES = Path(__file__).parent / "samples"


def smooth(source, out, *options):
    command = [PLANISH, "smooth", source, "-o", out, "--backend", "cpu", "--target", "shape", "--json", *options]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def rows(points):
    return points[np.lexsort(points.T)]


@pytest.fixture
def model():
    """Two squares, one of quads, with a periodic pair of sides and an embedded point that is in no group."""
    gmsh.initialize(readConfigFiles=False)
    gmsh.option.setNumber("General.Terminal", 0)
    occ = gmsh.model.occ
    occ.fragment([(2, occ.addRectangle(0, 0, 0, 1, 1))], [(2, occ.addRectangle(1, 0, 0, 1, 1))])
    well = occ.addPoint(0.3125, 0.40625, 0)
    occ.synchronize()
    left, right = (gmsh.model.getEntitiesInBoundingBox(x - 0.1, -1, -1, x + 0.1, 2, 1, 1)[0][1] for x in (0, 2))
    gmsh.model.mesh.setPeriodic(1, [right], [left], [1, 0, 0, 2, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])
    gmsh.model.mesh.embed(0, [well], 2, 1)
    gmsh.model.mesh.setRecombine(2, 2)
    for dimension, entities, tag in ((2, [1], 10), (2, [2], 20), (1, [left, right], 30)):
        gmsh.model.addPhysicalGroup(dimension, entities, tag, f"group {tag}")
    gmsh.option.setNumber("Mesh.MeshSizeMax", 0.2)
    gmsh.option.setNumber("Mesh.Smoothing", 0)
    gmsh.model.mesh.generate(2)
    yield
    gmsh.finalize()


def opened_by_gmsh(path):
    gmsh.clear()
    gmsh.open(str(path))
    groups = [gmsh.model.getPhysicalName(*group) for group in gmsh.model.getPhysicalGroups()]
    cells = sum(len(tags) for tags in gmsh.model.mesh.getElements(2)[1])
    return rows(gmsh.model.mesh.getNodes()[1].reshape(-1, 3)), cells, groups


@pytest.mark.parametrize("suffix", [".su2", ".inp", ".vtk"])
def test_second_order_cells_from_gmsh_are_the_same_in_any_format(model, tmp_path, suffix):
    gmsh.model.mesh.setOrder(2)
    reports = []
    for name in ("in.msh", f"in{suffix}"):
        gmsh.write(str(tmp_path / name))
        reports.append(smooth(tmp_path / name, tmp_path / f"out-{name}"))
    assert reports[1]["before"]["mean"] == pytest.approx(reports[0]["before"]["mean"])
    assert reports[1]["after"]["mean"] > reports[1]["before"]["mean"]


@pytest.mark.parametrize("binary", [0, 1])
@pytest.mark.parametrize("version", [2.2, 4.1])
@pytest.mark.parametrize("extra", ["plain", "parametric", "partitioned"])
def test_gmsh_opens_its_own_format(model, tmp_path, version, binary, extra):
    source, out = tmp_path / "in.msh", tmp_path / "out.msh"
    if extra == "partitioned":
        gmsh.model.mesh.partition(2)
    gmsh.option.setNumber("Mesh.SaveParametric", extra == "parametric")
    gmsh.option.setNumber("Mesh.MshFileVersion", version)
    gmsh.option.setNumber("Mesh.Binary", binary)
    gmsh.write(str(source))
    report = smooth(source, out)
    smooth(source, tmp_path / "out.vtu")
    before, after = opened_by_gmsh(source), opened_by_gmsh(out)
    assert after[1:] == before[1:] and after[1] == report["cells"]
    assert np.array_equal(after[0], rows(meshio.read(tmp_path / "out.vtu").points))
    assert not np.array_equal(after[0], before[0])
    if version == 4.1:
        assert [0.3125, 0.40625, 0] in after[0].tolist()


@pytest.mark.parametrize("suffix", [".mesh", ".vtk", ".su2"])
def test_other_formats_that_gmsh_writes(model, tmp_path, suffix):
    source, out = tmp_path / f"in{suffix}", tmp_path / ("out.mesh" if suffix == ".mesh" else "out.vtk")
    cells = sum(len(tags) for tags in gmsh.model.mesh.getElements(2)[1])
    gmsh.write(str(source))
    assert smooth(source, out, *([] if suffix == ".mesh" else ["--legacy-version", "4.2"]))["cells"] == cells
    smooth(source, tmp_path / "out.vtu")
    points, found, _ = opened_by_gmsh(out)
    assert found == cells
    assert np.array_equal(points, rows(meshio.read(tmp_path / "out.vtu").points))


MESHIO_FORMS = [
    (".msh", {"file_format": "gmsh22", "binary": False}, []),
    (".msh", {"file_format": "gmsh22", "binary": True}, []),
    (".msh", {"file_format": "gmsh", "binary": True}, []),
    (".mesh", {}, []),
    (".meshb", {}, []),
    (".su2", {}, []),
    (".vtu", {"compression": "lzma"}, []),
    (".vtu", {"binary": False}, ["--encoding", "ascii"]),
    (".vtu", {"compression": None}, ["--encoding", "raw"]),
    (".vtk", {}, ["--encoding", "binary"]),
    (".vtk", {"binary": False}, []),
    (".vtk", {"file_format": "vtk42"}, ["--legacy-version", "4.2"]),
    (".vtk", {"file_format": "vtk42", "binary": False}, ["--legacy-version", "4.2", "--encoding", "binary"]),
]


@pytest.mark.parametrize(("suffix", "how", "options"), MESHIO_FORMS)
def test_meshio_opens_every_form_and_all_give_one_result(tmp_path, suffix, how, options):
    plate = meshio.read(SAMPLES / "plate.vtu")
    points = plate.points.astype(float)
    arrays = {} if suffix in (".mesh", ".meshb", ".su2") else {"field": points @ [2, 3, 0]}
    if suffix.startswith(".vt"):
        arrays["id"] = np.arange(12)
    cells = [("triangle", plate.cells_dict["triangle"].astype(np.int64))]
    meshio.write(tmp_path / "plain.vtu", meshio.Mesh(points, cells))
    source, out = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    with np.printoptions(legacy="1.21"):  # else meshio writes "np.float64(1.0)" in Gmsh text
        meshio.write(source, meshio.Mesh(points[:, : 2 if suffix == ".su2" else 3], cells, arrays), **how)

    smooth(tmp_path / "plain.vtu", tmp_path / "expected.vtu")
    smooth(source, out, *options)
    if "raw" in options:  # meshio reads this form, even from VTK, only if Python's base64 stops at the first padding
        result = pyvista.to_meshio(pyvista.read(out))
    else:
        result = meshio.read(out, "gmsh" if suffix == ".msh" else None)
    assert np.array_equal(result.points[:, :2], meshio.read(tmp_path / "expected.vtu").points[:, :2])
    assert not np.array_equal(result.points[:, :2], points[:, :2])
    assert np.array_equal(result.cells_dict["triangle"], cells[0][1])
    if "field" in arrays:
        assert np.allclose(result.point_data["field"].ravel(), result.points @ [2, 3, 0], rtol=1e-14, atol=0)
    if "id" in arrays:
        assert np.array_equal(result.point_data["id"].ravel(), arrays["id"])


def test_an_embedded_curve_stays_where_a_partition_runs_along_it(tmp_path):
    gmsh.initialize(readConfigFiles=False)
    gmsh.option.setNumber("General.Terminal", 0)
    gmsh.option.setNumber("Mesh.MeshSizeMax", 0.1)
    occ, mesh = gmsh.model.occ, gmsh.model.mesh
    plate, crack = occ.addRectangle(0, 0, 0, 2.3, 1), occ.addLine(occ.addPoint(1, 0.15, 0), occ.addPoint(1, 0.85, 0))
    occ.synchronize()
    mesh.embed(1, [crack], 2, plate)
    gmsh.model.addPhysicalGroup(2, [plate])
    mesh.generate(2)
    types = mesh.getElementTypes()
    x = np.concatenate([mesh.getBarycenters(kind, -1, False, True)[::3] for kind in types])
    mesh.partition(2, np.concatenate([mesh.getElementsByType(kind)[0] for kind in types]), np.where(x > 1.001, 2, 1))
    gmsh.write(str(tmp_path / "in.msh"))
    gmsh.finalize()
    smooth(tmp_path / "in.msh", tmp_path / "out.vtu")
    grid = pyvista.read(tmp_path / "out.vtu")
    moved = grid["planish_displacement"].any(axis=1)
    x, y, _ = (grid.points - grid["planish_displacement"]).T
    on_crack = np.isclose(x, 1) & (abs(y - 0.5) < 0.351)
    assert on_crack.sum() == 8 and moved.any() and not moved[on_crack].any()


def test_normals_in_a_gmsh_file_keep_their_length(tmp_path):
    mesh = meshio.read(SAMPLES.parent / "cases/roles_tangents.vtu")
    normals = mesh.point_data["n"]
    meshio.Mesh(mesh.points, mesh.cells, {"Normals": normals}).write(tmp_path / "in.msh", "gmsh22")
    smooth(tmp_path / "in.msh", tmp_path / "out.msh")
    after = meshio.read(tmp_path / "out.msh").point_data["Normals"]
    assert (after != normals).any() and np.linalg.norm(after, axis=1) == pytest.approx(1, rel=1e-14)
