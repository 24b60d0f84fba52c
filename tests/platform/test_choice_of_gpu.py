"""Which GPU a build is configured for, given what nvidia-smi says."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
KEPLER = "3.5"  # which no nvcc from 12 on compiles for


def configure(folder, answer):
    """The generations that the build would compile for, and CMake's warnings."""
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc")
    (folder / "nvidia-smi").write_text(f"#!/bin/sh\necho '{answer}'\n")
    (folder / "nvidia-smi").chmod(0o755)
    environment = os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}
    environment.pop("CUDAARCHS", None)
    command = (
        "cmake",
        "-S",
        SOURCE,
        "-B",
        folder / "build",
        "-DPLANISH_IO=OFF",
        "-DPLANISH_MPI=OFF",
        "-DPLANISH_TESTS=OFF",
    )
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    generations = set(re.findall(r"\bsm_\d+", (folder / "build/compile_commands.json").read_text()))
    return generations, " ".join(done.stderr.split())


def test_a_gpu_that_nvcc_cannot_compile_for_is_named_and_left_out(tmp_path):
    generations, warnings = configure(tmp_path, KEPLER)
    assert not generations
    assert "cannot compile for this machine's GPU (sm_35): building the CPU back end only" in warnings


@pytest.mark.parametrize(
    ("answer", "generation"),
    [(f"{KEPLER}\n8.0\n8.6", "sm_80"), ("Driver/library version mismatch\nNVML library version: 535.1", "sm_90")],
)
def test_the_first_usable_gpu_is_chosen_or_else_hopper(tmp_path, answer, generation):
    assert configure(tmp_path, answer) == ({generation}, "")
