"""reference and adapt."""

import meshio
import numpy as np
import pytest
import pyvista
from numpy.testing import assert_array_equal

import planish


def pushed(rest):
    """With the side x = 1 moved in, as a piston."""
    return np.where(rest[:, :1] == 1, rest * [0.4, 1], rest)


def as_mesh(points, cells, **point_data):
    return meshio.Mesh(np.c_[points, 0 * points[:, 0]], [("triangle", cells)], point_data)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_smoother_follows_a_wall_out_and_back(grid, dtype):
    rest, cells = grid()
    rest = rest.astype(dtype)
    points, u = rest.copy(), rest[:, 0] ** 2
    smoother = planish.Smoother(points, cells, reference=rest, fields={"u": u}, boundary="slide")
    for place in 0.4, 1.5, 1:
        points[rest[:, 0] == 1, 0] = place
        report = smoother.smooth()
        assert (report.target, report.after.inverted) == ("reference", 0)
        assert abs(points[:, 0] - place * rest[:, 0]).max() < 0.03
    assert points.tobytes() == rest.tobytes()
    assert_array_equal(u, rest[:, 0] ** 2)


def test_a_reference_is_an_array_a_mesh_or_a_name(grid, command, tmp_path):
    rest, cells = grid()
    moved, resting = as_mesh(pushed(rest), cells), as_mesh(rest, cells)
    moved.point_data["rest"] = resting.points
    moved.write(tmp_path / "in.vtu")
    resting.write(tmp_path / "rest.vtu")
    command(tmp_path / "in.vtu", tmp_path / "out.vtu", "--reference", tmp_path / "rest.vtu", "--boundary", "slide")
    expected = meshio.read(tmp_path / "out.vtu").points
    for reference in resting.points, resting, pyvista.from_meshio(resting), "rest":
        assert_array_equal(planish.smooth(moved, reference=reference, boundary="slide").points, expected)
    assert planish.quality(moved, reference=resting, assess=True).target_worst < 0


def test_a_wrong_reference_is_refused(grid):
    rest, cells = grid()
    with pytest.raises(planish.ArgumentError, match=r"reference has shape \(143, 2\)"):
        planish.smooth(rest, cells, reference=rest[1:])
    for points in rest, rest.astype(np.float32):
        with pytest.raises(planish.ArgumentError, match="must be a copy"):
            planish.Smoother(points, cells, reference=points)
    with pytest.raises(planish.MeshError, match="cell 0 has the nodes 0 1 13, but in the reference"):
        planish.smooth(as_mesh(rest, cells), reference=as_mesh(rest, cells[::-1]))
    with pytest.raises(TypeError, match="not a mesh"):
        planish.smooth(rest, cells, reference=as_mesh(rest, cells))


def test_the_field_to_adapt_to_is_an_array_or_a_name(grid, command, tmp_path):
    points, cells = grid()
    u = np.tanh(10 * points[:, 0] - 5)
    mesh = as_mesh(points, cells, u=u)
    mesh.write(tmp_path / "in.vtu")
    command(tmp_path / "in.vtu", tmp_path / "out.vtu", "--adapt", "u")
    expected = meshio.read(tmp_path / "out.vtu")
    results = planish.smooth(points, cells, adapt=u), planish.smooth(points, cells, adapt="u", fields={"u": u})
    for result in (*results, whole := planish.smooth(mesh, adapt="u")):
        assert_array_equal(result.points[:, :2], expected.points[:, :2])
        assert_array_equal(result.adapted_metric, expected.point_data["planish_metric"])
    assert_array_equal(whole.mesh.point_data["planish_metric"], whole.adapted_metric)
    assert_array_equal(results[1].fields["u"], expected.point_data["u"])
    assert planish.quality(points, cells, adapt=u).mean == whole.report.before.mean
    for given in (points, cells), (mesh,):
        with pytest.raises(planish.ArgumentError, match=r"there is no .* 'p'"):
            planish.smooth(*given, adapt="p")
    with pytest.raises(TypeError, match="masked"):
        planish.smooth(points, cells, adapt=np.ma.masked_less(u, 0))


def test_a_smoother_reads_the_field_again_at_each_call(grid):
    points, cells = grid()
    u = np.zeros(len(points), np.float32)
    smoother = planish.Smoother(points, cells, adapt=u, boundary="slide")
    assert [one.code for one in smoother.smooth().diagnostics] == ["nothing_to_adapt"]
    u[:] = np.tanh(20 * points[:, 0] - 6)
    expected = planish.smooth(points, cells, adapt=u, boundary="slide").points
    assert smoother.smooth().sweeps > 0
    assert_array_equal(points, expected)
