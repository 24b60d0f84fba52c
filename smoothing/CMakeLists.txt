# For the sanitizers' preset: the core is the one part whose tests gain more by optimisation than its build loses.
add_compile_options(${PLANISH_CORE_FLAGS})

add_library(planish_core STATIC
  combinations.cpp job.cpp options.cpp smooth.cpp coarse/guests.cpp
  schedule/ease.cpp schedule/flip.cpp schedule/lift.cpp schedule/mend.cpp schedule/orthogonalise.cpp
  schedule/promises.cpp schedule/regrade.cpp schedule/relax.cpp schedule/run.cpp schedule/schedule.cpp
  schedule/travel.cpp schedule/try_flips.cpp schedule/untangle.cpp
  cpu/direct.cpp cpu/dispatch.cpp cpu/pipeline.cpp cpu/executor.cpp)
target_include_directories(planish_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(planish_core PUBLIC planish_mesh PRIVATE planish_coloring)
set_source_files_properties(options.cpp PROPERTIES COMPILE_DEFINITIONS PLANISH_VERSION="${PROJECT_VERSION}")
# A batch's file lies in the build folder, so ccache would compile these slow files again for each build.
set_source_files_properties(cpu/direct.cpp cpu/pipeline.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

include(cpu/instruction_sets.cmake)

if(PLANISH_HAVE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(planish_core PRIVATE
    cuda/channel.cpp cuda/device.cpp cuda/pipeline.cu cuda/primitives.cu cuda/queue.cpp cuda/sweep.cu)
  target_link_libraries(planish_core PRIVATE CUDA::cudart_static)
else()
  target_sources(planish_core PRIVATE cuda/absent.cpp)
endif()

if(PLANISH_HAVE_MPI)
  add_subdirectory(mpi)
endif()
