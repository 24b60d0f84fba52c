find_package(doctest REQUIRED)

add_library(planish_doctest STATIC support/doctest.cpp)
target_link_libraries(planish_doctest PUBLIC doctest::doctest)
target_compile_options(planish_doctest PRIVATE -O0)
add_library(planish_test_main STATIC main.cpp)
target_link_libraries(planish_test_main PUBLIC planish_doctest)

# planish_add_test(NAME SOURCES ... LIBRARIES ...) makes the doctest program test_NAME and registers it.
function(planish_add_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE planish_test_main ${arg_LIBRARIES})
  # Optimising test bodies costs more time than it saves.
  target_compile_options(test_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

find_package(Python COMPONENTS Interpreter)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import meshio, pytest" RESULT_VARIABLE no_pytest ERROR_QUIET)
if(no_pytest)
  message(STATUS "Python lacks pytest or meshio, so the tests that need them are disabled; ./setup.sh test runs all")
endif()

# planish_add_pytest(NAME PATH...) registers a pytest run, which counts as skipped if all its tests are.
function(planish_add_pytest name)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -m pytest -q ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in "
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PLANISH_BUILD=${PROJECT_BINARY_DIR}")
  if(no_pytest)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

include(core.cmake)
if(PLANISH_IO)
  add_subdirectory(io)
  add_subdirectory(apps)
endif()
if(PLANISH_HAVE_MPI)
  add_subdirectory(mpi)
endif()

planish_add_test(cpu_quota SOURCES platform/test_cpu_quota.cpp LIBRARIES planish_core)
planish_add_pytest(choice_of_gpu platform/test_choice_of_gpu.py)
planish_add_test(c_api SOURCES c/test_c_api.cpp LIBRARIES planish::planish)

# `.ci/run arm64` compares what this prints on two processors.
add_executable(print_results EXCLUDE_FROM_ALL platform/print_results.cpp)
target_link_libraries(print_results PRIVATE planish_meshes)

# The package test builds the examples. This target only tells clang-tidy and editors how they are compiled.
add_library(planish_examples OBJECT EXCLUDE_FROM_ALL ../apps/examples/smooth_file.cpp ../apps/examples/time_steps.cpp)
set_target_properties(planish_examples PROPERTIES UNITY_BUILD OFF)
if(PLANISH_HAVE_CUDA)
  target_sources(planish_examples PRIVATE ../smoothing/cuda/absent.cpp)  # likewise unbuilt here
endif()
if(PLANISH_HAVE_MPI)
  target_sources(planish_examples PRIVATE ../apps/examples/spread_steps.cpp)
  target_link_libraries(planish_examples PRIVATE planish::mpi MPI::MPI_CXX)
endif()
target_link_libraries(planish_examples PRIVATE planish::planish $<TARGET_NAME_IF_EXISTS:planish::io>)

if(PLANISH_PYTHON)
  planish_add_pytest(python python --ignore python/test_gpu.py)
  planish_add_pytest(python_gpu python/test_gpu.py)
  if(PLANISH_IO)
    planish_add_pytest(package package)
    planish_add_pytest(paraview paraview)
    set_property(TEST package paraview APPEND PROPERTY ENVIRONMENT ${mpi_settings})
  endif()
endif()
