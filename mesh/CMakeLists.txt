add_library(planish_mesh STATIC arguments.cpp diagnostic.cpp mesh.cpp)
target_include_directories(planish_mesh PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
