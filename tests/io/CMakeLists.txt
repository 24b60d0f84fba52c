find_package(Threads REQUIRED)
planish_add_test(io
  SOURCES cells_test.cpp constraints_test.cpp damage_test.cpp flips_test.cpp formats_test.cpp models_test.cpp
          output_test.cpp recognition_test.cpp support.cpp surfaces_test.cpp text_test.cpp
          threads_test.cpp values_test.cpp variants_test.cpp vtk_test.cpp
  LIBRARIES planish_io Threads::Threads)
target_compile_definitions(test_io PRIVATE PLANISH_IO_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

if(Python_FOUND)
  planish_add_pytest(io_exchange test_exchange.py)
  planish_add_pytest(io_ugrid test_ugrid.py)
endif()

# fuzz/ is a project of its own. This target only tells clang-tidy and editors how its source is compiled.
add_library(planish_fuzz OBJECT EXCLUDE_FROM_ALL fuzz/fuzz.cpp)
target_link_libraries(planish_fuzz PRIVATE planish_io)
target_compile_definitions(planish_fuzz PRIVATE PLANISH_FUZZ_FORMAT=gmsh)
