find_package(TBB REQUIRED CONFIG)

add_library(planish_mesh STATIC arguments.cpp diagnostic.cpp mesh.cpp seams.cpp
  spread_checks.cpp threads.cpp)
target_link_libraries(planish_mesh PRIVATE TBB::tbb)
target_include_directories(planish_mesh PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
