bindery_test(test_layers SOURCES test_layers.c LINK test_support)

# These build programs of their own, which could not link to an instrumented library.
if(NOT BINDERY_INSTALL OR CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
  return()
endif()

cmake_path(GET BINDERY_WEBGPU_LIBRARY PARENT_PATH libraries)
cmake_path(GET libraries PARENT_PATH dependencies)
foreach(topic installed from_source platforms)
  bindery_test(test_package_${topic} SOURCES test_${topic}.c package.c LINK test_support)
  add_dependencies(test_package_${topic} bindery bindery_app)
  target_compile_definitions(test_package_${topic} PRIVATE
    "DEPENDENCIES=\"${dependencies}\"" "LIBDIR=\"${CMAKE_INSTALL_LIBDIR}\"")
  set_tests_properties(test_package_${topic} PROPERTIES COST 100)
endforeach()
