#!/usr/bin/env bash
# On Debian 12+ or Ubuntu 24.04+: installs what is missing, builds in build/, and smooths a sample or runs the tests.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

usage() {
  cat <<'END'
usage: ./setup.sh [-DNAME=VALUE...]         build the command and the libraries, and smooth a sample
       ./setup.sh test [-DNAME=VALUE...]    build everything and run the tests

-D options go to CMake, such as -DPLANISH_WERROR=ON or -DPLANISH_CUDA=OFF. The GPU code is built if nvcc is found.
Missing Debian packages are installed, through sudo unless you are root. Python packages go in .venv.
END
}

build_packages=(g++ cmake ninja-build ccache libtbb-dev libhwy-dev libboost-dev libboost-graph-dev libvtk9-dev
  libnetcdf-dev libpugixml-dev libdeflate-dev libcli11-dev nlohmann-json3-dev libfmt-dev libpoco-dev liburiparser-dev)
test_packages=(doctest-dev python3-dev python3-venv ca-certificates curl git gfortran dpkg-dev file
  libopenmpi-dev openmpi-bin
  libgl1 libglu1-mesa libxcursor1 libxft2 libxinerama1 libxrender1)  # this row is for Gmsh's wheel

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. Planish needs the likes of: $*" >&2
    return
  fi
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install --no-install-recommends ${missing[*]}" >&2
      exit 1
    fi
    sudo=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq || echo "Some package lists could not be updated; trying those at hand." >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_python_packages() {
  .venv/bin/python -m pip --version &>/dev/null || python3 -m venv --clear .venv
  .venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile "$@"
}

use_quick_tools() {
  # CMake reads these only for a new build folder, so one that was configured by hand keeps its settings.
  export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
  if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
    # The package tests build from Python, which sets a locale where there is none, and would then miss the cache.
    export CCACHE_SLOPPINESS=locale
  fi
}

build() {
  use_quick_tools
  cmake -S . -B build "$@"
  cmake --build build
}

main() {
  case ${1:--D} in
    test)
      install_packages "${build_packages[@]}" "${test_packages[@]}"
      install_python_packages -r tests/requirements.txt
      build -DPLANISH_TESTS=ON -DPLANISH_PYTHON=ON -DPython_EXECUTABLE="$PWD/.venv/bin/python" "${@:2}"
      ctest --test-dir build --output-on-failure --no-tests=error --parallel "$CMAKE_BUILD_PARALLEL_LEVEL"
      ;;
    -D*)
      install_packages "${build_packages[@]}"
      build -DPLANISH_TESTS=OFF -DPLANISH_PYTHON=OFF "$@"
      build/bin/planish smooth data/plate.vtu -o build/plate.vtu --plot build/plate.svg
      echo "The command is build/bin/planish. Open build/plate.svg to see what it did."
      ;;
    -h | --help) usage ;;
    *)
      usage >&2
      exit 2
      ;;
  esac
}

# .ci/run sources this file for its functions.
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then main "$@"; fi
