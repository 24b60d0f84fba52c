#!/bin/sh
# Builds a libFuzzer target for each file reader, and runs it under ASan and UBSan, for ten minutes by default. An
# input that is accepted must also be written and read back as the same mesh. Needs Clang.
#   tests/io/fuzz/run.sh [SECONDS [FORMAT...]]
set -eu
here=$(cd "$(dirname "$0")" && pwd)
build=$here/../../../build/fuzz
seconds=${1:-600}
formats='vtk_legacy vtk_xml gmsh medit_text su2 adcirc sms_2dm triangle freefem obj off ply stl abaqus exodus
  ugrid selafin'
# shellcheck disable=SC2086  # it is a list
if [ $# -gt 1 ]; then shift; else set -- $formats; fi

cmake -S "$here" -B "$build" -DCMAKE_CXX_COMPILER=clang++
cmake --build "$build"
cd "$here/../samples"
for format; do
  corpus=$build/corpus/$format
  mkdir -p "$corpus"
  case $format in
    vtk_legacy) cp ./*.vtk "$corpus" ;;
    vtk_xml) cp ./*.vt[uprsi] "$corpus" ;;
    gmsh) cp ./*.msh "$corpus" ;;
    medit_text)
      cp ./*.mesh* "$corpus"
      for metric in *.sol*; do printf @@ | cat plate.mesh - "$metric" >"$corpus/$metric"; done ;;
    su2 | obj | off | ply | stl) cp ./*."$format" "$corpus" ;;
    abaqus) cp ./*.inp "$corpus" ;;
    exodus) cp ./*.exo "$corpus" ;;
    ugrid) cp ../cases/ugrid*.nc "$corpus" ;;
    selafin) cp ./*.slf "$corpus" ;;
    adcirc) cp ./*.14 "$corpus" ;;
    sms_2dm) cp ./*.2dm "$corpus" ;;
    freefem) cp ../cases/freefem*.msh "$corpus" ;;
    triangle) printf @@ | cat plate.node - plate.ele >"$corpus/plate" ;;
  esac
  "$build/fuzz_$format" -max_total_time="$seconds" -timeout=10 -max_len=6000 -artifact_prefix="$build/$format-" "$corpus"
done
