"""planish serve, as a real process on loopback."""

import random
import re
import select
import socket
import subprocess
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np
import pytest
from harness import (
    DAMAGED,
    ESTUARY,
    METRIC,
    MIXED,
    PATIENCE,
    PLATE,
    ROOT,
    answer_on,
    as_options,
    planish,
    report,
    serving,
    wait_until,
)
from meshes import beyond_repair, coastal, grid, medit_with_metric, polygons, saved, second_order, sphere, with_fields

MESH = PLATE.read_bytes()
CASES = ROOT / "tests/io/cases"
ENDLESS = "/v1/smooth?sweeps=2000000000&tolerance=0"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), "--max-body", "1M", "--max-mesh", "2M") as running:
        yield running


def from_the_command(source, *options, name="out.vtu"):
    planish("smooth", source, "-o", name, *options)
    return Path(name).read_bytes()


def refused(answer, status, cause):
    assert (answer.status, cause in answer.json["error"]) == (status, True), answer.body


def curl(server, target, *options):
    url = f"http://127.0.0.1:{server.port}{target}"
    return subprocess.check_output(["curl", "-q", "-sSf", "--noproxy", "*", *options, url], timeout=PATIENCE)


@pytest.mark.parametrize(
    ("source", "query"),
    [
        (PLATE, ""),
        (METRIC, "metric=metric&metric-scale=fit"),
        (MIXED, "boundary=slide&encoding=ascii&no-extra-arrays"),
        (MIXED, "only-below=0.3&no-data=-7.5"),
    ],
)
def test_the_answer_is_the_commands_file(server, backend, source, query):
    query += f"&backend={backend}"
    answer = server.ask(f"/v1/smooth?{query}", source.read_bytes())
    said = report("smooth", source, "-o", "out.vtu", *as_options(query))
    assert answer.body == Path("out.vtu").read_bytes()
    differing = {key for key in said if said[key] != answer.report.get(key)}
    assert differing == {"input", "output", "seconds"}


def test_curl_with_a_body_a_chunked_body_and_a_form(server, tmp_path):
    expected = from_the_command(PLATE)
    for header in ("Expect: 100-continue", "Transfer-Encoding: chunked"):
        assert curl(server, "/v1/smooth", "--data-binary", f"@{PLATE}", "-H", header) == expected
    mesh, metric = medit_with_metric(tmp_path)
    form = ["-F", f"metric=@{metric}", "-F", f"mesh=@{mesh};filename=../other.vtu"]
    assert curl(server, "/v1/smooth", *form) == from_the_command(mesh, "--metric-file", metric, name="out.mesh")
    assert curl(server, "/v1/smooth?format=vtk", *form) == from_the_command(mesh, "--metric-file", metric, name="o.vtk")


@pytest.mark.parametrize("name", ["ugrid.nc", "ugrid_netcdf4.nc", "inclusion.exo"])
def test_netcdf_is_taken_and_no_damage_to_it_ends_the_service(server, name):
    whole = (CASES / name).read_bytes()
    assert server.ask("/v1/smooth", whole).body == from_the_command(CASES / name, name=name)
    draw = random.Random(1)
    for _ in range(12):
        at = draw.randrange(len(whole))
        changed = whole[:at] + bytes([draw.randrange(256)]) + whole[at + 1 :]
        assert server.ask("/v1/quality", changed).status in (200, 413, 422)
        assert server.ask("/v1/quality", whole[:at]).status == 422


def test_a_netcdf_file_that_refers_to_another_is_refused(server):
    refused(server.ask("/v1/smooth", (CASES / "external_storage.nc").read_bytes()), 422, '"NetNode_z"')


def test_a_byte_on_which_hdf5_crashes(server):
    damaged = bytearray((CASES / "ugrid_netcdf4.nc").read_bytes())
    damaged[4980] = 164
    assert server.ask("/v1/smooth", damaged).status in (200, 422)  # another build of HDF5 may survive it
    assert server.ask("/v1/health").status == 200


def test_the_report_alone_and_quality(server):
    after = server.ask("/v1/smooth", MESH).report["after"]
    for query in ("json", "json=True", "&json=1&&lonlat=FALSE&"):
        assert server.ask(f"/v1/smooth?{query}", MESH).json["after"] == after
    for accept in ("application/json", "application/json; charset=utf-8", "Application/JSON;q=0.9"):
        assert server.ask("/v1/smooth", MESH, {"Accept": accept}).json["after"] == after
    for accept in ("*/*", "application/json, */*", "application/jsonl"):
        assert server.ask("/v1/smooth", MESH, {"Accept": accept}).report["after"] == after
    assert server.ask("/v1/quality", MESH).json["before"] == report("quality", PLATE, "-o", "out.vtu")["before"]
    assert server.ask("/v1/quality?format=vtu", MESH).body == Path("out.vtu").read_bytes()
    tangled = server.ask("/v1/smooth", beyond_repair(Path("in.vtu")).read_bytes())
    assert tangled.status == 200 and tangled.report["after"]["inverted"] > 0


def test_a_miss_is_a_result_that_the_report_names(server):
    query = "require=min_angle%3E%3D61&require=mean>=0.5"
    answer = server.ask(f"/v1/smooth?{query}", MESH)
    assert (answer.status, answer.body) == (200, from_the_command(PLATE))
    assert answer.report["missed"] == [{"require": "min_angle>=61", "value": answer.report["after"]["min_angle"]}]
    assert [miss["require"] for miss in server.ask(f"/v1/quality?{query}", MESH).json["missed"]] == ["min_angle>=61"]
    assert server.ask("/v1/quality?require=mean>=0.5", MESH).json["missed"] == []
    refused(server.ask("/v1/smooth?require=change.fields.depth<=1", MESH), 400, "depth")


def test_a_long_report_is_shortened_for_the_header_and_keeps_its_codes_and_a_miss(server):
    mesh = with_fields(Path("in.vtk"), 300).read_bytes()
    assert len(server.ask("/v1/smooth?json", mesh).json["change"]["fields"]) == 300
    for misses in (1, 300):
        answer = server.ask("/v1/smooth?corner-angle=1" + "&require=min>=2" * misses, mesh)
        assert len(answer.headers["Planish-Report"]) < 4000 and answer.report["missed"]
        assert {note["code"] for note in answer.report["diagnostics"]} == {"option_ignored", "other"}


def test_a_grid_with_three_counts_is_recognised_without_its_name(server):
    source = coastal(grid(6), Path("in.gr3"), after_counts=" 0")
    assert server.ask("/v1/smooth", source.read_bytes()).body == from_the_command(source, name="out.gr3")


def test_head_gives_the_health_without_the_body(server):
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as client:
        client.sendall(b"HEAD /v1/health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        with client.makefile("rb") as stream:
            answer = stream.read()
    assert answer.startswith(b"HTTP/1.1 200") and answer.endswith(b"\r\n\r\n")
    assert server.ask("/v1/health", b"").headers["Allow"] == "GET, HEAD"


def test_warnings_and_errors_have_the_commands_codes_and_advice(server):
    query = "metric=metric&metric-scale=0.01&sweeps=1"
    said = report("smooth", METRIC, "-o", "out.vtu", *as_options(query))["diagnostics"]
    assert said and server.ask(f"/v1/smooth?{query}", METRIC.read_bytes()).report["diagnostics"] == said
    answer = server.ask("/v1/smooth?metric=metric&lonlat", METRIC.read_bytes())
    refused(answer, 400, "--lonlat")
    assert answer.json["code"] == "metric_with_lonlat"
    assert server.ask("/v1/smooth?metric-scale=2", MESH).json["code"] == "metric_missing"


def test_names_stay_text_in_the_header_and_the_log(server):
    mesh = grid(4)
    for name, given in [("é b", "%C3%A9+b"), ("é" * 1000, "%C3%A9" * 1000)]:
        mesh.point_data = {name: np.zeros(16, np.int32)}
        answer = server.ask(f"/v1/smooth?pin={given}", saved(mesh, Path("in.vtu")).read_bytes())
        assert answer.report["pins_from"][:3] == name[:3] and len(answer.headers["Planish-Report"]) < 4000
    refused(server.ask("/v1/smooth?method=a%0D%0Ab", MESH), 400, "a\r\nb")
    wait_until(lambda: "a??b" in server.log.read_text())


def test_every_damaged_file_is_refused_and_then_a_good_one_is_smoothed(server):
    files = sorted(DAMAGED.iterdir())
    assert len(files) > 50
    for file in files:
        answer = server.ask("/v1/smooth", file.read_bytes())
        assert answer.status in (413, 422) and answer.json["error"].startswith("mesh"), file.name
        assert str(server.scratch) not in answer.json["error"]
    assert server.ask("/v1/smooth", MESH).body == from_the_command(PLATE)
    assert not list(server.scratch.iterdir())


@pytest.mark.parametrize(
    "query",
    ["method=best", "sweeps=-1", "sweeps=1&sweeps=2", "metric-scale=2", "max_move=1", "metric=a.sol", "require=a>=1"],
)
def test_bad_options_get_the_commands_message(server, query):
    message = report("smooth", PLATE, "-o", "out.vtu", *as_options(query), status=2)["error"]
    refused(server.ask(f"/v1/smooth?{query}", MESH), 400, message)


def test_no_request_reaches_another_file(server, tmp_path):
    for name in ("metric-file", "output", "out-dir", "history", "plot", "token-file"):
        assert server.ask(f"/v1/smooth?{name}={tmp_path}/file", MESH).status == 400
    index = Path("pieces.pvtu")
    index.write_text(
        '<VTKFile type="PUnstructuredGrid" version="0.1"><PUnstructuredGrid GhostLevel="0"><PPoints>'
        f'<PDataArray type="Float64" NumberOfComponents="3"/></PPoints><Piece Source="{PLATE}"/>'
        "</PUnstructuredGrid></VTKFile>"
    )
    planish("quality", index)
    assert server.ask("/v1/quality", index.read_bytes()).status == 422


def test_bad_requests(server):
    refused(server.ask("/v2/smooth", MESH), 404, "/v1/smooth")
    refused(server.ask("/v1/smooth"), 405, "POST")
    refused(server.ask("/v1/quality?sweeps=1", MESH), 400, "--sweeps")
    for name in ("%G1", "%4", "%", "a%00"):
        refused(server.ask(f"/v1/smooth?pin={name}", MESH), 400, "escape")
    refused(server.ask("/v1/smooth?max_move=", MESH), 400, "as max-move")
    refused(server.ask("/v1/smooth?max-move=", MESH), 400, "number is missing")
    refused(server.ask("/v1/smooth?every=2", MESH), 400, "--every")
    refused(server.ask("/v1/smooth?device=7", MESH), 400, "--device")
    refused(server.ask("/v1/smooth", MESH, {"Content-Encoding": "gzip"}), 415, "Content-Encoding")
    refused(server.ask("/v1/smooth", MESH, {"Content-Length": "some"}), 400, "not valid HTTP")
    refused(server.ask("/v1/health", None, {"Padding": "x" * 20000}), 431, "header")
    part = b'--b\r\nContent-Disposition: form-data; name="%b"\r\n\r\ndata\r\n'
    for body, cause in [
        (part % b"mesh", "closing boundary"),
        (part % b"metric" + b"--b--", "no part 'mesh'"),
        (part % b"sweeps" + b"--b--", "'sweeps'"),
        (part % (b"x" * 100000) + b"--b--", "bad header"),
        (part % b"mesh" * 2 + b"--b--", "twice"),
    ]:
        refused(server.ask("/v1/smooth", body, {"Content-Type": 'multipart/form-data; boundary="b"'}), 400, cause)


def test_size_limits(server):
    refused(server.ask("/v1/smooth", b"", {"Content-Length": str(2**40)}), 413, "--max-body")
    refused(server.ask("/v1/smooth", bytes(2**23)), 413, "--max-body")
    refused(server.ask("/v1/smooth", iter([bytes(2**16)] * 17)), 413, "--max-body")
    mesh = grid(3)
    mesh.point_data["zeros"] = np.zeros((9, 40000))
    refused(server.ask("/v1/smooth", saved(mesh, Path("in.vtu")).read_bytes()), 413, "mesh")


def test_a_full_queue_refuses_and_clients_that_leave_free_it(tmp_path):
    with serving(tmp_path, "--jobs", 1, "--queue", 1, "--timeout", 10 * PATIENCE) as server:
        with closing(server.send(ENDLESS, MESH)):
            server.wait_for_queue(1, 0)
            with closing(server.send(ENDLESS, MESH)):
                server.wait_for_queue(1, 1)
                answer = server.ask("/v1/smooth", MESH)
                refused(answer, 429, "queue")
                assert int(answer.headers["Retry-After"]) > 0
            server.wait_for_queue(1, 0)
        server.wait_for_queue(0, 0)
        assert server.ask("/v1/smooth", MESH).status == 200
    assert server.log.read_text().count(" 499 ") == 2


def test_time_limits_and_one_log_line_a_request(tmp_path):
    with serving(tmp_path, "--timeout", 0.5, "--backend", "cpu") as server:
        stalled = server.send("/v1/quality", b"part", {"Content-Length": "100"})
        refused(server.ask(ENDLESS, MESH), 504, "timed out")
        refused(answer_on(stalled), 408, "body")
        refused(server.ask("/v1/smooth?backend=cuda", MESH), 400, "no GPU")
        health = server.ask("/v1/health").json
        assert (health["status"], health["backends"], health["queue"]["running"]) == ("ok", ["cpu"], 0)
        assert health["version"] == report("devices")["version"]
    assert sorted(line.split()[4] for line in server.log.read_text().splitlines()) == ["200", "400", "408", "504"]


def port_is_closed(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) != 0


@pytest.mark.parametrize("signals", [1, 2])
def test_one_sigterm_finishes_the_jobs_in_hand_and_two_cancel_them(tmp_path, signals):
    with serving(tmp_path, "--jobs", 1) as server, closing(server.send(ENDLESS, MESH)) as running:
        server.wait_for_queue(1, 0)
        waiting = server.send("/v1/smooth", MESH)
        server.wait_for_queue(1, 1)
        server.process.terminate()
        wait_until(lambda: port_is_closed(server))
        assert select.select([running.sock], [], [], 0.2)[0] == []
        if signals == 1:
            running.close()
            assert answer_on(waiting).body == from_the_command(PLATE)
        else:
            server.process.terminate()
            refused(answer_on(running), 503, "stopping")
            refused(answer_on(waiting), 503, "stopping")
        assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("trickling", [False, True])
def test_a_second_sigterm_does_not_wait_for_an_upload(tmp_path, trickling):
    with serving(tmp_path, "--timeout", 10 * PATIENCE) as server:
        stalled = server.send("/v1/smooth", b"part", {"Content-Length": "1000000"})
        server.wait_for_queue(0, 1)
        server.process.terminate()
        wait_until(lambda: port_is_closed(server))
        server.process.terminate()
        if trickling:
            with closing(stalled), suppress(ConnectionError):
                wait_until(lambda: stalled.send(b".") or server.process.poll() is not None)
        else:
            refused(answer_on(stalled), 503, "stopping")
        assert server.process.wait(PATIENCE) == 0
    assert " 503 " in server.log.read_text()


@pytest.mark.parametrize("sent", [b"", b"GET /v1/hea"])
def test_idle_connections_make_way_for_a_health_check(tmp_path, sent):
    with serving(tmp_path) as server, ExitStack() as idle:
        for _ in range(300):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port), PATIENCE)).sendall(sent)
        assert server.ask("/v1/health").status == 200
        if sent:  # then the log tells that they were sent away, and did not run out of time
            wait_until(lambda: " 503 " in server.log.read_text())
            assert " 408 " not in server.log.read_text()


@pytest.mark.parametrize("from_file", [False, True])
def test_a_token_guards_every_path(tmp_path, from_file):
    Path("token").write_text("sesame\n")
    options = ["--token-file", "token"] if from_file else []
    with serving(tmp_path, *options, token="other" if from_file else "sesame") as server:
        for headers in ({}, {"Authorization": "Bearer other"}):
            refused(server.ask("/v1/smooth", MESH, headers), 401, "token")
            assert server.ask("/v1/health", None, headers).headers["WWW-Authenticate"] == "Bearer"
        assert server.ask("/v1/smooth", MESH, {"Authorization": "Bearer sesame"}).status == 200
    assert "sesame" not in server.log.read_text()


def test_a_port_in_use_is_an_error(server):
    assert "cannot listen" in planish("serve", "--port", server.port, status=1).stderr


def test_the_openapi_file_has_the_commands_options():
    described = set(re.findall(r"name: ([a-z-]+),?\s+in: query", (ROOT / "apps/service/openapi.yaml").read_text()))
    offered = set(re.findall(r"--([a-z-]+)", planish("smooth", "--help").stdout))
    pictures = {"history", "every", "plot", "zoom"}
    paths = {"output", "out-dir", "metric-file", "reference", "companion"}
    assert described == offered - {"help", "quiet"} - paths - pictures


def test_the_openapi_file_has_the_reports_keys(server):
    text = (ROOT / "apps/service/openapi.yaml").read_text()
    said = server.ask("/v1/smooth?json&target=orthogonal", (ESTUARY / "hgrid.gr3").read_bytes()).json
    for schema, keys in [("Report", said), ("Quality", said["after"]), ("Change", said["change"])]:
        body = re.search(rf"^    {schema}:\n((?:      .*\n)+)", text, re.MULTILINE)[1]
        assert set(re.findall(r"^        (\w+):", body, re.MULTILINE)) == keys.keys()


@pytest.mark.parametrize("make", [sphere, second_order, polygons])
def test_other_kinds_of_mesh_get_the_commands_answer(server, make):
    source = saved(make(), Path("in.vtu"))
    answer = server.ask("/v1/smooth", source.read_bytes())
    said = report("smooth", source, "-o", "out.vtu")
    assert answer.body == Path("out.vtu").read_bytes()
    assert (answer.report["after"], answer.report["change"]) == (said["after"], said["change"])
