planish_add_test(service_guards SOURCES service_guards.cpp LIBRARIES planish_service)

foreach(name coastal command companions diagnostics flips kinds pictures report selafin service steps)
  planish_add_pytest(${name} test_${name}.py)
endforeach()
planish_add_pytest(c_declarations ../c/test_declarations.py)
add_test(NAME generated_files COMMAND planish_generate check ${PROJECT_SOURCE_DIR})
