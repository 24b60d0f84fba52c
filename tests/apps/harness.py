"""Runs the command, and its service on loopback. Needs only the standard library."""

import json
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("PLANISH_BUILD", ROOT / "build")).resolve() / "bin/planish"
PLATE, METRIC, MIXED = (ROOT / "data" / f"{name}.vtu" for name in ("plate", "metric", "mixed"))
ESTUARY = ROOT / "data/estuary"
DAMAGED = ROOT / "tests/io/vtk-faults/refuse"
PATIENCE = 120  # seconds after which something has hung


def planish(*words: object, status: int = 0, command: Path = COMMAND, **how: Any) -> subprocess.CompletedProcess[str]:
    """Runs the command, and checks its exit status."""
    line = [str(word) for word in (command, *words)]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", timeout=PATIENCE, check=False, **how)
    assert done.returncode == status, f"exit {done.returncode}, not {status}: {done.stderr}"
    return done


def report(*words: object, status: int = 0) -> Any:
    return json.loads(planish(*words, "--json", status=status).stdout)


def as_options(query: str) -> list[str]:
    """The command's options for a query string."""
    return [f"--{pair}" for pair in query.split("&") if pair]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body)

    @property
    def report(self) -> Any:
        return json.loads(self.headers["Planish-Report"])


def answer_on(connection: HTTPConnection) -> Answer:
    with closing(connection):
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


@dataclass
class Server:
    process: subprocess.Popen[str]
    port: int
    scratch: Path  # its TMPDIR
    log: Path

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def send(self, target: str, body: Any = None, headers: Mapping[str, str] | None = None) -> HTTPConnection:
        connection = self.connect()
        connection.request("GET" if body is None else "POST", target, body, headers or {})
        return connection

    def ask(self, target: str, body: Any = None, headers: Mapping[str, str] | None = None) -> Answer:
        return answer_on(self.send(target, body, headers))

    def wait_for_queue(self, running: int, waiting: int) -> None:
        wanted = {"running": running, "waiting": waiting}
        wait_until(lambda: wanted.items() <= self.ask("/v1/health").json["queue"].items())


@contextmanager
def serving(folder: Path, *options: object, command: Path = COMMAND, token: str = "") -> Iterator[Server]:
    """A server on a free port, which must end cleanly and leave nothing on disk."""
    scratch, log = folder / "scratch", folder / "log"
    scratch.mkdir()
    line = [str(word) for word in (command, "serve", "--port", 0, *options)]
    environment = {**os.environ, "TMPDIR": str(scratch), "PLANISH_TOKEN": token}
    with (
        log.open("w") as errors,
        subprocess.Popen(line, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment) as process,
    ):
        try:
            assert process.stdout
            address = re.fullmatch(r"Listening on http://127\.0\.0\.1:(\d+)\n", process.stdout.readline())
            assert address, log.read_text()
            yield Server(process, int(address[1]), scratch, log)
            process.terminate()
            assert process.wait(PATIENCE) == 0, log.read_text()[-2000:]
            assert not list(scratch.iterdir())
        finally:
            process.kill()
