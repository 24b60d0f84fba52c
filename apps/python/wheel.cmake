# What the wheel holds beside the Python sources.
set_target_properties(planish_python PROPERTIES INSTALL_RPATH $ORIGIN/libs)
install(TARGETS planish_python DESTINATION planish COMPONENT python)
install(FILES ../paraview/planish_plugin.py ../paraview/side_by_side.py DESTINATION planish/paraview COMPONENT python)
install(FILES BUNDLED.txt DESTINATION planish/libs COMPONENT python)
install(DIRECTORY licenses DESTINATION planish/libs COMPONENT python)

# TBB travels in the wheel. As with auditwheel, the copy gets a name of its own, so that it never stands in for another
# package's version.
find_package(TBB REQUIRED CONFIG)
get_target_property(type TBB::tbb TYPE)
if(type STREQUAL SHARED_LIBRARY)
  find_program(PLANISH_PATCHELF patchelf REQUIRED)
  install(CODE "set(patchelf \"${PLANISH_PATCHELF}\")" COMPONENT python)
  install(CODE [[
    set(name $<TARGET_SONAME_FILE_NAME:TBB::tbb>)
    string(REPLACE .so -planish.so own ${name})
    set(package $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/planish)
    file(COPY_FILE "$<TARGET_FILE:TBB::tbb>" ${package}/libs/${own})
    execute_process(COMMAND ${patchelf} --set-soname ${own} ${package}/libs/${own} COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${patchelf} --replace-needed ${name} ${own} ${package}/$<TARGET_FILE_NAME:planish_python>
                    COMMAND_ERROR_IS_FATAL ANY)
  ]] COMPONENT python)
endif()
