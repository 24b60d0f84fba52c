"""What the command says of curved surfaces, polygons and cells of second order."""

from pathlib import Path

import pytest
from harness import PLATE, planish, report
from meshes import grid, polygons, saved, second_order, sphere, tilted


def smoothed(mesh, *options, status=0):
    """The report, and the summary."""
    line = ["smooth", saved(mesh, Path("in.vtu")), "-o", "out.vtu", *options]
    return report(*line, status=status), planish(*line, status=status).stdout


def test_a_surface_has_a_deviation_that_can_be_required():
    said, summary = smoothed(sphere(), "--max-deviation=0.05", "--require=change.deviation<=1e-6", status=4)
    deviation = said["change"]["deviation"]
    assert said["before"]["surface"] and said["after"]["surface"] and 0 < deviation <= 0.05
    assert said["missed"] == [{"require": "change.deviation<=1e-06", "value": deviation}]
    assert "a curved surface" in summary and f"deviation from the surface {deviation:.3g}" in summary


@pytest.mark.parametrize("make", [tilted, second_order])
def test_a_plane_is_no_surface(make):
    said, summary = smoothed(make())
    assert said["after"]["worst"] > said["before"]["worst"]
    assert (said["after"]["surface"], said["after"]["left_out"], said["change"]["deviation"]) == (False, 0, 0)
    assert "surface" not in summary and ("second order" in summary) == (make is second_order)


@pytest.mark.parametrize("option", ["--feature-angle=50", "--max-deviation=0.5"])
def test_a_surfaces_option_is_not_silently_ignored(option):
    (warning,) = report("smooth", PLATE, "-o", "out.vtu", "--sweeps=0", option)["diagnostics"]
    assert warning["code"] == "option_ignored" and option.partition("=")[0] in warning["message"]


@pytest.mark.parametrize("target", ["auto", "input"])
def test_a_cell_that_is_left_out_is_in_no_figure(target):
    said, summary = smoothed(polygons(), "--require=left_out<=0", f"--target={target}", status=4)
    assert said["after"]["left_out"] == 1 and sum(said["after"]["histogram"]) == said["cells"] - 1
    assert None not in said["after"].values() and said["after"]["min"] > 0
    assert "cells_left_out" in [one["code"] for one in said["diagnostics"]]
    assert "leave out 1 cell" in summary and "nan" not in summary
    report("smooth", "in.vtu", "-o", "text.vtk", "--sweeps=0")
    assert "nan" not in Path("text.vtk").read_text()  # which VTK cannot read


def test_a_mesh_that_is_all_left_out_has_no_lowest_cell():
    mesh = polygons()
    mesh.cells[0].data = mesh.cells[0].data[:1]
    assert "lowest" not in smoothed(mesh, "--plot=plot.svg")[1]
    assert "nan" not in Path("plot.svg").read_text()


def test_heights_in_other_units_get_advice():
    mesh = grid(8)
    mesh.points[:, 2] = 50 * (mesh.points[:, :2].round().sum(axis=1) % 3)
    said = report("quality", saved(mesh, Path("in.vtu")))
    (advice,) = (one["message"] for one in said["diagnostics"] if one["code"] == "mostly_features")
    assert "--z-as-field" in advice and "--feature-angle" in advice
    said, summary = smoothed(mesh, "--z-as-field")
    assert not said["after"]["surface"] and "measure the xy projection" in summary


def test_a_shell_that_is_taken_for_a_height_field_gets_the_right_advice():
    done = planish("smooth", saved(sphere(), Path("in.vtu")), "-o", "out.vtu", "--z-as-field", status=3)
    assert "overhangs" in done.stderr and "try without it" in done.stderr
