add_library(planish_mpi_c STATIC planish_mpi.cpp)
target_include_directories(planish_mpi_c PUBLIC include PRIVATE ../c/include)
target_link_libraries(planish_mpi_c PRIVATE planish_spread)

if(PLANISH_IO)
  add_executable(planish_mpi_cli joined_pieces.cpp main.cpp piece_files.cpp)
  set_target_properties(planish_mpi_cli PROPERTIES OUTPUT_NAME planish-mpi)
  target_link_libraries(planish_mpi_cli PRIVATE planish_spread planish_terminal)
endif()
