find_package(VTK 9.1 REQUIRED COMPONENTS CommonCore CommonDataModel CommonExecutionModel IOCore IOLegacy IOXML
                                         IOXMLParser)
find_package(pugixml REQUIRED)
# Debian 12's libdeflate has no CMake package.
find_path(PLANISH_DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(PLANISH_DEFLATE_LIBRARY deflate REQUIRED)

add_library(planish_io STATIC
  document.cpp formats.cpp output_file.cpp read.cpp reading.cpp scanner.cpp selection.cpp text.cpp write.cpp
  native/adcirc.cpp native/builder.cpp native/gmsh.cpp native/gmsh2.cpp native/gmsh4.cpp native/medit.cpp
  native/medit_file.cpp native/numbering.cpp native/sms_2dm.cpp native/su2.cpp native/triangle.cpp
  vtk/assemble.cpp vtk/extract.cpp vtk/import.cpp vtk/legacy_arrays.cpp vtk/legacy_data.cpp vtk/payload.cpp
  vtk/read.cpp vtk/screen_legacy.cpp vtk/screen_xml.cpp vtk/support.cpp vtk/values.cpp vtk/write.cpp
  vtk/xml_arrays.cpp)
target_include_directories(planish_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(planish_io SYSTEM PRIVATE ${PLANISH_DEFLATE_INCLUDE_DIR})
target_link_libraries(planish_io PUBLIC planish_mesh PRIVATE ${VTK_LIBRARIES} pugixml::pugixml ${PLANISH_DEFLATE_LIBRARY})
