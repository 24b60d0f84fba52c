# Compiles the node move once for each instruction set; cpu/dispatch.cpp chooses among them at run time.
find_path(PLANISH_HIGHWAY_INCLUDE hwy/highway.h REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PLANISH_HIGHWAY_INCLUDE}/hwy/highway.h)

string(REGEX MATCH "-fsanitize=address" sanitized "${CMAKE_CXX_FLAGS}")

# planish_add_sweep(NAME [FEATURES x86-feature...] [OPTIONS compiler-option...])
# The features are both what the compiler may use and what cpu/dispatch.cpp asks of the processor.
function(planish_add_sweep name)
  cmake_parse_arguments(arg "" "" "FEATURES;OPTIONS" ${ARGN})
  set(supported true)
  foreach(feature ${arg_FEATURES})
    list(APPEND arg_OPTIONS -m${feature})
    string(APPEND supported " && __builtin_cpu_supports(\"${feature}\")")
  endforeach()
  set_property(SOURCE cpu/dispatch.cpp APPEND PROPERTY COMPILE_DEFINITIONS "PLANISH_SUPPORTS_${name}=${supported}")

  add_library(planish_sweep_${name} OBJECT cpu/sweep.cpp)
  target_include_directories(planish_sweep_${name} PRIVATE include)
  target_include_directories(planish_sweep_${name} SYSTEM PRIVATE ${PLANISH_HIGHWAY_INCLUDE})
  target_link_libraries(planish_sweep_${name} PRIVATE planish_mesh)
  target_compile_definitions(planish_sweep_${name} PRIVATE PLANISH_RANGE_MOVER=move_range_${name})
  set_target_properties(planish_sweep_${name} PROPERTIES UNITY_BUILD OFF)  # as for cpu/pipeline.cpp
  if(NOT name MATCHES "avx2|neon")  # linters need to see the file only once
    set_target_properties(planish_sweep_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  # Inlined by force, the move is too large to compile in good time without optimisation; under ASan, it is not inlined.
  # Marking the end of each temporary's scope would then take half of the time.
  target_compile_options(planish_sweep_${name} PRIVATE
    $<IF:$<BOOL:${sanitized}>,-fno-sanitize-address-use-after-scope,-O2> -Wno-psabi ${arg_OPTIONS})
  target_sources(planish_core PRIVATE $<TARGET_OBJECTS:planish_sweep_${name}>)
endfunction()

# The features that one of Highway's x86 targets needs change between its releases, so they are read from its headers.
function(planish_add_x86_sweep name highway_target)
  # The move uses neither cryptography nor half precision.
  set(options -DHWY_BASELINE_TARGETS=${highway_target} -DHWY_DISABLE_PCLMUL_AES -DHWY_DISABLE_F16C)
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/highway_features.cpp)
  file(WRITE ${probe} "#include <hwy/highway.h>\nplanish_features HWY_TARGET_STR\n")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${CMAKE_CXX_COMPILER_ARG1} -E -P -I${PLANISH_HIGHWAY_INCLUDE} ${options} ${probe}
                  OUTPUT_VARIABLE expanded COMMAND_ERROR_IS_FATAL ANY)
  if(NOT expanded MATCHES "planish_features[ \n]+(\".*\")")
    message(FATAL_ERROR "The Highway in ${PLANISH_HIGHWAY_INCLUDE} names no features for ${highway_target}")
  endif()
  string(REGEX MATCHALL "[^\", \n]+" features "${CMAKE_MATCH_1}")
  planish_add_sweep(${name} FEATURES ${features} OPTIONS -DPLANISH_SIMD ${options})
endfunction()

planish_add_sweep(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  planish_add_x86_sweep(avx2 HWY_AVX2)
  if(sanitized)  # the others would only have the same code checked again
    target_compile_options(planish_sweep_scalar PRIVATE -fno-sanitize=all -O2)
  else()
    planish_add_sweep(scalar_fma FEATURES fma)
    planish_add_x86_sweep(avx512 HWY_AVX3)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  # Every arm64 processor has NEON, but not all have the cryptography that Highway 1.0.3 asks for along with it. It asks
  # only for the sake of its own dispatch, which this macro turns off.
  planish_add_sweep(neon OPTIONS -DPLANISH_SIMD -DTOOLCHAIN_MISS_SYS_AUXV_H -march=armv8-a)
endif()
