find_package(doctest REQUIRED)

add_library(planish_test_main STATIC main.cpp)
target_link_libraries(planish_test_main PUBLIC doctest::doctest)

# planish_add_test(NAME SOURCES ... LIBRARIES ...) makes the doctest program test_NAME and registers it.
function(planish_add_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE planish_test_main ${arg_LIBRARIES})
  # Optimising test bodies costs more time than it saves.
  target_compile_options(test_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

include(${CMAKE_CURRENT_SOURCE_DIR}/core.cmake OPTIONAL)
foreach(folder io apps)
  if(PLANISH_IO AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
