# Compiles the node move once for each instruction set.
find_path(PLANISH_HIGHWAY_INCLUDE hwy/highway.h REQUIRED)

string(REGEX MATCH "-fsanitize=address" sanitized "${CMAKE_CXX_FLAGS}")

# Compiles the node move for one instruction set; cpu/dispatch.cpp chooses among them at run time.
function(planish_add_sweep name)
  add_library(planish_sweep_${name} OBJECT cpu/sweep.cpp)
  target_include_directories(planish_sweep_${name} PRIVATE include)
  target_include_directories(planish_sweep_${name} SYSTEM PRIVATE ${PLANISH_HIGHWAY_INCLUDE})
  target_link_libraries(planish_sweep_${name} PRIVATE planish_mesh)
  target_compile_definitions(planish_sweep_${name} PRIVATE PLANISH_RANGE_MOVER=move_range_${name})
  if(NOT name MATCHES "avx2|neon")  # linters need to see the file only once
    set_target_properties(planish_sweep_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  # Inlined by force, the move is too large to compile in good time without optimisation; under ASan, it is not inlined.
  target_compile_options(planish_sweep_${name} PRIVATE $<$<NOT:$<BOOL:${sanitized}>>:-O2> -fopenmp-simd -Wno-psabi ${ARGN})
  target_sources(planish_core PRIVATE $<TARGET_OBJECTS:planish_sweep_${name}>)
  set_property(SOURCE cpu/dispatch.cpp APPEND PROPERTY COMPILE_DEFINITIONS PLANISH_HAVE_${name})
endfunction()

planish_add_sweep(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(avx2 -DPLANISH_SIMD -DHWY_DISABLE_PCLMUL_AES -mavx2 -mfma -mbmi -mbmi2 -mf16c)

  planish_add_sweep(avx2 ${avx2})
  if(NOT sanitized)  # there, they would only check the same code again
    planish_add_sweep(scalar_fma -mfma)
    planish_add_sweep(avx512 ${avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  planish_add_sweep(neon -DPLANISH_SIMD -march=armv8-a)
endif()
