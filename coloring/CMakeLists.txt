find_package(Boost 1.74 REQUIRED CONFIG)

add_library(planish_coloring STATIC serial.cpp)
target_link_libraries(planish_coloring PUBLIC planish_mesh PRIVATE $<BUILD_INTERFACE:Boost::headers>)
