find_package(CLI11 2.1 REQUIRED)
add_subdirectory(../common ../common)
add_subdirectory(../service ../service)

add_executable(planish_cli arguments.cpp camera.cpp close_up.cpp drawing.cpp history.cpp main.cpp occlusion.cpp plot.cpp
  progress.cpp run.cpp scene.cpp scores.cpp summary.cpp)
set_target_properties(planish_cli PROPERTIES OUTPUT_NAME planish)
target_link_libraries(planish_cli PRIVATE planish_app planish_service CLI11::CLI11)
# Parsing arguments takes no time, and optimising the parser takes a lot.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
