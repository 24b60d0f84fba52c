# A project that builds Planish as a part of itself.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES CXX)

add_subdirectory(${PLANISH_SOURCE} planish)

add_executable(time_steps ${PLANISH_SOURCE}/apps/examples/time_steps.cpp)
target_link_libraries(time_steps PRIVATE planish::planish)
