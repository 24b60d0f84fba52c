"""Uses Planish from outside its checkout, in each way that it ships. PLANISH_BUILD names a finished build.

The builds made here take that build's switches, so with ccache they compile little.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("PLANISH_BUILD", SOURCE / "build")).resolve()
SMOOTH_A_FAN = """
import planish
result = planish.smooth([[0, 0], [1, 0], [1, 1], [0, 1], [0.9, 0.8]], [[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]])
print("the node is now at (%.2f, %.2f)" % tuple(result.points[4]), planish.__file__, open("/proc/self/maps").read())
"""
CENTRED = "the node is now at (0.50, 0.50)"
# Folders of headers: those of the C and C++ libraries and of Linux, and those that the wheel's notices must name.
SYSTEM_FOLDERS = {"asm", "bits", "c++", "gnu", "linux", "sanitizer", "sys"}
LIBRARY_IN_FOLDER = {
    "boost": "Boost",
    "crt": "CUDA runtime",
    "cub": "CUB",
    "cuda": "libcu++",
    "hwy": "Highway",
    "nanobind": "nanobind",
    "nv": "libcu++",
    "nvtx3": "NVTX",
    "oneapi": "oneTBB",
    "thrust": "Thrust",
    "tsl": "robin_map",
}


def run(*command, cwd=None, **environment):
    environment = os.environ | {"PYTHONPATH": ""} | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def switches():
    names = r"PLANISH_(?:CUDA|WERROR|PORTABLE)|CMAKE_(?:BUILD_TYPE|CXX_COMPILER|\w+_LAUNCHER|CUDA_ARCHITECTURES)"
    return [f"{k}={v}" for k, v in re.findall(rf"^({names}):\w+=(.+)", (BUILD / "CMakeCache.txt").read_text(), re.M)]


def build(source, folder, *definitions):
    run("cmake", "-G", "Ninja", "-S", source, "-B", folder, *(f"-D{definition}" for definition in definitions))
    run("cmake", "--build", folder)


def scratch_build():
    """A folder beside the finished build, so that ccache sees the same relative paths."""
    return tempfile.TemporaryDirectory(prefix="build-", dir=BUILD.parent)


def check_command(root, folder):
    command, sample = next(root.rglob("bin/planish")), next(root.rglob("plate.vtu"))
    report = json.loads(run(command, "smooth", sample, "-o", folder / "out.vtu", "--json", cwd=folder))
    assert report["after"]["worst"] > report["before"]["worst"]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that was moved after it was made."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def examples(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    strict = "-Wall -Wextra -Wpedantic -Werror"
    flags = f"CMAKE_C_FLAGS=-std=c99 {strict}", f"CMAKE_CXX_FLAGS={strict}", f"CMAKE_Fortran_FLAGS=-O2 {strict}"
    build(prefix / "share/planish/examples", folder, f"CMAKE_PREFIX_PATH={prefix}", *flags)
    return folder


def test_the_installed_command(prefix, tmp_path):
    check_command(prefix, tmp_path)


def test_each_installed_header_needs_only_the_standard_library(prefix):
    headers = sorted(header for header in (prefix / "include/planish").glob("*.h*") if "mpi" not in header.name)
    assert [header.stem for header in headers] == ["diagnostic", "error", "io", "mesh", "planish", "smooth"]
    for header in headers:
        for name in re.findall(r'#include [<"](.*)[>"]', header.read_text()):
            assert re.fullmatch(r"planish/\w+\.hpp|[a-z_]+|std\w+\.h", name), f"{header.name} includes {name}"
        run("c++", "-std=c++20", "-fsyntax-only", "-I", prefix / "include", "-x", "c++", header)


def test_the_cpp_examples(examples, prefix, tmp_path):
    assert "step 10" in run(examples / "time_steps")
    printed = run(examples / "smooth_file", prefix / "share/planish/data/plate.vtu", tmp_path / "out.vtu")
    before, after = map(float, re.findall(r"\d\.\d+", printed))
    assert after > before
    failed = subprocess.run([examples / "smooth_file", tmp_path / "absent.vtu", "out.vtu"], capture_output=True)
    assert (failed.returncode, b"absent.vtu" in failed.stderr) == (1, True)


def test_the_c_example(examples):
    assert CENTRED in run(examples / "smooth_arrays")


def test_the_fortran_example_agrees_with_c(examples):
    if not (examples / "smooth_fortran").exists():
        pytest.skip("no Fortran compiler")
    assert run(examples / "smooth_fortran") == run(examples / "smooth_arrays")


def on_ranks(ranks, program):
    if not (BUILD / "bin/planish-mpi").exists():
        pytest.skip("no MPI")
    return run("mpiexec", "-n", str(ranks), program)


def test_the_mpi_example_gives_the_same_on_any_number_of_ranks(examples):
    assert "step 5" in on_ranks(1, examples / "spread_steps") == on_ranks(3, examples / "spread_steps")


def test_the_fortran_mpi_example(examples):
    if not (examples / "smooth_fortran").exists():
        pytest.skip("no Fortran compiler")
    assert CENTRED in on_ranks(5, examples / "spread_fortran")


def test_only_the_mpi_parts_link_mpi(prefix):
    assert "libmpi" not in run("readelf", "--dynamic", prefix / "bin/planish", *prefix.rglob("libplanish_io.so"))
    assert "libmpi" not in run("ldd", next(prefix.rglob("libplanish.so")))


def test_the_debian_package(tmp_path):
    if not shutil.which("dpkg-deb"):
        pytest.skip("no dpkg")
    run("cpack", "-G", "DEB", "--config", BUILD / "CPackConfig.cmake", cwd=tmp_path)
    package = next(tmp_path.glob("*.deb"))
    assert "libtbb" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_command(tmp_path / "root", tmp_path)


def test_add_subdirectory():
    with scratch_build() as folder:
        build(Path(__file__).parent / "parent", folder, f"PLANISH_SOURCE={SOURCE}", *switches())
        assert "step 10" in run(Path(folder, "time_steps"))
        assert "VTK_DIR" not in Path(folder, "CMakeCache.txt").read_text()


def pip(command, *arguments):
    settings = [f"--config-settings=cmake.define.{switch}" for switch in switches() if "BUILD_TYPE" not in switch]
    tools = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    run(sys.executable, "-m", "pip", command, "--no-deps", *settings, *arguments, PATH=tools)


@pytest.fixture(scope="module")
def wheel_build():
    with scratch_build() as scratch:
        yield scratch


@pytest.fixture(scope="module")
def site(wheel_build, tmp_path_factory):
    """A folder in which a wheel is installed."""
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-build-isolation", f"--config-settings=build-dir={wheel_build}", "--wheel-dir", folder, SOURCE)
    pip("install", "--no-index", "--target", folder / "site", next(folder.glob("*.whl")))
    return folder / "site"


def check_python_package(site):
    printed = run(sys.executable, "-c", SMOOTH_A_FAN, cwd=site.parent, PYTHONPATH=site)
    assert printed.startswith(f"{CENTRED} {site}")
    assert {Path(path).parent for path in re.findall(r"\S+/libtbb\b\S+", printed)} == {site / "planish/libs"}
    assert not re.search(r"libvtk|libcudart|libmpi", printed)
    assert (site / "planish/py.typed").exists()


def test_the_wheel_brings_its_libraries(site):
    check_python_package(site)


def test_the_wheel_has_a_notice_for_all_that_went_into_it(site, wheel_build):
    headers = re.sub(r"/(cccl|\w+-linux-gnu)/", "/", run("ninja", "-C", wheel_build, "-t", "deps"))
    folders = set(re.findall(r"^.*/include/([\w+]+)/", headers, re.M)) - SYSTEM_FOLDERS - {"planish"}
    assert {"hwy", "oneapi", "nanobind"} <= folders <= LIBRARY_IN_FOLDER.keys()
    libs = site / "planish/libs"
    assert [file.name for file in libs.glob("*.so*") if not file.name.startswith("libtbb")] == []

    notices = (libs / "BUNDLED.txt").read_text()
    assert {LIBRARY_IN_FOLDER[folder] for folder in folders} <= set(re.findall(r"^(.+?) +Copyright", notices, re.M))
    assert set(re.findall(r"\S+\.txt", notices)) == {file.name for file in (libs / "licenses").iterdir()}


def test_the_gmsh_example(site, prefix):
    pytest.importorskip("gmsh")
    printed = run(sys.executable, prefix / "share/planish/examples/gmsh_to_fem.py", PYTHONPATH=site)
    triangles, quads = (
        {line[:16].strip(): [float(word) for word in line[16:].split()] for line in table.splitlines()[2:]}
        for table in printed.split("\n\n")
    )
    assert triangles["Planish"][0] > triangles["unsmoothed"][0]
    assert all(error < 1e-3 for *_, error in triangles.values())
    assert quads["Planish"][1] > quads["Gmsh's default"][1]
    assert quads["Planish"][-1] <= 1.01 * quads["Gmsh's default"][-1]


def figures_of_example(name, site, prefix, picture):
    printed = run(sys.executable, prefix / "share/planish/examples" / name, picture, PYTHONPATH=site)
    assert picture.read_bytes().startswith(b"\x89PNG")
    return [float(line.split()[-1]) for line in printed.splitlines() if line[-1].isdigit()]


def test_the_aerofoil_example(site, prefix, tmp_path):
    likeness, height_change, strayed = figures_of_example("pitching_aerofoil.py", site, prefix, tmp_path / "a.png")
    assert likeness > 0.95 and height_change < 1e-4 and strayed == 0


def test_the_front_example(site, prefix, tmp_path):
    first, *later = figures_of_example("moving_front.py", site, prefix, tmp_path / "a.png")
    assert first > 5 and min(later) > 15


@pytest.mark.slow
def test_pip_install_from_git(tmp_path):
    pip("install", "--target", tmp_path / "site", f"git+{SOURCE.as_uri()}")
    check_python_package(tmp_path / "site")
