find_package(Boost 1.74 REQUIRED CONFIG)

add_library(planish_spread STATIC
  communicator.cpp directory.cpp local_arrays.cpp local_mesh.cpp mpi.cpp own_cells.cpp spread_job.cpp terms.cpp)
target_include_directories(planish_spread PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(planish_spread PUBLIC planish_core MPI::MPI_CXX PRIVATE Boost::headers)
