find_package(CLI11 2.1 REQUIRED)
add_subdirectory(../common ../common)
add_subdirectory(../service ../service)

# What planish-mpi has too.
add_library(planish_terminal STATIC arguments.cpp scores.cpp summary.cpp verdict.cpp)
target_link_libraries(planish_terminal PUBLIC planish_app PRIVATE CLI11::CLI11)

add_executable(planish_cli camera.cpp close_up.cpp drawing.cpp history.cpp main.cpp occlusion.cpp plot.cpp progress.cpp
  run.cpp scene.cpp)
set_target_properties(planish_cli PROPERTIES OUTPUT_NAME planish)
target_link_libraries(planish_cli PRIVATE planish_terminal planish_service)
# Parsing arguments takes no time, and optimising the parser takes a lot.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
