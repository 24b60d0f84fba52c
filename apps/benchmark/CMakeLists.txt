find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(VTK 9.1 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOXML)

add_executable(planish_bench
  aerofoil.cpp grid.cpp machine.cpp main.cpp steps.cpp subject.cpp suite.cpp timings.cpp vtk_baseline.cpp)
set_target_properties(planish_bench PROPERTIES OUTPUT_NAME planish-bench)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)  # only parses and prints
target_link_libraries(planish_bench PRIVATE
  planish_core planish_io CLI11::CLI11 nlohmann_json::nlohmann_json ${VTK_LIBRARIES})
if(PLANISH_HAVE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_compile_definitions(planish_bench PRIVATE PLANISH_HAVE_CUDA)
  target_link_libraries(planish_bench PRIVATE CUDA::cudart_static)
endif()
