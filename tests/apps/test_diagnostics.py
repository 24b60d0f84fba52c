"""The command's warnings and errors: their codes, and advice that names its flags."""

import json
import re
from pathlib import Path

import meshio
import numpy as np
import pytest
from harness import METRIC, PLATE, ROOT, planish, report
from meshes import beyond_repair, coastal, grid, saved, su2_channel, wall_layer


def warnings(source, *options, status=0):
    """The messages by their codes, once they are seen to be those of `warnings` and of stderr."""
    done = planish("smooth", source, "-o", "out.vtu", "--json", *options, status=status)
    said = json.loads(done.stdout)
    assert said["warnings"] == [note["message"] for note in said["diagnostics"]]
    told = [note["message"] for note in said["diagnostics"] if note["code"] != "still_tangled"]
    assert re.findall(rf"warning: {re.escape(str(source))}: (.*)", done.stderr) == told
    return {note["code"]: note["message"] for note in said["diagnostics"]}


def failure(source, *options):
    said = report("smooth", source, "-o", "out.vtu", *options, status=1)
    assert Path(source).name in said["error"]
    return said["code"], said["error"]


def scaled(factors):
    mesh = grid(6)
    mesh.points = mesh.points / mesh.points.max() * factors
    return saved(mesh, Path("in.vtu"))


def test_lonlat_is_suggested_only_until_it_is_given():
    mesh = grid(6)
    mesh.points = mesh.points / 100 + [-72, 60, 0]
    coastal(mesh, Path("fort.14"))
    assert "--lonlat" in warnings("fort.14")["looks_like_degrees"]
    flat, round_ = report("quality", "fort.14"), report("quality", "fort.14", "--lonlat")
    assert flat["diagnostics"][0]["code"] == "looks_like_degrees"
    assert round_["warnings"] == round_["diagnostics"] == [] and round_["before"]["mean"] < flat["before"]["mean"]


def test_a_height_with_lonlat_is_refused_by_name_until_it_is_called_a_field():
    mesh = grid(6)
    mesh.points[:, 2] = mesh.points[:, 0] ** 2
    source = saved(mesh, Path("hill.vtu"))
    code, message = failure(source, "--lonlat")
    assert code == "not_flat" and "only if z is a height over a map, use --z-as-field" in message
    assert "measures the xy projection" in message
    said = report("smooth", source, "-o", "out.vtu", "--lonlat", "--z-as-field")
    assert said["after"]["mean"] > said["before"]["mean"]


@pytest.mark.parametrize(("factors", "wanted"), [([1, 100, 1], "not_degrees"), ([2000, 1, 1], "not_degrees")])
def test_coordinates_that_do_not_suit_lonlat(factors, wanted):
    code, message = failure(scaled(np.array(factors)), "--lonlat")
    assert code == wanted and "--lonlat" in message


def test_the_date_line_is_named_without_lonlat_too():
    mesh = grid(6)
    mesh.points[:, 0] = (mesh.points[:, 0] + 357.5) % 360 - 180
    code, message = failure(coastal(mesh, Path("in.gr3")))
    assert code == "date_line" and "date line" in message and "--lonlat: " not in message


def test_kept_stretching_names_the_other_target():
    assert "--target shape" in warnings(scaled(np.array([50, 1, 1])))["stretching_kept"]


def test_a_metric_of_another_scale_is_fitted_unless_a_scale_is_given():
    mesh = grid(6)
    mesh.point_data["size"] = np.full(36, 5.0)
    source = saved(mesh, Path("in.vtu"))
    assert "--metric-scale 1" in warnings(source, "--metric=size")["metric_fitted"]
    assert warnings(source, "--metric=size", "--metric-scale=1").keys() == {"metric_mismatch"}
    for options, code in [([], "metric_fitted"), (["--metric-scale=1"], "metric_mismatch")]:
        assert [note["code"] for note in report("quality", source, "--metric=size", *options)["diagnostics"]] == [code]


def test_a_tangle_is_told_once():
    source = beyond_repair(Path("in.vtu"))
    assert "boundary and pins" in warnings(source, status=3)["still_tangled"]
    lines = planish("smooth", source, "-o", "out.vtu", status=3).stderr.splitlines()
    assert [line.split(": ")[1] for line in lines] == ["tangled", "advice"]


def test_a_moved_wall_is_told_to_take_its_layer_along():
    mesh = meshio.read(wall_layer(Path("in.vtu")))
    mesh.points[:21, 1] += 0.1 * np.sin(np.linspace(0, np.pi, 21)) ** 2
    message = warnings(saved(mesh, Path("in.vtu")))["layer_lost"]
    assert "--reference" in message
    assert "  shape " in planish("smooth", "in.vtu", "-o", "out.vtu").stdout


def test_tags_that_are_not_taken_for_regions_can_be_named():
    mesh = grid(6)
    mesh.cell_data["rock"] = [np.int32(mesh.points[mesh.cells[0].data[:, 0], 0] > 2.5)]
    source = saved(mesh, Path("in.vtu"))
    assert "--regions" in warnings(source)["regions_ignored"]
    assert warnings(source, "--regions=rock") == {}


def test_points_that_are_not_merged_are_named_when_measuring_too():
    mesh = grid(3)
    cells = mesh.cells[0].data
    source = saved(meshio.Mesh(mesh.points[cells.ravel()], [("triangle", np.arange(24).reshape(8, 3))]), Path("in.vtu"))
    assert "merge them first" in warnings(source)["unmerged_points"]
    assert [note["code"] for note in report("quality", source)["diagnostics"]] == ["unmerged_points"]


def test_a_file_beside_the_mesh_matters_only_when_nodes_move():
    source = coastal(grid(6), Path("fort.14"))
    Path("fort.13").write_text("bay\n36\n0\n")
    assert "interpolate" in warnings(source)["companion_file"]
    assert report("quality", source)["diagnostics"] == []


def test_periodic_markers_matter_only_when_nodes_slide():
    source = su2_channel(Path("in.su2"))
    assert "periodic_pinned" in warnings(source, "--boundary=slide") and warnings(source) == {}


def test_a_repeated_cell_is_to_be_removed():
    mesh = grid(4)
    mesh.cells[0].data[7] = mesh.cells[0].data[2]
    assert re.search("cell 7 repeats cell 2.*remove", failure(saved(mesh, Path("in.vtu")))[1])


def test_a_metric_for_another_mesh_suggests_fitting_it():
    options = "--metric=metric", "--sweeps=1"
    assert "--metric-scale fit" in warnings(METRIC, *options, "--metric-scale=0.01")["metric_mismatch"]
    assert warnings(METRIC, *options, "--metric-scale=fit") == {}


def test_a_limit_on_moves_is_named_when_cells_stay_inverted():
    mesh = grid(3)
    mesh.points[4, :2] = 3.5, 1
    source = saved(mesh, Path("in.vtu"))
    assert "--max-move" in warnings(source, "--max-move=0.01", status=3)["move_limited"]
    assert warnings(source) == {}


def test_options_without_effect_are_pointed_out():
    assert "--corner-angle" in warnings(PLATE, "--sweeps=1", "--corner-angle=10")["option_ignored"]
    assert warnings(PLATE, "--sweeps=1", "--corner-angle=10", "--boundary=slide") == {}
    assert "--target" in warnings(METRIC, "--sweeps=1", "--metric=metric", "--target=shape")["option_ignored"]


def test_the_manual_has_every_code():
    header = (ROOT / "mesh/include/planish/diagnostic.hpp").read_text()
    codes = re.findall(r"^  (\w+),", header, re.M)
    assert "not_flat" in codes
    assert sorted(codes) == sorted(re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/diagnostics.md").read_text(), re.M))
