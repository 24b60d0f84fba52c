# A project of its own, built against an installed Planish:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(planish_examples LANGUAGES C CXX)

find_package(planish 0.1 REQUIRED)

add_executable(time_steps time_steps.cpp)
target_link_libraries(time_steps PRIVATE planish::planish)

add_executable(smooth_arrays smooth_arrays.c)
target_link_libraries(smooth_arrays PRIVATE planish::planish)

if(TARGET planish::io)
  add_executable(smooth_file smooth_file.cpp)
  target_link_libraries(smooth_file PRIVATE planish::io)
endif()

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(smooth_fortran smooth_fortran.f90 ${planish_FORTRAN_MODULE})
  target_link_libraries(smooth_fortran PRIVATE planish::planish)
endif()

if(TARGET planish::mpi)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI)
endif()
if(MPI_CXX_FOUND)
  add_executable(spread_steps spread_steps.cpp)
  target_link_libraries(spread_steps PRIVATE planish::mpi MPI::MPI_CXX)
endif()
if(MPI_Fortran_FOUND)
  add_executable(spread_fortran spread_fortran.f90 ${planish_FORTRAN_MODULE} ${planish_FORTRAN_MPI_MODULE})
  set_target_properties(spread_fortran PROPERTIES Fortran_MODULE_DIRECTORY spread_modules)
  target_link_libraries(spread_fortran PRIVATE planish::mpi MPI::MPI_Fortran)
endif()
