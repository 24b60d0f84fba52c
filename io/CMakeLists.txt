find_package(Boost 1.74 REQUIRED CONFIG)

# The formats that need no VTK or netCDF, and what all formats share.
add_library(planish_io_native STATIC
  changes.cpp companions.cpp destinations.cpp document.cpp elements.cpp flat.cpp foreign.cpp formats.cpp output_file.cpp
  reading.cpp scanner.cpp selection.cpp side_counts.cpp text.cpp
  native/abaqus.cpp native/abaqus_conditions.cpp native/abaqus_deck.cpp native/abaqus_model.cpp native/abaqus_types.cpp
  native/adcirc.cpp native/builder.cpp native/companion.cpp native/companion_grid.cpp native/companion_points.cpp
  native/conditions.cpp native/fort13.cpp native/fort13_write.cpp native/freefem.cpp native/gmsh.cpp native/gmsh2.cpp
  native/gmsh4.cpp native/medit.cpp native/medit_file.cpp native/medit_solution.cpp
  native/numbering.cpp native/obj.cpp native/obj_corners.cpp
  native/off.cpp native/ply.cpp native/ply_header.cpp native/selafin.cpp native/sms_2dm.cpp native/stl.cpp
  native/su2.cpp native/triangle.cpp
  rules/arrays.cpp rules/classes.cpp rules/ghosts.cpp rules/gmsh_model.cpp rules/labels.cpp rules/periodic.cpp
  rules/piece.cpp rules/pins.cpp rules/reference.cpp rules/regions.cpp rules/roles.cpp)
target_include_directories(planish_io_native PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(planish_io_native PUBLIC planish_mesh PRIVATE Boost::headers)

# `read` and `write` that refuse VTK and netCDF files. Python takes these in every build: its process may hold another
# VTK or HDF5.
add_library(planish_io_without_vtk STATIC EXCLUDE_FROM_ALL read.cpp write.cpp netcdf/absent.cpp vtk/absent.cpp)
target_link_libraries(planish_io_without_vtk PUBLIC planish_io_native)

if(NOT PLANISH_IO)
  return()
endif()

find_package(VTK 9.1 REQUIRED COMPONENTS CommonCore CommonDataModel CommonExecutionModel IOCore IOLegacy IOXML
                                         IOXMLParser)
find_package(pugixml REQUIRED)
find_package(uriparser REQUIRED CONFIG)
# Debian 12's libdeflate has no CMake package.
find_path(PLANISH_DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(PLANISH_DEFLATE_LIBRARY deflate REQUIRED)
# netCDF's CMake package would link all that netCDF itself does.
find_path(PLANISH_NETCDF_INCLUDE_DIR netcdf_mem.h REQUIRED)
find_library(PLANISH_NETCDF_LIBRARY netcdf REQUIRED)

add_library(planish_io STATIC
  read.cpp write.cpp xml.cpp
  netcdf/centres.cpp netcdf/child.cpp netcdf/classic.cpp netcdf/dataset.cpp netcdf/exodus.cpp netcdf/exodus_values.cpp
  netcdf/header.cpp netcdf/library.cpp netcdf/net.cpp netcdf/node_values.cpp netcdf/ugrid.cpp netcdf/ugrid_derived.cpp
  netcdf/ugrid_fields.cpp netcdf/ugrid_topology.cpp
  vtk/assemble.cpp vtk/extract.cpp vtk/import.cpp vtk/legacy_arrays.cpp vtk/legacy_data.cpp vtk/payload.cpp
  vtk/piece_list.cpp vtk/read.cpp vtk/screen_legacy.cpp vtk/screen_xml.cpp vtk/support.cpp vtk/values.cpp
  vtk/write.cpp vtk/xml_arrays.cpp vtk/xml_reader.cpp)
# One source serves VTK 9.1 and later, whose replacements for what they deprecate 9.1 lacks.
target_compile_definitions(planish_io PRIVATE VTK_DEPRECATION_LEVEL=0)
target_include_directories(planish_io SYSTEM PRIVATE ${PLANISH_DEFLATE_INCLUDE_DIR} ${PLANISH_NETCDF_INCLUDE_DIR})
target_link_libraries(planish_io PUBLIC planish_io_native
  PRIVATE ${VTK_LIBRARIES} Boost::headers pugixml::pugixml uriparser::uriparser ${PLANISH_DEFLATE_LIBRARY}
          ${PLANISH_NETCDF_LIBRARY})
