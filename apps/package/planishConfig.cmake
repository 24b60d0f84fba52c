# Defines planish::planish and, if they were built, planish::io and planish::mpi, which are the components "io" and "mpi".
# A program that uses the last links its own MPI too.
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

# The sources of the Fortran modules, which each program compiles with its own compiler.
get_target_property(planish_FORTRAN_MODULE planish::planish INTERFACE_INCLUDE_DIRECTORIES)
if(TARGET planish::mpi)
  set(planish_FORTRAN_MPI_MODULE ${planish_FORTRAN_MODULE}/planish/planish_mpi.f90)
endif()
string(APPEND planish_FORTRAN_MODULE /planish/planish.f90)
