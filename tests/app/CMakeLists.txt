bindery_test(test_replacing_files SOURCES test_replacing_files.c LINK test_support)
target_compile_definitions(test_replacing_files PRIVATE _GNU_SOURCE)

bindery_program(app_probe SOURCES probe.c LINK bindery::app)
set_target_properties(app_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

foreach(topic device png flags headless recording window demos)
  bindery_test(test_app_${topic} SOURCES test_${topic}.c LINK test_support bindery::app)
  add_dependencies(test_app_${topic} app_probe moving_triangle pulsing_quad)
endforeach()
target_link_libraries(test_app_png PRIVATE bindery::png)
