find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_library(planish_app STATIC advice.cpp file_job.cpp files.cpp json.cpp requirement.cpp settings.cpp signals.cpp)
target_link_libraries(planish_app PUBLIC planish_core planish_io Boost::headers fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json)
