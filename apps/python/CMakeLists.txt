find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(planish_python STABLE_ABI NB_SUPPRESS_WARNINGS
  diagnostics.cpp meshes.cpp module.cpp options.cpp values.cpp)
get_target_property(nanobind_library planish_python LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(${nanobind_library} PROPERTIES UNITY_BUILD OFF)
target_link_libraries(planish_python PRIVATE planish_core planish_io_without_vtk)
# Other modules in the process may hold their own CUDA runtime and Thrust.
target_link_options(planish_python PRIVATE LINKER:--exclude-libs,ALL)

# The build tree holds an importable package, in python/.
set(package ${PROJECT_BINARY_DIR}/python/planish)
set_target_properties(planish_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/planish planish/*.py*)
foreach(source ${sources})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/planish/${source} ${package}/${source} SYMBOLIC)
endforeach()

if(SKBUILD)
  include(wheel.cmake)
endif()
