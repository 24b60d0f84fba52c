"""--reference and --adapt."""

import json
from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
from harness import planish, report, serving
from meshes import coastal, grid, saved, su2_channel, wall_layer


def with_raised_wall(rest):
    mesh = meshio.read(rest)
    mesh.points[:21, 1] += 0.5 * np.sin(np.linspace(0, np.pi, 21))
    mesh.point_data["u"] = mesh.points[:, 1] ** 2
    return mesh


def with_front():
    mesh = grid(21)
    mesh.point_data["u"] = np.tanh(mesh.points[:, 0] - 10)
    return saved(mesh, Path("front.vtu"))


def test_a_layer_follows_its_wall_and_is_judged_against_the_reference(backend):
    rest = wall_layer(Path("rest.vtu"))
    mesh = with_raised_wall(rest)
    found = report("smooth", saved(mesh, Path("in.vtu")), "-o", "out.vtu", "--reference", rest, "--backend", backend)
    assert (found["target"], found["measure"], found["diagnostics"]) == ("reference", "shape", [])
    assert found["before"]["inverted"] > 0 == found["after"]["inverted"]
    assert found["after"]["target_worst"] > 0.9
    result = meshio.read("out.vtu")
    np.testing.assert_allclose(np.linalg.norm(result.points[23:40] - result.points[2:19], axis=1), 0.001, rtol=0.03)
    np.testing.assert_array_equal(result.point_data["u"], mesh.point_data["u"])
    assert report("quality", "out.vtu", "--reference", rest)["before"]["target_mean"] == found["after"]["target_mean"]
    assert "  target " in planish("smooth", "in.vtu", "-o", "out.vtu", "--reference", rest).stdout


def test_a_history_ends_on_the_result_even_with_no_sweep():
    rest = wall_layer(Path("rest.vtu"))
    moved = saved(with_raised_wall(rest), Path("in.vtu"))
    planish("smooth", moved, "-o", "out.vtu", "--reference", rest, "--sweeps", 0, "--history", "run.pvd")
    last = ElementTree.parse("run.pvd").findall(".//DataSet")[-1]
    np.testing.assert_array_equal(meshio.read(last.get("file")).points, meshio.read("out.vtu").points)


def test_a_reference_may_be_in_another_format_and_list_a_cell_from_another_node():
    mesh = grid(6)
    mesh.cells[0].data[:] = mesh.cells[0].data[:, ::-1]
    planish("smooth", su2_channel(Path("in.su2")), "-o", "out.su2", "--reference", saved(mesh, Path("rest.vtk")))
    assert meshio.read("out.su2").points[7, 0] > mesh.points[7, 0] + 0.05


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (lambda: grid(5), "the reference has 25 nodes, and the mesh 16"),
        (
            lambda: meshio.Mesh(grid(4).points, [("triangle", grid(4).cells[0].data[1:])]),
            "has 17 cells, and the mesh 18",
        ),
        (
            lambda: meshio.Mesh(grid(4).points, [("triangle", grid(4).cells[0].data[[0, 2, 1, *range(3, 18)]])]),
            "cell 2 has the nodes 2 3 7, but in the reference 3 4 8",
        ),
    ],
)
def test_a_reference_with_other_nodes_or_cells_is_refused_with_the_first_difference(other, cause):
    rest = saved(other(), Path("rest.vtu"))
    message = planish("smooth", coastal(grid(4), Path("in.14")), "-o", "out.14", "--reference", rest, status=1).stderr
    assert "rest.vtu does not match in.14" in message and cause in message
    assert not Path("out.14").exists()


def test_the_reference_is_not_overwritten():
    rest = wall_layer(Path("rest.vtu"))
    kept, moved = rest.read_bytes(), saved(with_raised_wall(rest), Path("in.vtu"))
    assert "it is the reference" in planish("smooth", moved, "-o", "./rest.vtu", "--reference", rest, status=1).stderr
    assert rest.read_bytes() == kept


def test_adapting_writes_its_metric_which_measures_the_result_as_reported(backend):
    found = report("smooth", with_front(), "-o", "out.vtu", "--adapt", "u", "--boundary", "slide", "--backend", backend)
    assert (found["target"], found["measure"]) == ("metric", "metric")
    result = meshio.read("out.vtu")
    assert (abs(result.points[:, 0] - 10) < 2).sum() > 1.5 * 4 * 21
    assert result.point_data["planish_metric"].shape == (21 * 21, 6)
    again = report("quality", "out.vtu", "--metric", "planish_metric", "--metric-scale", 1)
    assert again["before"]["mean"] == pytest.approx(found["after"]["mean"], abs=1e-9)
    assert list(report("smooth", "out.vtu", "-o", "out.vtu", "--adapt", "u")["change"]["fields"]) == ["u"]


def test_what_cannot_be_adapted_to_is_named():
    front = with_front()
    message = planish("smooth", front, "-o", "out.vtu", "--adapt", "p", status=1).stderr
    assert "no point field 'p'" in message and "has 'u'" in message
    flat = report("smooth", coastal(grid(4), Path("in.14")), "-o", "out.14", "--adapt", "depth")
    assert [one["code"] for one in flat["diagnostics"]] == ["nothing_to_adapt"]
    for other in ("--metric u", "--metric-scale 2", "--lonlat", "--reference front.vtu"):
        assert "adapt" in planish("smooth", front, "-o", "out.vtu", "--adapt", "u", *other.split(), status=1).stderr


def test_the_service_adapts_but_takes_no_path(tmp_path):
    front = with_front()
    planish("smooth", front, "-o", "out.vtu", "--adapt", "u")
    with serving(tmp_path) as server:
        assert server.ask("/v1/smooth?adapt=u", front.read_bytes()).body == Path("out.vtu").read_bytes()
        refused = server.ask("/v1/smooth?reference=front.vtu", front.read_bytes())
        assert refused.status == 400 and "only the command" in json.dumps(refused.json)
