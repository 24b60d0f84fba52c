find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_library(planish_app STATIC files.cpp job.cpp json.cpp settings.cpp signals.cpp text.cpp)
target_link_libraries(planish_app PUBLIC planish_core planish_io fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
