add_library(planish_test_support STATIC support/backend.cpp support/meshes.cpp support/random_case.cpp)
target_link_libraries(planish_test_support PUBLIC planish_meshes planish_doctest)
target_compile_options(planish_test_support PRIVATE -O0)

# One program holds the tests of mesh/, coloring/ and smoothing/. It runs once for each back end.
add_executable(test_core
  support/core_main.cpp support/coastal.cpp support/kinds.cpp
  mesh/test_measures.cpp mesh/test_polygons.cpp mesh/test_topology.cpp
  mesh/test_charts.cpp mesh/test_seams.cpp coloring/test_coloring.cpp
  smoothing/test_assessment.cpp smoothing/test_metric_scale.cpp smoothing/test_no_data.cpp
  smoothing/test_calls.cpp smoothing/test_constraints.cpp smoothing/test_harm.cpp smoothing/test_methods.cpp
  smoothing/test_properties.cpp smoothing/test_flips.cpp smoothing/test_slopes.cpp smoothing/test_targets.cpp
  smoothing/test_kernels.cpp smoothing/test_travel.cpp smoothing/test_motion.cpp smoothing/test_adapt.cpp
  smoothing/test_surfaces.cpp smoothing/test_second_order.cpp smoothing/test_polygon_meshes.cpp
  smoothing/test_orthogonal.cpp smoothing/test_sphere.cpp smoothing/test_bed.cpp)
target_link_libraries(test_core PRIVATE planish_test_support)
target_compile_options(test_core PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0;-fopenmp-simd>")
add_test(NAME core_cpu COMMAND test_core --backend=cpu --test-suite-exclude=gpu)
add_test(NAME core_cuda COMMAND test_core --backend=cuda)
set_tests_properties(core_cuda PROPERTIES SKIP_RETURN_CODE 77)

if(PLANISH_HAVE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(test_core PRIVATE smoothing/test_device.cpp smoothing/test_gpu_arithmetic.cu)
  target_link_libraries(test_core PRIVATE CUDA::cudart_static)
endif()
