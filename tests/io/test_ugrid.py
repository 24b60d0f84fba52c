"""UGRID files of many kinds come back whole, and xugrid and MeshKernel open them. PLANISH_BUILD names a build."""

import json
import os
import subprocess
from pathlib import Path

import meshio
import netCDF4
import numpy as np
import pytest

PLANISH = Path(os.environ.get("PLANISH_BUILD", Path(__file__).parents[2] / "build")) / "bin" / "planish"
CASES = Path(__file__).parent / "cases"
SIDE = 5  # nodes along the patch
EAST, NORTH = {"units": "degrees_east"}, {"standard_name": "latitude"}
MESH = {"cf_role": "mesh_topology", "topology_dimension": 2, "node_coordinates": "x y"}
MESH |= {"face_node_connectivity": "faces", "edge_node_connectivity": "edges"}


def patch():
    """A square with disturbed inner nodes: a row of quads, and then triangles, which are padded with -1."""
    points = np.array([(i, j) for j in range(SIDE) for i in range(SIDE)], float)
    inner = ((points > 0) & (points < SIDE - 1)).all(1)
    points[inner] += np.random.default_rng(1).uniform(-0.25, 0.25, (inner.sum(), 2))
    faces = []
    for a in (j * SIDE + i for j in range(SIDE - 1) for i in range(SIDE - 1)):
        b, c, d = a + 1, a + SIDE + 1, a + SIDE
        faces += [(a, b, c, d)] if a < SIDE else [(a, b, c, -1), (a, c, d, -1)]
    return points, np.array(faces, "i4"), inner


def edges_of(faces):
    loops = [face[face >= 0] for face in faces]
    return np.unique(np.sort(np.concatenate([np.c_[loop, np.roll(loop, -1)] for loop in loops]), 1), axis=0)


POINTS, FACES, INNER = patch()
EDGES = edges_of(FACES)
TRIANGLES = FACES[SIDE - 1 :, :3]
MIDDLE = len(POINTS) // 2


def modern(points=POINTS, faces=FACES, **others):
    """Each variable is its dimensions, values and attributes. None takes one away."""
    return {
        "mesh": ("", np.int32(0), MESH),
        "x": ("node", points[:, 0], {}),
        "y": ("node", points[:, 1], {}),
        "faces": ("face corner", faces, {"_FillValue": -1}),
        "edges": ("edge two", edges_of(faces), {}),
    } | others


def with_mesh(**attributes):
    return modern(mesh=("", np.int32(0), MESH | attributes))


def old(points=POINTS, links=EDGES, **others):
    return {
        "NetNode_x": ("nNetNode", points[:, 0], {}),
        "NetNode_y": ("nNetNode", points[:, 1], {}),
        "NetLink": ("nNetLink nNetLinkPts", links.astype("i4") + 1, {}),
    } | others


def save(variables, form="NETCDF3_CLASSIC"):
    with netCDF4.Dataset("in.nc", "w", format=form) as file:
        file.title = "a test"
        for name, (dimensions, values, attributes) in ((k, v) for k, v in variables.items() if v):
            for dimension, length in zip(dimensions.split(), values.shape, strict=True):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, None if dimension == "time" else length)
            fill = attributes.get("_FillValue")
            variable = file.createVariable(name, values.dtype, dimensions.split(), fill_value=fill, zlib=True)
            variable.setncatts({key: value for key, value in attributes.items() if key != "_FillValue"})
            variable.set_auto_maskandscale(False)
            variable[...] = values


def load(path):
    """The values of the variables, and all else that the file has."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        rest = [file.data_model, file.__dict__, *((v.dtype, v.dimensions, v.__dict__) for v in file.variables.values())]
        return {name: variable[...] for name, variable in file.variables.items()}, repr(rest)


def run(*options, source="in.nc", out="out.nc"):
    command = [PLANISH, "smooth", source, "-o", out, "--backend", "cpu", "--target", "shape", "--json", *options]
    return subprocess.run(command, check=False, capture_output=True, text=True, timeout=120)


def smoothed(variables, *options, form="NETCDF3_CLASSIC"):
    """The new values of the variables that have changed, and the report."""
    save(variables, form)
    done = run(*options)
    assert done.returncode == 0, done.stderr
    (before, rest), (after, rest_now) = load("in.nc"), load("out.nc")
    assert rest_now == rest
    return {k: v for k, v in after.items() if v.tobytes() != before[k].tobytes()}, json.loads(done.stdout)


def xy(values, x="x", y="y"):
    return np.stack([values[x], values[y]], -1)


def pair(x, y, dimensions, values):
    return {x: (dimensions, values[..., 0], {}), y: (dimensions, values[..., 1], {})}


def told(report):
    return " ".join(report["warnings"])


def as_vtu(variables):
    save(variables)
    assert run("--sweeps", "0", out="out.vtu").returncode == 0
    return meshio.read("out.vtu")


def cells_of(mesh):
    return sorted(sorted(cell) for block in mesh.cells if block.type != "line" for cell in block.data.tolist())


def cells_in(faces):
    return sorted(sorted(face[face >= 0]) for face in faces)


@pytest.fixture(autouse=True)
def work_in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4"])
def test_only_the_coordinates_change_beside_a_network(form):
    network = {
        "network": ("", np.int32(0), MESH | {"topology_dimension": 1, "node_coordinates": "x1 y1"}),
        **pair("x1", "y1", "node1", POINTS[INNER]),
        "links": ("link two", np.array([[0, 7], [1, 9]], "i4"), {"cf_role": "mesh_topology_contact"}),
    }
    changed, report = smoothed(network | modern(), form=form)
    assert (set(changed), report["warnings"]) == ({"x", "y"}, [])
    assert ((xy(changed) != POINTS).any(1) == INNER).all()
    assert run("--sweeps", "0").returncode == 0
    assert Path("out.nc").read_bytes() == Path("in.nc").read_bytes()


def padded(fill, start=0):
    return np.where(FACES < 0, fill, FACES + start)


TABLES = {
    "from 1, padded with 0": {"faces": ("face corner", padded(0, 1), {"start_index": 1})},
    "from 1, unsaid": {"faces": ("face corner", padded(-999, 1), {})},
    "a large fill": {"faces": ("face corner", padded(99999, 1), {"start_index": "1", "_FillValue": 99999})},
    "floats": {"faces": ("face corner", padded(np.nan), {"_FillValue": np.nan})},
    "a node again": {"faces": ("face corner", padded(FACES[:, 2:3]), {})},
    "transposed": {"faces": ("corner face", FACES.T, {}), "mesh": ("", np.int32(0), MESH | {"face_dimension": "face"})},
    "transposed, unsaid": {"faces": ("corner face", FACES.T, {})},
    "no such edges": {"edges": None},
    "no such faces": {"faces": None},
    "no role": {"mesh": ("", np.int32(0), {key: MESH[key] for key in MESH if key != "cf_role"})},
}


@pytest.mark.parametrize("kind", TABLES)
def test_each_way_to_list_faces(kind):
    mesh = as_vtu(modern() | TABLES[kind])
    assert cells_of(mesh) == cells_in(FACES)
    assert "line" not in mesh.cells_dict


def test_floats_stay_floats():
    changed, _ = smoothed(modern(POINTS.astype("f4")))
    assert run(out="out.vtu").returncode == 0
    assert (meshio.read("out.vtu").points[:, :2] == xy(changed)).all()


def test_faces_are_found_round_holes_and_under_1d_links():
    spared = ~np.isin(FACES, [MIDDLE, MIDDLE + 1]).any(1)
    links = edges_of(FACES)
    links = links[~np.isin(links, [MIDDLE, MIDDLE + 1]).any(1)]
    others = np.array([(6, MIDDLE), (0, 8), (-1, -1), links[0, ::-1]])  # dangling, 1D, deleted, and listed twice
    types = np.r_[np.full(len(links), 2), 2, 1, 0, 2].astype("i4")
    mesh = as_vtu(old(links=np.r_[links, others], NetLinkType=("nNetLink", types, {})))
    assert cells_of(mesh) == cells_in(FACES[spared])
    assert {(6, MIDDLE), (0, 8)} <= set(map(tuple, mesh.cells_dict["line"]))


def test_a_closed_link_bounds_cells_and_keeps_its_nodes():
    dam = [MIDDLE, MIDDLE + 1]
    types = np.where((dam == EDGES).all(1), 0, 2).astype("i4")
    changed, report = smoothed(old(NetLinkType=("nNetLink", types, {})))
    assert (report["cells"], report["warnings"]) == (len(FACES), [])
    still = (xy(changed, "NetNode_x", "NetNode_y") == POINTS).all(1)
    assert list(np.flatnonzero(still & INNER)) == dam


def on_the_globe(points, longitude, latitude):
    """The patch, about half a degree to a cell, round a place. Longitudes run from -180 to 180."""
    east, north = np.radians(longitude), np.radians(latitude)
    up = np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    across = np.array([-np.sin(east), np.cos(east), 0])
    x, y, z = (up + 0.01 * (points - 2.1) @ [across, np.cross(up, across)]).T
    return np.degrees(np.c_[np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])


@pytest.mark.parametrize("latitude", [50, 90])
def test_longitudes_follow_a_projected_mesh_over_the_date_line_and_the_pole(latitude):
    def degrees(points):
        return on_the_globe(points, 180, latitude)

    lon, lat = degrees(POINTS).T
    centres = pair("face_lon", "face_lat", "face", degrees(POINTS[TRIANGLES].mean(1)))
    changed, _ = smoothed(modern(faces=TRIANGLES, lon=("node", lon, EAST), lat=("node", lat, NORTH), **centres))
    for now, wanted in (
        (xy(changed, "lon", "lat"), degrees(xy(changed))),
        (xy(changed, "face_lon", "face_lat"), degrees(xy(changed)[TRIANGLES].mean(1))),
    ):
        scale = np.c_[np.cos(np.radians(wanted[:, 1])), np.ones(len(wanted))]
        assert np.abs((now - wanted) * scale).max() < 1e-3


def test_latitude_may_be_listed_first():
    lon, lat = on_the_globe(POINTS, 5, 70).T
    mesh = as_vtu(with_mesh(node_coordinates="y x") | {"x": ("node", lon, EAST), "y": ("node", lat, NORTH)})
    assert (mesh.points[:, 0] == lon).all()


@pytest.mark.parametrize("latitude", [50, 90])
def test_a_net_in_degrees_is_smoothed_over_the_date_line_and_the_pole(latitude):
    lon, lat = on_the_globe(POINTS, 180, latitude).T
    changed, report = smoothed(old(NetNode_x=("nNetNode", lon, EAST), NetNode_y=("nNetNode", lat, NORTH)))
    assert report["cells"] == len(FACES)
    assert report["after"]["mean"] == pytest.approx(smoothed(old())[1]["after"]["mean"], abs=0.005)
    assert np.abs(changed["NetNode_x"]).max() <= 180


def circumcentres(points):
    a, b, c = points[TRIANGLES].transpose(1, 0, 2)
    sides = np.stack([b - a, c - a], 1)
    return a + np.linalg.solve(sides, (sides**2).sum(2, keepdims=True) / 2)[..., 0]


def moments(points):
    """The areas and centroids of the faces."""
    corners = points[padded(FACES[:, :1])]
    following = np.roll(corners, -1, 1)
    twice = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
    return twice.sum(1) / 2, ((corners + following) * twice[..., None]).sum(1) / (3 * twice.sum(1)[:, None])


def means(points):
    return np.array([points[face[face >= 0]].mean(0) for face in FACES])


@pytest.mark.parametrize(
    ("faces", "centres"), [(TRIANGLES, circumcentres), (FACES, lambda points: moments(points)[1]), (FACES, means)]
)
def test_centres_keep_their_kind(faces, centres):
    mesh = ("", np.int32(0), MESH | {"face_coordinates": "easting northing"})
    changed, _ = smoothed(modern(faces=faces, mesh=mesh, **pair("easting", "northing", "face", centres(POINTS))))
    assert xy(changed, "easting", "northing") == pytest.approx(centres(xy(changed)), abs=1e-12)


def old_results(points):
    def corners(faces):
        return np.where(faces[..., None] < 0, -999, points[faces])

    return old(
        points,
        NetElemNode=("nNetElem nNetElemMaxNode", padded(-2147483647, 1), {}),
        **pair("FlowElem_xzw", "FlowElem_yzw", "nFlowElem", moments(points)[1]),
        **pair("FlowElemContour_x", "FlowElemContour_y", "nFlowElem nContour", corners(np.roll(FACES, 1, 1))),
        **pair("NetLink_xu", "NetLink_yu", "nNetLink", points[EDGES].mean(1)),
        **pair("FlowLink_xu", "FlowLink_yu", "nFlowLink", points[EDGES[::-2]].mean(1)),
        **pair("ucx", "ucy", "nFlowElem", np.ones((len(FACES), 2))),
        FlowElem_bac=("nFlowElem", moments(points)[0], {}),
        unorm=("time nFlowLink", np.ones((2, len(EDGES[::-2]))), {}),
    )


def test_what_follows_from_the_nodes_is_renewed_and_the_rest_is_named():
    changed, report = smoothed(old_results(POINTS))
    for name, (_, wanted, _) in old_results(xy(changed, "NetNode_x", "NetNode_y")).items():
        assert load("out.nc")[0][name] == pytest.approx(wanted, abs=1e-12), name
    assert told(report).endswith('not resampled: "ucx", "ucy", "unorm"')


def test_node_values_are_resampled_in_every_layout():
    def plane(points):
        return points @ [2.0, 3.0]

    def values(points):
        return {
            "node_z": ("node", plane(points), {}),
            "salt": ("time node layer", plane(points)[None, :, None] * np.arange(1, 7).reshape(2, 1, 3), {}),
            "heat": ("time layer node", plane(points) * np.arange(1, 7).reshape(2, 3, 1), {}),
        }

    packed = ("node", np.round((plane(POINTS) - 5) / 0.001).astype("i2"), {"scale_factor": 0.001, "add_offset": 5.0})
    left = {
        "level": ("node", np.arange(len(POINTS), dtype="i4"), {}),
        "history": ("step node", np.tile(plane(POINTS), (300, 1)), {}),
    }
    changed, report = smoothed(modern(packed=packed, **left, **values(POINTS)))
    for name, (_, wanted, _) in values(xy(changed)).items():
        assert changed[name] == pytest.approx(wanted)
    assert changed["packed"] * 0.001 + 5 == pytest.approx(plane(xy(changed)), abs=0.0011)
    assert not set(left) & set(changed)
    assert told(report).endswith('"level", "history"')


def test_an_array_of_integers_can_pin():
    changed, _ = smoothed(modern(gauge=("node", (np.arange(len(POINTS)) == MIDDLE).astype("i1"), {})), "--pin", "gauge")
    assert (xy(changed)[MIDDLE] == POINTS[MIDDLE]).all()


def test_nothing_is_flipped_and_a_second_mesh_is_named():
    changed, report = smoothed(modern(second=("", np.int32(0), MESH | {"node_coordinates": "u v"})), "--flip")
    assert set(changed) == {"x", "y"}
    assert '"second"' in told(report)
    assert "UGRID's tables" in told(report)


@pytest.mark.filterwarnings("ignore")
def test_xugrid_opens_the_output():
    xugrid = pytest.importorskip("xugrid")
    mesh = ("", np.int32(0), MESH | {"face_coordinates": "face_x face_y"})
    changed, _ = smoothed(modern(mesh=mesh, **pair("face_x", "face_y", "face", moments(POINTS)[1])), form="NETCDF4")
    grid = xugrid.open_dataset("out.nc").ugrid.grid
    assert (grid.node_coordinates == xy(changed)).all()
    assert grid.centroids == pytest.approx(xy(changed, "face_x", "face_y"))


def test_meshkernel_finds_the_same_faces_in_the_output():
    meshkernel = pytest.importorskip("meshkernel")
    changed, _ = smoothed(old())
    kernel = meshkernel.MeshKernel()
    links = load("out.nc")[0]["NetLink"].ravel() - 1
    kernel.mesh2d_set(meshkernel.Mesh2d(changed["NetNode_x"], changed["NetNode_y"], links))
    found = kernel.mesh2d_get()
    assert cells_in(np.split(found.face_nodes, np.cumsum(found.nodes_per_face)[:-1])) == cells_of(as_vtu(old()))


FAULTS = {
    '"faces": face 1 has the node 90, not one of 0 to 24': modern(faces=np.where(FACES == 0, 90, FACES)),
    '"faces": face 1 has the node 0.5': modern() | {"faces": ("face corner", np.where(FACES == 0, 0.5, FACES), {})},
    '"faces": its start_index is 7': modern() | {"faces": ("face corner", FACES, {"start_index": 7})},
    '"x": node 1 has a coordinate that is not finite': modern(np.where(POINTS == 0, np.nan, POINTS)),
    '"x": it does not hold floating-point numbers': modern(POINTS.astype("i4")),
    '"x": it is packed': modern(x=("node", POINTS[:, 0], {"scale_factor": 2.0})),
    '"y": it has 3 values, not 25': modern(y=("few", np.zeros(3), {})),
    '"mesh": it is a 1D mesh, and the file has no 2D mesh': with_mesh(topology_dimension=1),
    '"mesh": it is a 3D mesh': with_mesh(topology_dimension=3),
    '"mesh": its node_coordinates, "u v", are not two variables': with_mesh(node_coordinates="u v"),
    '"NetLink": its 2D edges enclose no cell': old(links=EDGES[:2]),
    "netCDF without a UGRID or Exodus II mesh": modern(mesh=None),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_named(cause):
    save(FAULTS[cause], "NETCDF4")
    done = run()
    assert done.returncode == 1
    assert "in.nc: " in done.stderr
    assert cause in done.stderr


def test_a_file_cannot_have_another_opened():
    """The first takes its bed from the file "other", and the second has a link to an object in it."""
    Path("other").write_bytes(np.full(5, 42.0).tobytes())
    assert (load(CASES / "external_storage.nc")[0]["NetNode_z"] == 42).all()
    Path("other").unlink()
    os.mkfifo("other")  # to open this would be to wait
    for name, cause in (("external_storage.nc", 'the variable "NetNode_z"'), ("external_link.nc", "the netCDF header")):
        assert f"{cause}: NetCDF: HDF error" in run(source=CASES / name).stderr
