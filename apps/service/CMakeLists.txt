find_package(Poco 1.11 CONFIG REQUIRED COMPONENTS Net)
find_package(Threads REQUIRED)

add_library(planish_service STATIC config.cpp http.cpp queue.cpp request.cpp service.cpp upload.cpp)
target_link_libraries(planish_service PUBLIC planish_app PRIVATE Poco::Net Threads::Threads)
# Bodies move through system calls and memcpy, so optimising the HTTP layer would only lengthen the build.
set_source_files_properties(http.cpp PROPERTIES COMPILE_OPTIONS -O0)
