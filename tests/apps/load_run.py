#!/usr/bin/env python3
"""Sends a fresh server on loopback a bounded mix of good and bad requests, checking each answer and its memory."""

import argparse
import random
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import COMMAND, DAMAGED, METRIC, MIXED, PLATE, Server, as_options, planish, serving

ROUNDS = 10
GROWTH_LIMIT = 1.1  # of memory in the last rounds over that in the early ones


@dataclass
class Case:
    target: str
    body: bytes
    statuses: tuple[int, ...]  # none for a client that leaves without its answer
    answer: bytes | None = None

    def goes_right(self, server: Server) -> bool:
        if not self.statuses:
            server.send(self.target, self.body).close()
            return True
        got = server.ask(self.target, self.body)
        return got.status in self.statuses and (got.body == self.answer if self.answer else bool(got.json["error"]))


def good_cases(command: Path, folder: Path) -> list[Case]:
    cases = []
    for source, query in [
        (PLATE, ""),
        (PLATE, "method=laplacian"),
        (METRIC, "metric=metric"),
        (MIXED, "boundary=slide"),
    ]:
        planish("smooth", source, "-o", folder / "out.vtu", *as_options(query), command=command)
        cases.append(Case(f"/v1/smooth?{query}", source.read_bytes(), (200,), (folder / "out.vtu").read_bytes()))
    return cases


def bad_cases() -> list[Case]:
    mesh = PLATE.read_bytes()
    return [Case("/v1/smooth", file.read_bytes(), (413, 422)) for file in sorted(DAMAGED.iterdir())] + 4 * [
        Case("/v1/smooth?method=best", mesh, (400,)),
        Case("/v1/quality?metric=absent", mesh, (422,)),
        Case("/v1/smooth", mesh[: len(mesh) // 2], (422,)),
        Case("/v1/smooth", bytes(2**21), (413,)),
        Case("/v1/smooth?sweeps=2000000000&tolerance=0", mesh, ()),
    ]


def resident_megabytes(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--planish", type=Path, default=COMMAND)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--clients", type=int, default=16)
    args = parser.parse_args()
    limits = ["--backend", args.backend, "--max-body", "1M", "--queue", 4 * args.clients]
    choice = random.Random(1).choice
    right: list[bool] = []
    memory = []
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), *limits, command=args.planish) as server,
        ThreadPoolExecutor(args.clients) as clients,
    ):
        kinds = [good_cases(args.planish, Path(folder)), bad_cases()]
        start = time.perf_counter()
        for _ in range(ROUNDS):
            cases = [choice(choice(kinds)) for _ in range(args.requests // ROUNDS)]
            right += clients.map(lambda case: case.goes_right(server), cases)
            server.wait_for_queue(0, 0)
            memory.append(resident_megabytes(server))
        seconds = time.perf_counter() - start
    growth = statistics.median(memory[-3:]) / statistics.median(memory[1:4])
    print(f"{len(right)} requests from {args.clients} clients in {seconds:.1f} s: {right.count(False)} wrong answers")
    print("Resident MiB after each round:", *(f"{size:.1f}" for size in memory), f"(late over early: {growth:.3f})")
    return 0 if all(right) and growth <= GROWTH_LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
