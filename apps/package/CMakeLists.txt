# The libraries that users link, the CMake package and the CPack packages.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Makes planish::NAME, a shared library of the given internal static ones. Being shared, it brings no dependency on
# TBB, VTK or the CUDA toolkit into its users' builds. What its BASE has, it takes from there.
function(planish_add_library name file)
  cmake_parse_arguments(arg "" BASE "PARTS;HEADERS" ${ARGN})
  set(target planish_shared_${name})
  set(symbols ${CMAKE_CURRENT_SOURCE_DIR}/symbols.map)
  add_library(${target} SHARED)
  add_library(planish::${name} ALIAS ${target})
  foreach(part ${arg_PARTS})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${part}>)
  endforeach()
  target_link_libraries(${target} PUBLIC ${arg_BASE} PRIVATE ${arg_PARTS})
  target_link_options(${target} PRIVATE LINKER:--version-script=${symbols} LINKER:--as-needed)
  target_compile_features(${target} INTERFACE cxx_std_20)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file} LINKER_LANGUAGE CXX LINK_DEPENDS ${symbols}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib INSTALL_RPATH $ORIGIN
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  foreach(folder ${arg_HEADERS})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}/include>)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/include/ TYPE INCLUDE)
  endforeach()
  install(TARGETS ${target} EXPORT planish INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

planish_add_library(planish planish PARTS planish_c planish_core planish_mesh HEADERS mesh smoothing apps/c)
if(PLANISH_IO)
  planish_add_library(io planish_io PARTS planish_io planish_io_native HEADERS io BASE planish_shared_planish)
  install(TARGETS planish_cli)
endif()

if(PLANISH_HAVE_MPI)
  planish_add_library(mpi planish_mpi PARTS planish_mpi_c planish_spread HEADERS smoothing/mpi apps/mpi
                      BASE planish_shared_planish)
  if(PLANISH_IO)
    install(TARGETS planish_mpi_cli)
  endif()
endif()

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/planish)
install(EXPORT planish NAMESPACE planish:: FILE planishTargets.cmake DESTINATION ${config_dir})
write_basic_package_version_file(planishConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES planishConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/planishConfigVersion.cmake DESTINATION ${config_dir})
install(DIRECTORY ../examples ../paraview DESTINATION ${CMAKE_INSTALL_DATADIR}/planish PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/data DESTINATION ${CMAKE_INSTALL_DATADIR}/planish
        FILES_MATCHING PATTERN *.vtu PATTERN *.gr3 PATTERN *.ll)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Planish project")
  set(CPACK_PACKAGE_DESCRIPTION "The planish command, and the libraries for C, C++ and Fortran.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
