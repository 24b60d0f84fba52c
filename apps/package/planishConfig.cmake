# Defines planish::planish and, if the file formats were built, planish::io, which is the component "io".
include(${CMAKE_CURRENT_LIST_DIR}/planishTargets.cmake)

foreach(_planish_component ${planish_FIND_COMPONENTS})
  if(TARGET planish::${_planish_component})
    set(planish_${_planish_component}_FOUND TRUE)
  elseif(planish_FIND_REQUIRED_${_planish_component})
    set(planish_FOUND FALSE)
    set(planish_NOT_FOUND_MESSAGE "This Planish was built without the component ${_planish_component}.")
  endif()
endforeach()
unset(_planish_component)

# The source of the Fortran module, which each program compiles with its own compiler.
get_target_property(planish_FORTRAN_MODULE planish::planish INTERFACE_INCLUDE_DIRECTORIES)
string(APPEND planish_FORTRAN_MODULE /planish/planish.f90)
