add_executable(test_mpi main.cpp support.cpp test_c_calls.cpp test_errors.cpp test_results.cpp)
target_link_libraries(test_mpi PRIVATE planish_test_support planish_mpi_c planish_spread planish_c)
target_compile_options(test_mpi PRIVATE -O0)

add_library(planish_nap MODULE nap.cpp)

# For Open MPI: as root in a container, on more ranks than cores, and with no network to look for.
set(mpi_settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none
  PRTE_MCA_hwloc_default_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1
  LD_PRELOAD=$<TARGET_FILE:planish_nap>)

function(planish_add_mpi_test name ranks)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:test_mpi> --minimal ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${mpi_settings}" PROCESSORS ${ranks} TIMEOUT 900 SKIP_RETURN_CODE 77)
endfunction()

foreach(ranks 1 2 5)
  planish_add_mpi_test(mpi_${ranks} ${ranks})
endforeach()
planish_add_mpi_test(mpi_cuda 2 --backend=cuda)

if(PLANISH_IO)
  planish_add_pytest(mpi_command ../apps/test_spread.py)
  set_property(TEST mpi_command APPEND PROPERTY ENVIRONMENT ${mpi_settings})
endif()
set(mpi_settings ${mpi_settings} PARENT_SCOPE)
