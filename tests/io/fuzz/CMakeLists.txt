# The fuzzers are a project of their own, because they need Clang and instrument the whole library. See run.sh.
cmake_minimum_required(VERSION 3.22)
project(planish_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
                    -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address,undefined,fuzzer)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
include_directories(${root})
set(PLANISH_IO ON)
add_subdirectory(${root}/mesh mesh EXCLUDE_FROM_ALL)
add_subdirectory(${root}/io io EXCLUDE_FROM_ALL)

# Medit's text and binary files, and its solutions, have one reader.
foreach(format vtk_legacy vtk_xml gmsh medit_text su2 adcirc sms_2dm triangle freefem obj off ply stl abaqus exodus
               ugrid selafin)
  add_executable(fuzz_${format} fuzz.cpp)
  target_compile_definitions(fuzz_${format} PRIVATE PLANISH_FUZZ_FORMAT=${format})
  target_link_libraries(fuzz_${format} PRIVATE planish_io)
endforeach()
