# Generated meshes, which the tests use too.
add_library(planish_meshes STATIC EXCLUDE_FROM_ALL aerofoil.cpp grid.cpp pieces.cpp)
target_link_libraries(planish_meshes PUBLIC planish_core)

if(NOT PLANISH_IO)
  return()
endif()
find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(VTK 9.1 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOXML)

add_library(planish_measuring STATIC EXCLUDE_FROM_ALL machine.cpp subject.cpp)
target_link_libraries(planish_measuring PUBLIC planish_meshes)
if(PLANISH_HAVE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_compile_definitions(planish_measuring PUBLIC PLANISH_HAVE_CUDA)
  target_link_libraries(planish_measuring PUBLIC CUDA::cudart_static)
endif()

add_executable(planish_bench main.cpp steps.cpp suite.cpp timings.cpp vtk_baseline.cpp)
set_target_properties(planish_bench PROPERTIES OUTPUT_NAME planish-bench)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)  # only parses and prints
target_link_libraries(planish_bench PRIVATE
  planish_measuring planish_io CLI11::CLI11 nlohmann_json::nlohmann_json ${VTK_LIBRARIES})

if(PLANISH_HAVE_MPI)
  add_executable(planish_mpi_bench spread.cpp)
  set_target_properties(planish_mpi_bench PROPERTIES OUTPUT_NAME planish-mpi-bench)
  target_link_libraries(planish_mpi_bench PRIVATE planish_spread planish_measuring)
endif()
