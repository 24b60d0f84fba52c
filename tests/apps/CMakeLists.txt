planish_add_test(service_guards SOURCES service_guards.cpp LIBRARIES planish_service)

foreach(name command pictures service)
  planish_add_pytest(${name} test_${name}.py)
endforeach()
