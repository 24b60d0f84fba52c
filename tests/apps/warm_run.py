#!/usr/bin/env python3
"""Checks that the service's answer is the command's file, and times a warm request against a fresh command."""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness import as_options, planish, serving


def median_seconds(action: Callable[[], object], runs: int) -> float:
    action()  # fills the caches, for both alike
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("planish", type=Path)
    parser.add_argument("mesh", type=Path)
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--query", default="", help="more options, such as metric=metric&sweeps=50")
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    query, body, command = f"backend={args.backend}&{args.query}", args.mesh.read_bytes(), args.planish.resolve()
    answers = []
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / f"out{args.mesh.suffix}"
        line = ["smooth", args.mesh, "-o", output, *as_options(query)]
        fresh = median_seconds(lambda: planish(*line, command=command), args.runs)
        with serving(Path(folder), "--backend", args.backend, command=command) as server:
            warm = median_seconds(lambda: answers.append(server.ask(f"/v1/smooth?{query}", body)), args.runs)
        expected = output.read_bytes()
    assert all(answer.status == 200 for answer in answers), answers[-1].body[:500]
    report = answers[-1].report
    same = report["backend"] == args.backend and all(answer.body == expected for answer in answers)
    print(f"{report['nodes']} nodes on {report['backend']}: {'byte-identical' if same else 'DIFFERENT'}")
    print(f"Median of {args.runs}: command {fresh * 1e3:.1f} ms, request {warm * 1e3:.1f} ms, ratio {fresh / warm:.2f}")
    print("Inside the last request, ms:", *(f"{phase} {took * 1e3:.1f}" for phase, took in report["seconds"].items()))
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
