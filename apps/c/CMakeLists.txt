add_library(planish_c STATIC calls.cpp convert.cpp planish.cpp)
target_include_directories(planish_c PUBLIC include)
target_link_libraries(planish_c PRIVATE planish_core)
