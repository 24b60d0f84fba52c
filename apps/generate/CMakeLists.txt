find_package(nlohmann_json 3.11 REQUIRED)

add_executable(planish_generate main.cpp parts.cpp)
target_link_libraries(planish_generate PRIVATE planish_app nlohmann_json::nlohmann_json)
target_compile_options(planish_generate PRIVATE -O0)  # it runs for a moment, and seldom
add_custom_target(generate planish_generate write ${PROJECT_SOURCE_DIR} VERBATIM)
